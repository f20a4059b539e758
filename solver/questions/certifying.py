"""What is the cheapest rule list for this labelled table?"""

import math
from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from solver.checker.certificates import problem_in, witness_in
from solver.core.answer import counted
from solver.core.data import Data
from solver.core.errors import InputError, at
from solver.core.proof import Proof, make_proof
from solver.core.run import Options, Run, Stopwatch, load
from solver.encodings.certificates.best import Best
from solver.encodings.certificates.points import Points
from solver.encodings.certificates.solving import cheaper_than, learnt, solve
from solver.formats.certificates import read_type
from solver.formats.files import File
from solver.questions.certificate_answer import Certification, Clause, Predictions
from solver.rules.certificates.certificate import Certificate
from solver.rules.certificates.objective import Objective, Sample, split_label
from solver.rules.certificates.structure import Type
from solver.rules.certificates.vocabulary import indices
from solver.rules.table import Table

_ATOMS_WITH_PENALTY = 2


def find_certificate(
    table: Table,
    *,
    label: str | None = None,
    type: Type | File | None = None,
    noisy: bool | None = None,
    penalty: float | None = None,
    max_atoms: int | None = None,
    categorical: Collection[str] = (),
    slack: float | None = None,
    test: Table | None = None,
    options: Options | None = None,
) -> Certification:
    """Mistakes are priced by default on a plain table, and forbidden with a `type`. A `slack` asks for a rival."""
    run = Run(options)
    structure = type if type is None or isinstance(type, Type) else read_type(type)
    if slack is not None and (penalty is not None or not 0 <= slack < math.inf):
        raise InputError("the slack is a number of bits, at least 0, so it does not go with a penalty")
    sample = Sample.of(table, label, structure, categorical)
    objective = _objective(
        sample, structure is None if noisy is None and penalty is None else noisy, penalty, max_atoms
    )
    if test is not None:  # A fault in it should not come to light after the search.
        with at("the test rows"):
            _accuracy(Certificate(sample.vocabulary, sample.label, sample.labels, (), 0), test, labelled=True)
    best, learner = Best(Points(sample, objective), run), None
    skipped = len(table.rows) - len(sample.truth)
    notes = (f"left out {counted(skipped, 'row')} without a label",) * bool(skipped) + tuple(sample.vocabulary.doubts())
    answer = Certification(status="unknown", scope=_scope(sample, objective), notes=notes, **run.stamp())
    if not objective.noisy and penalty is None and best.points.forced.any():
        return _impossible(answer, best)
    with run.until_limit():
        learner = learnt(best)
        solve(best)
    answer = replace(answer, lower_bound=best.bound, unit=" bits" * (penalty is None))
    if best.certificate is not None:
        answer = _found(answer, best, best.certificate, test)
    if learner is not None:
        answer = replace(answer, learner_rule=str(learner), learner_cost=learner.bits)
    if slack is not None and best.proved:
        answer = replace(answer, rival_limit=best.cost + slack)
        with run.until_limit():
            answer = _with_rival(answer, best, best.cost + slack)
    return replace(answer, **run.stamp())


def apply_certificate(certificate: Certificate, table: Table) -> Predictions:
    """The label of each row. The label's column is optional."""
    stopwatch = Stopwatch()
    predictions, accuracy = _accuracy(certificate, table, labelled=False)
    return Predictions(
        rule=str(certificate),
        names=tuple(table.names),
        predictions=tuple(predictions),
        accuracy=accuracy,
        seconds=stopwatch.seconds,
    )


def cheaper_than_claimed(proof: Data, run: Run) -> Certificate | None:
    """For a proof that the checker has read."""
    sample, objective = problem_in(proof)
    return cheaper_than(
        witness_in(proof, sample), proof["claim"]["lower_bound"].real(), Best(Points(sample, objective), run)
    )


def _accuracy(certificate: Certificate, table: Table, labelled: bool) -> tuple[list[str], float | None]:
    vocabulary, answers = certificate.vocabulary, list[str]()
    named = certificate.label.casefold() in [name.casefold() for name in table.columns]
    if named or (labelled and not isinstance(vocabulary, Type)):
        table, _, answers = split_label(table, certificate.label)
    elif labelled or (isinstance(vocabulary, Type) and len(table.columns) == vocabulary.size + 1):
        table, _, answers = split_label(table, None)
    predictions, known = certificate.predict(table), np.array([bool(answer) for answer in answers])
    right = indices(predictions[: len(answers)], certificate.labels) == indices(answers, certificate.labels)
    return predictions, float(right[known].mean()) if known.any() else None


