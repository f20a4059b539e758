import gzip
import json
import re

import pytest

from solver import InputError, minimise_suite, read_cover, read_table, read_task, read_tasks
from solver.core import limits

TABLE = "name,size,code\nant,n/a,007\nbee,big,7\n"
SAVED_AS = {
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs": lambda text: text.replace(",", "\t"),
    "spaces": lambda text: text.replace(",", " , "),
    "quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "blank rows": lambda text: "\n" + text.replace("\n", "\n,,\n\n"),
    "title": lambda text: "Results: spring\n\n" + text,
    "padded title": lambda text: "Results,,\n,,\n" + text,
    "separator hint": lambda text: "sep=;\n" + text.replace(",", ";"),
    "blank columns": lambda text: "".join(f",{line},,\n" for line in text.splitlines()),
    "capitals": lambda text: re.sub("name|cost|test", lambda word: word[0].upper(), text),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_table_reads_as_the_clean_one(file, form):
    table = read_table(file(SAVED_AS[form](TABLE)))
    assert (table.names, table.columns, table.rows) == (
        ["ant", "bee"],
        ["size", "code"],
        [["n/a", "007"], ["big", "7"]],
    )


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_saved_cover_reads_as_the_clean_one(file, form):
    cover = read_cover(file(SAVED_AS[form]("test,cost,m1,m2\na.py::x,2,1,0\na.py::y,0.5,1,1\n")))
    assert (cover.tests, cover.things, cover.covered_by, cover.costs) == (
        ["a.py::x", "a.py::y"],
        ["m1", "m2"],
        [3, 2],
        [2, 0.5],
    )


def test_naming_and_dropping_columns(file):
    path = file("id,a,b,c\nx,1,2,3\n")
    assert read_table(path).names == ["1"]
    table = read_table(path, name_column="ID", ignore=["a,C"])
    assert (table.names, table.columns) == (["x"], ["b"])


@pytest.mark.parametrize(
    ("reader", "content", "message"),
    [
        (read_table, "", "the file is empty"),
        (read_table, "a,b\n", "no rows below the header"),
        (read_table, "a,b,c\n1,2,3\n1,2\n", "line 3: 2 cells"),
        (read_table, "a,b\n1,2\n1,2,3\n", "line 3: 3 cells"),
        (read_table, "a,a\n1,2\n", "both named 'a'"),
        (read_table, 'a,b\n1,"2\n3,4\n', "line 2: a quotation mark"),
        (read_table, "a,b\n1,é\n".encode("latin-1"), "UTF-8"),
        (read_cover, "t,m\na,2\n", "line 2, column 'm': expected 0 or 1"),
        (read_cover, "t,m\na,1\na,0\n", "also on line 2"),
        (read_cover, "t,cost,m\na,-1,1\n", "line 2: a cost"),
        (read_cover, "t;cost;m\na;1,500;1\n", "could be 1500 or 1.500"),
        (read_cover, "2 2\n1 1\n1 1\n", "ends in row 2"),
        (read_cover, "1 2\n1 1\n1 3\n", "outside 1..2"),
        (read_cover, "a: 1\nb: 2\noops\n", "line 3"),
        (read_cover, '{"files": {"a": {"mutants": [{}]}}}', "files.a.mutants[0]: 'id' is missing"),
        (read_cover, '<!DOCTYPE a [<!ENTITY b "c">]><mutations/>', "DOCTYPE"),
        (read_cover, "<mutations><mutation>", "not valid XML"),
        (read_task, "[1, 2] -> [2, 1]\n[1.5] -> [1]\n", "line 2: '1.5' is a fraction"),
        (read_task, "[1, 2] ->\n", "line 1: the output is missing"),
        (read_task, '{"examples": [{"input": [1]}]}', "examples[0]: the output is missing"),
        (read_task, '{"examples": [{"input": [0.5], "output": []}]}', "examples[0].input[0]: 0.5 is a fraction"),
        (read_task, '{"examples": [\n{"input" [1]}]}', "line 2, column 10"),
        (read_task, '{"examples": []}\n{"examples": []}', "holds 2 tasks"),
        (read_task, '{"a":' * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else None,
)
def test_bad_files_name_the_place_and_the_cause(file, reader, content, message):
    path = file(content)
    with pytest.raises(InputError) as refusal:
        reader(path)
    assert str(refusal.value).startswith(f"{path}: ")
    assert message in str(refusal.value)


def test_a_gzip_bomb_is_refused(file, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)
    with pytest.raises(InputError, match="above the limit"):
        read_table(file(gzip.compress(b"a,b\n" * 10_000), "big.csv.gz"))


def test_major_with_test_names(file):
    file("TestNo,TestName\n1,A::x\n2,B::y\n3,C::z\n", "7f.testMap.csv")
    kills = gzip.compress(b"TestNo,MutantNo,[FAIL | TIME | EXC]\n1,10,FAIL\n2,10,EXC\n2,11,TIME\n")
    assert minimise_suite(read_cover(file(kills, "7f.killMap.csv.gz"))).chosen == ("B::y",)


def test_stryker_says_when_it_lists_first_killers(file):
    mutants = [{"id": "1", "killedBy": ["0"]}, {"id": "2", "killedBy": ["9"]}, {"id": "3"}]
    report = {"files": {"a.js": {"mutants": mutants}}, "testFiles": {"t.js": {"tests": [{"id": "0", "name": "adds"}]}}}
    answer = minimise_suite(read_cover(file(json.dumps(report))))
    assert (answer.chosen, answer.uncovered) == (("adds", "9"), ("3",))
    assert "first killer" in answer.notes[0]


def test_pit_matrix(file):
    mutations = "".join(f"<mutation><killingTests>{tests}</killingTests></mutation>" for tests in ("a|b", "b|c", ""))
    answer = minimise_suite(
        read_cover(file(f'<?xml version="1.0" encoding="UTF-8"?>\n<mutations>{mutations}</mutations>'))
    )
    assert (answer.chosen, len(answer.uncovered), answer.notes) == (("b",), 1, ())


@pytest.mark.parametrize(
    "text",
    [
        "t::a:1 2\nt::b:2 3\nt::c:\n",
        "# coverage\nt::a: 1, 2\n\nt::b: 2, 3\nt::c:",
        "Run 3\nt::a: x.py:1 x.py:2\nt::b: x.py:2 x.py:3\nt::c:",
    ],
)
def test_lines_of_ids(file, text):
    cover = read_cover(file(text))
    assert (cover.tests, cover.covered_by) == (["t::a", "t::b", "t::c"], [1, 3, 2])


def test_or_library(file):
    cover = read_cover(file(" 2 3\n 5 1\n 1 2 1 2\n 2\n 1 3\n"))
    assert (cover.costs, cover.covered_by) == ([5, 1, 1], [0b011, 0b101])


@pytest.mark.parametrize(
    "text",
    [
        '{"examples": [{"input": [1, -2], "output": [-2, 1]}, {"input": [], "output": []}]}',
        '[{"Train": [{"input": [[1, -2]], "output": [[-2, 1]]}, {"input": [[]], "output": [[]]}]}]',
        '{"data": [{"i": "[1, -2]", "o": "[-2 1]"}, {"i": "[]", "o": "[]"}]}',
        '{"input": [1, -2.0], "output": [-2, 1]}\n{"input": [], "output": []}\n',
        '{"test_problem": {"inputs": {"x0": [[1, -2], []]}, "outputs": [[-2, 1], []]}}',
        "My task\ninput -> output\n[1, -2] → [-2, 1]  # swapped\n\n[] -> []\n",
        'input,output\n"[1, -2]","[-2, 1]"\n[],[]\n',
        "Output;Input\n[-2, 1];[1, -2]\n[];[]\n",
        "[1, -2]\t[-2, 1]\n[]\t[]\n",
    ],
)
def test_task_forms(file, text):
    assert read_task(file(text)).examples == (((1, -2), (-2, 1)), ((), ()))


def test_a_folder_is_read_whole(file, tmp_path):
    file('{"examples": [], "test": [{"input": [4]}], "rule": "reverse"}', "a.json")
    file('{"examples": [], "name": "x"}\n{"examples": []}\n', "b.jsonl")
    file("Not a task", "README.md")
    tasks = read_tasks(tmp_path)
    assert [task.name for task in tasks] == ["a", "x", "b#2"]
    assert (tasks[0].test, tasks[0].rule) == ((((4,), None),), "reverse")
