"""A proof is plain data. docs/proofs.md describes each kind."""

from typing import Any

FORMAT = 1
Proof = dict[str, Any]


def make_proof(kind: str, engine: str, *, problem: Any, claim: Any, witness: Any = None, bound: Any = None) -> Proof:
    """`engine` is what found the answer, so that a bound without a certificate is re-solved by another."""
    return {
        "format": FORMAT,
        "kind": kind,
        "engine": engine,
        "problem": problem,
        "claim": claim,
        "witness": witness,
        "bound": bound,
    }
