"""Tables as people have them, saved certificates, and the estimator."""

import pickle

import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

from solver.estimator import CertificateClassifier

ROWS = [(n, "red" if n % 3 else "blue", n / 4, "yes" if n % 3 and n > 12 else "no") for n in range(1, 41)]


def csv(rows=ROWS, header=("id", "colour", "size", "fits"), separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows])


def test_save_and_load(command, file):
    found = command("certify", file(csv()), "--ignore", "id", "--save", "c.json", "--json").json
    assert (found["status"], found["accuracy"]) == ("optimal", 1)
    assert sorted(int(row) for clause in found["clauses"] for row in clause["rows"]) == list(range(1, 41))
    new = file("size,Colour\n9,RED\n1,red\n9,blue\n", "new.csv")
    assert command("certify", new, "--load", "c.json", "--json").json["predictions"] == ["yes", "no", "no"]
    assert command("certify", file(csv()), "--load", "c.json", "--json").json["accuracy"] == 1
    assert command("certify", file("size,colour\n,green\n", "odd.csv"), "--load", "c.json").status == 0
    assert "row 1: 'big' is not a number" in command("certify", file("size,colour\nbig,red\n"), "--load", "c.json").err


def test_decimal_commas_and_the_spelling_of_test_labels(command, file):
    clean = command("certify", file(csv()), "--json").json
    saved = file(csv(separator=";").replace(".", ","), "saved.csv")
    test = file(csv([(*row[:3], row[3].upper() + ".") for row in ROWS]), "test.csv")
    answer = command("certify", saved, "--test", test, "--json").json
    assert (answer["rule"], answer["cost"], answer["test_accuracy"]) == (clean["rule"], clean["cost"], 1)


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("a,y\n1,k\n2,k\n", "always k"),
        ("y\nk\nk\nk\n", "always k"),
        ("a,y\n007,p\n7,q\n7,q\n", "a"),
        ("a,b,y\n1,,p\n?,3,q\n2,4,p\n1,3,\n", "if"),
        ("a,y\n9007199254740992,p\n9007199254740993,q\n", "if"),
    ],
)
def test_odd_tables(command, file, text, rule):
    answer = command("certify", file(text), "--exact", "--json").json
    assert (answer["status"], answer["accuracy"]) == ("optimal", 1) and rule in answer["rule"]


def test_the_rows_of_a_type_need_no_header(command, file):
    rows = "a,a,a,1\na,a,B,0\nb,b,b,0\n"
    answers = [command("certify", file(text), "--type", "triple", "--json").json for text in (rows, "p,q,r,y\n" + rows)]
    assert answers[0]["clauses"] == answers[1]["clauses"] and "all 3 rows" in answers[0]["scope"]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("p,q,r,y\na,c,a,1\n", ["--type", "triple"], "row 1, column q: 'c' is not one of a, b"),
        ("p,q,y\na,b,1\n", ["--type", "triple"], "3 positions, but there are 2"),
        ("p,y\na,1\n", ["--label", "class"], "unknown label column"),
        ("p,y\na,1\n", ["--type", "tripel"], "triple"),
        ("p,y\na,1\n", ["--penalty", "0"], "above 0"),
        ("p,y\na,1\n", ["--penalty", "nan"], "above 0"),
        ("p,y\na,1\n", ["--save", "input.txt"], "would overwrite"),
        ("p,y\na,1\n", ["--load", "input.txt"], "not valid JSON"),
        ("p;y\n1,234;1\n5;0\n", [], "decimals or thousands"),
    ],
)
def test_bad_input(command, file, text, flags, message):
    outcome = command("certify", file(text), *flags)
    assert outcome.status == 2 and message in outcome.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('symbols = ["a"]\npositions = 2', "symbols: expected 2"),
        ('symbols = ["a", "b"]\npositions = 2\nblocks = [[0]]', "exactly one block"),
        ('symbols = ["a", "b"]\npositions = 2\nlines = [[0, 2]]', "lines[0][1]"),
        ('symbols = ["a", "b"]\npositions = 2\nline = []', "lines"),
    ],
)
def test_bad_types(command, file, text, message):
    assert message in command("certify", file("p,q,y\na,b,1\n"), "--type", file(text, "mine.toml")).err


@parametrize_with_checks([CertificateClassifier()])
def test_the_estimator_keeps_scikit_learns_rules(estimator, check):
    check(estimator)


def test_the_estimator_takes_data_frames():
    frame = pd.DataFrame(ROWS, columns=["id", "colour", "size", "y"]).astype({"colour": "category", "id": "Int64"})
    frame.loc[0, "id"] = pd.NA
    model = pickle.loads(pickle.dumps(CertificateClassifier().fit(frame.drop(columns="y"), frame.y)))
    assert "colour" in str(model.certificate_) and list(model.feature_names_in_) == ["id", "colour", "size"]
    assert list(model.predict(frame.drop(columns="y"))) == list(frame.y)
