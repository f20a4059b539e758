"""The simplest rule that fits some examples, and whether it is the only one."""

from argparse import Namespace
from collections.abc import Sequence
from typing import Any

import solver
from solver.cli.command import execute
from solver.cli.flags import Parser, at_least, reject_unused
from solver.cli.lists import FLAGS, add_list_flags, lists_from
from solver.cli.tasks import add_task_flags, task_from, task_place
from solver.core.answer import Answer
from solver.core.errors import at
from solver.core.run import Options
from solver.families.base import Family
from solver.formats.tasks import parse_value


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser("fit", __doc__)
    parser.add_outputs()
    add_task_flags(parser)
    add = parser.add_argument
    add(
        "--family",
        type=str.lower,
        choices=["lists", "permutation", "strings"],
        help="default: strings for text, else lists",
    )
    add("--no-rival", action="store_true", help="do not look for another fitting rule")
    add("--count", action="store_true", help="count the functions that fit")
    add("--errors", type=at_least(0), default=0, metavar="K", help="up to K examples may be mislabelled")
    add("--holdout", nargs="?", const=0.5, type=float, metavar="SHARE", help="choose the rule on these examples (0.5)")
    add("--margin", type=float, metavar="BITS", help="what a string rule must save on the labels; default: 8")
    add("--predict", action="append", default=[], metavar="INPUT", help="run the rule on this input")
    add("--test", metavar="FILE", help="a task whose examples the rule is tested on")
    add("--python", action="store_true", help="also print the rule as a Python function")
    add(
        "--order",
        metavar="NAME|FILE",
        help="heuristic, learned, random, anthropic, llama, or scores, a preset or weights",
    )
    add("--model", metavar="ID|FILE", help="for the ordering: a model's id, or a GGUF file")
    add("--record", metavar="FILE", help="write the ordering's scores, for --order")
    add_list_flags(parser, slack=True)
    execute(parser, argv, _ask)


def _ask(arguments: Namespace, options: Options) -> Answer:
    task = task_from(arguments, None if arguments.family is None else arguments.family == "strings")
    name = arguments.family or ("strings" if task.examples and isinstance(task.examples[0].input, str) else "lists")
    as_text = name == "strings"
    task = task_from(arguments, True) if as_text and not arguments.family else task
    cases = list(task.test)
    if arguments.test is not None:
        held_out = solver.read_task(arguments.test, as_text=as_text)
        cases += [*held_out.examples, *held_out.test]
    with at("--predict"):
        inputs = arguments.predict if as_text else list(map(parse_value, arguments.predict))
    family = _family(name, arguments)
    if arguments.order is None:
        reject_unused(arguments, "model record", "without --order")
    order = None if arguments.order is None else solver.read_order(arguments.order, arguments.model)
    with at(task_place(arguments)):
        space = solver.VersionSpace(
            family, task.examples, errors=arguments.errors, order=order, holdout=arguments.holdout, options=options
        )
    answer = space.fit(
        rival=not arguments.no_rival, count=arguments.count, test=cases, predict=inputs, python=arguments.python
    )
    if arguments.record is not None and answer.scores:
        solver.write_scores(arguments.record, answer.scores)
    return answer


def _family(name: str, arguments: Namespace) -> Family[Any]:
    unused = {"lists": "margin", "permutation": f"margin {FLAGS}", "strings": FLAGS.replace("slack", "")}
    reject_unused(arguments, unused[name], f"to --family {name}")
    if name == "strings":
        given = {key: getattr(arguments, key) for key in ("slack", "margin")}
        return solver.Strings(**{key: value for key, value in given.items() if value is not None})
    return lists_from(arguments) if name == "lists" else solver.Permutations()


if __name__ == "__main__":
    main()
