"""Checks a proof, and arranges for what has no certificate to be solved again by another engine."""

from typing import Any

from solver.checker.tables import table_in
from solver.checker.verdict import Verdict, verify
from solver.core.data import Data
from solver.core.run import Options, Run
from solver.families.permutations import Permutations
from solver.questions.dimensions import dimensions
from solver.questions.version_space import VersionSpace


def check_proof(proof: Any, *, explain: bool = False, options: Options | None = None) -> Verdict:
    """Is the proof's claim true? It is judged by its own contents alone."""
    return verify(proof, Run(options), _ask_again, explain)


def _ask_again(proof: Data, run: Run) -> dict[str, Any]:
    options = run.options()
    problem, claim = proof["problem"].value, proof["claim"].value
    if proof["kind"].value == "dimensions":
        return dimensions(table_in(proof), options=options).to_json()
    examples = [(example["input"], example["output"]) for example in problem["examples"]]
    space = VersionSpace(Permutations(problem["arity"]), examples, errors=problem["errors"], options=options)
    return space.fit(rival=claim["determined"] is not None, count=claim["count"] is not None).to_json()
