"""The flags that choose a list language and its scope."""

import argparse
import re
from typing import Any

import solver
from solver.cli.flags import Parser, at_least

FLAGS = "depth max-bits language without slack max-length values"


def add_list_flags(parser: Parser, *, slack: bool = False, domain: bool = False) -> None:
    parser.set_defaults(slack=None, max_length=None, values=None)
    add = parser.add_argument_group("list programs").add_argument
    add(
        "--depth",
        type=at_least(0),
        metavar="D",
        help="the highest cost, or with parameters the most steps; default: any",
    )
    add("--max-bits", type=at_least(0), metavar="B", help="with parameters, the highest cost; default: any")
    add("--language", metavar="NAME|FILE", help="base, wide or a TOML file; default: base")
    add("--without", action="append", default=[], metavar="A,B", help="steps to remove")
    if slack:
        add(
            "--slack",
            type=at_least(0),
            metavar="S",
            help="how much more a rival may cost; default: 1, 4 bits, or for strings 8",
        )
    if domain:
        add("--max-length", type=at_least(0), metavar="N", help="of the inputs that are chosen; default: 8")
        add("--values", type=_values, metavar="LOW..HIGH", help="in the inputs that are chosen; default: 0..9")


def lists_from(arguments: argparse.Namespace) -> "solver.Lists":
    given: dict[str, Any] = {
        key: getattr(arguments, key) for key in ("language", "slack", "max_bits", "max_length", "values")
    }
    without = re.findall(r"[^\s,;]+", ",".join(arguments.without))
    return solver.Lists(
        arguments.depth, without=without, **{key: value for key, value in given.items() if value is not None}
    )


def _values(text: str) -> range:
    match = re.fullmatch(r"\s*(-?\d{1,100})\s*(?:\.\.|:|,|-)\s*(-?\d{1,100})\s*", text)
    if not match or int(match[1]) > int(match[2]):
        raise argparse.ArgumentTypeError(f"expected a range such as 0..9, found {text[:60]!r}")
    return range(int(match[1]), int(match[2]) + 1)
