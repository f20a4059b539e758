"""Checks claims about rule lists. The prices are worked out afresh from the rows, and the bound is solved again."""

import math
from fractions import Fraction

from solver.checker.review import Review, require
from solver.core.answer import counted
from solver.core.data import Data
from solver.core.errors import at
from solver.rules.certificates.certificate import Certificate
from solver.rules.certificates.objective import Objective, Sample
from solver.rules.certificates.structure import Type
from solver.rules.table import Table


def problem_in(proof: Data) -> tuple[Sample, Objective]:
    problem = proof["problem"]
    rows = [row.all_of(str) for row in problem["rows"].each()]
    structure = None if problem["type"].value is None else Type(problem["type"])
    with at("problem"):
        table = Table([str(number) for number in range(1, len(rows) + 1)], problem["columns"].all_of(str), rows)
        sample = Sample.of(table, None, structure, problem["categorical"].all_of(str))
    penalty, max_atoms = None, None
    if problem["penalty"].value is not None:
        parts = [part.whole(1) for part in problem["penalty"].each()]
        if len(parts) != 2 or parts[0] > parts[1]:
            raise problem["penalty"].error("expected a fraction up to 1, as two whole numbers")
        penalty, max_atoms = Fraction(parts[0], parts[1]), problem["max_atoms"].whole(1)
    noisy = problem["noisy"].of(bool) and penalty is None
    return sample, Objective(len(sample.truth), sample.label_count, noisy, penalty, max_atoms)


def witness_in(proof: Data, sample: Sample) -> Certificate:
    return Certificate.restored(proof["witness"], sample.vocabulary, sample.label, sample.labels)


def check_certificate(review: Review) -> None:
    (sample, objective), claim = problem_in(review.proof), review.proof["claim"]
    status = claim["status"].choice("status", ("optimal", "feasible", "impossible"))
    if status == "impossible":
        _check_conflict(review, sample, objective)
        return
    certificate, cost, bound = witness_in(review.proof, sample), claim["cost"].real(), claim["lower_bound"].real()
    review.claim = (
        f"a list of {counted(len(certificate.rules), 'rule')} costs {cost:.4f}, and none less than {bound:.4f}"
    )
    features = sample.vocabulary.features
    for atom in (atom for rule in certificate.rules for atom in rule.atoms):
        require(atom.value in features[atom.feature].values, f"{sample.vocabulary.show(atom)} is not a priced atom")
    exact = objective.exactly(certificate, errors := sample.errors(certificate))
    require(exact is not None, f"it is out of scope, with {counted(errors, 'mistake')}")
    true_cost = objective.cost(exact or Fraction())
    require(math.isclose(true_cost, cost, rel_tol=1e-12), f"it costs {true_cost}, not {cost}")
    require(bound == cost if status == "optimal" else bound <= cost, f"the bound {bound} does not go with {status}")
    review.mark("witness", "verified", f"The list was priced and run on each row, with {counted(errors, 'mistake')}.")
    first = review.proof["engine"].of(str)
    second = "enumerate" if sample.vocabulary.contextual else "auto" if "cpsat" in first or "smt" in first else "cpsat"
    review.compare_with_second_engine({"cheaper": None}, second)


def _check_conflict(review: Review, sample: Sample, objective: Objective) -> None:
    review.claim = "no rule list fits all the rows"
    rows = [row.whole(0, objective.rows - 1) for row in review.proof["witness"]["rows"].each()]
    require(not objective.most_errors and not objective.noisy, "mistakes are allowed")
    require(len(rows) == 2 and sample.truth[rows[0]] != sample.truth[rows[1]], "the two rows have the same label")
    for feature, measured in zip(sample.vocabulary.features, sample.measured):
        first, second = measured[rows].tolist()
        alike = first == second or (math.isnan(first) and math.isnan(second)) or not len(feature.values)
        require(alike, f"{feature.name} tells the two rows apart")
    review.mark("witness", "verified", "Two rows have different labels, and no atom tells them apart.")
    review.mark("bound", "verified")
