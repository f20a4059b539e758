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
    add("--family", type=str.lower, choices=["lists", "permutation"], default="lists", help="default: lists")
    add("--no-rival", action="store_true", help="do not look for another fitting rule")
    add("--count", action="store_true", help="count the functions that fit")
    add("--errors", type=at_least(0), default=0, metavar="K", help="up to K examples may be mislabelled")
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
    task = task_from(arguments)
    cases = list(task.test)
    if arguments.test is not None:
        held_out = solver.read_task(arguments.test)
        cases += [*held_out.examples, *held_out.test]
    with at("--predict"):
        inputs = list(map(parse_value, arguments.predict))
    if arguments.family != "lists":
        reject_unused(arguments, FLAGS, f"to --family {arguments.family}")
    family: Family[Any] = lists_from(arguments) if arguments.family == "lists" else solver.Permutations()
    if arguments.order is None:
        reject_unused(arguments, "model record", "without --order")
    order = None if arguments.order is None else solver.read_order(arguments.order, arguments.model)
    with at(task_place(arguments)):
        space = solver.VersionSpace(family, task.examples, errors=arguments.errors, order=order, options=options)
    answer = space.fit(
        rival=not arguments.no_rival, count=arguments.count, test=cases, predict=inputs, python=arguments.python
    )
    if arguments.record is not None and answer.scores:
        solver.write_scores(arguments.record, answer.scores)
    return answer


if __name__ == "__main__":
    main()
