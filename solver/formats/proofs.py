"""Proof files."""

import json
from typing import Any

from solver.core.errors import at
from solver.core.proof import Proof
from solver.formats.files import File, parse_json, read_text, write_text


def read_proof(path: File) -> Any:
    """The document as it stands. The checker validates it."""
    with at(path):
        return parse_json(read_text(path))


def write_proof(path: File, proof: Proof) -> None:
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in proof.items())
    write_text(path, "{\n" + ",\n".join(lines) + "\n}\n")
