"""Languages from TOML."""

import os
from functools import cache

from solver.core.data import parse_toml
from solver.rules.lists.language import Language

BUNDLED = ("base", "wide")


def parse_language(text: str, name: str = "custom") -> Language:
    return Language.declared(parse_toml(text), name)


@cache
def bundled(name: str) -> Language:
    with open(os.path.join(os.path.dirname(__file__), "languages", f"{name}.toml"), encoding="utf-8") as file:
        return parse_language(file.read())
