"""The ways in which a question ends without an answer."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the place and the cause."""


class LimitReached(Exception):
    """Time, work or memory ran out, or the user interrupted. Never evidence for anything."""


class Unsettled(LimitReached):
    """Two rules could be neither separated nor proved equal."""


@contextmanager
def at(place: object) -> Iterator[None]:
    """Put `place` (a file, a line, a field) in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def brief(value: object, width: int = 60) -> str:
    """A value as it appears in a message."""
    text = repr(value)
    return text if len(text) <= width else text[: width - 3] + "..."


def unknown_name(kind: str, name: str, known: Iterable[str]) -> InputError:
    from difflib import get_close_matches

    names = list(known)
    if nearest := get_close_matches(name, names, n=1):
        return InputError(f"unknown {kind} {brief(name)}; did you mean {nearest[0]!r}?")
    listed = ", ".join(names[:8]) + (", ..." if len(names) > 8 else "")
    return InputError(f"unknown {kind} {brief(name)}; there are: {listed or 'none'}")