def _objective(sample: Sample, noisy: bool | None, penalty: float | None, max_atoms: int | None) -> Objective:
    if penalty is None:
        if max_atoms is not None:
            raise InputError("a bound on a rule's atoms goes with a penalty; otherwise each atom has its price")
        return Objective(len(sample.truth), sample.label_count, bool(noisy))
    if noisy is not None or not 0 < penalty <= 1 or (max_atoms is not None and max_atoms < 1):
        raise InputError(
            "a penalty lies above 0 and up to 1, takes the place of exact or noisy, and needs an atom a rule"
        )
    exact = Fraction(str(penalty))
    return Objective(len(sample.truth), sample.label_count, False, exact, max_atoms or _ATOMS_WITH_PENALTY)


def _scope(sample: Sample, objective: Objective) -> str:
    over = (
        sample.vocabulary if isinstance(sample.vocabulary, Type) else counted(len(sample.vocabulary.features), "column")
    )
    rows = counted(objective.rows, "row")
    lists = f"rule lists for {sample.label} over {over}"
    if objective.penalty is not None:
        aim = f"the error rate on {rows} plus {float(objective.penalty):g} a rule"
        return f"{lists} with at most {counted(objective.max_atoms, 'atom')} a rule, by {aim}"
    return lists + (f", in bits with their mistakes on {rows}" if objective.noisy else f" that fit all {rows}")


def _impossible(answer: Certification, best: Best) -> Certification:
    points, sample = best.points, best.points.sample
    loser = int(points.rows[points.forced][0])
    other = int(np.argmax((points.first_equal == points.first_equal[loser]) & (sample.truth != sample.truth[loser])))
    rows = sorted([loser, other])
    (first, second), labels = (sample.table.names[k] for k in rows), [sample.labels[sample.truth[k]] for k in rows]
    reason = f"rows {first} and {second} are alike, but have the labels {labels[0]} and {labels[1]}"
    proof = lambda: _proof(best, {"status": "impossible"}, {"rows": rows})  # noqa: E731
    notes = (*answer.notes, "--noisy allows mistakes")
    return replace(
        answer,
        status="impossible",
        reason=reason,
        conflict=(first, second),
        proof=proof,
        notes=notes,
        **best.run.stamp(),
    )


def _found(answer: Certification, best: Best, certificate: Certificate, test: Table | None) -> Certification:
    sample, objective = best.points.sample, best.objective
    deciders, wrong = certificate.deciders(sample.measured), certificate.classify(sample.measured) != sample.truth
    names, labels = (
        np.array(sample.table.names, object),
        [*(rule.label for rule in certificate.rules), certificate.otherwise],
    )
    clauses = [
        Clause(text, sample.labels[label], tuple(names[deciders == number]), tuple(names[(deciders == number) & wrong]))
        for number, (text, label) in enumerate(zip(certificate.clauses(), labels))
    ]
    claim = {"status": "optimal" if best.proved else "feasible", "cost": best.cost, "lower_bound": best.bound}
    return replace(
        answer,
        status="optimal" if best.proved else "feasible",
        rule=str(certificate),
        cost=best.cost,
        certificate_bits=certificate.bits,
        exception_bits=best.cost - certificate.bits if objective.noisy else None,
        errors=int(wrong.sum()),
        accuracy=1 - float(wrong.mean()),
        test_accuracy=None if test is None else _accuracy(certificate, test, labelled=True)[1],
        clauses=tuple(clauses),
        certificate=certificate,
        proof=lambda: _proof(best, claim, certificate.stored()),
        encoding=None
        if sample.vocabulary.contextual
        else lambda: load("solver.encodings.certificates.slots").whole_model(best),
    )


def _with_rival(answer: Certification, best: Best, limit: float) -> Certification:
    if (rival := load("solver.encodings.certificates.rivals").find_rival(best, limit)) is None:
        return replace(answer, determined=True)
    return replace(
        answer,
        determined=False,
        rival=str(rival.certificate),
        rival_cost=rival.cost,
        separating_input=rival.point,
        separating_outputs=rival.labels,
    )


def _proof(best: Best, claim: dict[str, Any], witness: dict[str, Any]) -> Proof:
    problem = best.points.sample.stored() | best.objective.stored()
    return make_proof("certify", best.run.stamp()["engine"], problem=problem, claim=claim, witness=witness)
