"""Language files."""

import json
import os

from solver.core.errors import at, unknown_name
from solver.formats.files import File, read_text, write_text
from solver.rules.lists.language import Language
from solver.rules.lists.loading import BUNDLED, bundled, parse_language


def read_language(source: File) -> Language:
    """A bundled language by its name, or a TOML file."""
    if str(source).lower() in BUNDLED:
        return bundled(str(source).lower())
    if str(source).isalpha() and not os.path.exists(source):
        raise unknown_name("language or file", str(source), BUNDLED)
    with at(source):
        return parse_language(read_text(source), os.path.splitext(os.path.basename(source))[0])


def write_language(path: File, language: Language) -> None:
    """For a language without parameters. JSON's strings, numbers and lists are TOML's too."""

    def written(value: object) -> str:
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")

    lines = ["format = 1", f"name = {written(language.name)}", "", "[steps]"]
    for step in language.steps:
        settings = ", ".join(f"{key} = {written(value)}" for key, value in step.declaration.items())
        lines.append(f"{step.name} = {{ {settings} }}")
    write_text(path, "\n".join([*lines, ""]))
