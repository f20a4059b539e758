"""Language files."""

import os

from solver.core.errors import at, unknown_name
from solver.formats.files import File, read_text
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
