"""Languages from TOML."""

import os
import tomllib
from functools import cache

from solver.core.data import Data
from solver.core.errors import InputError
from solver.rules.lists.language import Language

BUNDLED = ("base", "wide")


def parse_language(text: str, name: str = "custom") -> Language:
    try:
        return Language.declared(Data(tomllib.loads(text)), name)
    except RecursionError:
        raise InputError("the TOML is nested too deeply") from None
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"not valid TOML: {error}") from None


@cache
def bundled(name: str) -> Language:
    with open(os.path.join(os.path.dirname(__file__), "languages", f"{name}.toml"), encoding="utf-8") as file:
        return parse_language(file.read())
