"""Train the learned ordering for a list language."""

from argparse import Namespace
from collections.abc import Sequence

import solver
from solver.cli.command import execute
from solver.cli.flags import Parser, at_least
from solver.core.answer import Result
from solver.core.errors import InputError
from solver.core.run import Options


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser("train", __doc__)
    parser.add_argument("--language", default="base", metavar="NAME|FILE", help="default: base")
    parser.add_argument("--out", required=True, metavar="FILE.npz", help="weights, for fit --order")
    parser.add_argument("--tasks", type=at_least(1), default=100_000, metavar="N", help="default: 100000")
    parser.set_defaults(time_limit=1800.0)
    execute(parser, argv, _ask)


def _ask(arguments: Namespace, options: Options) -> Result:
    if not arguments.out.lower().endswith(".npz"):
        raise InputError("the name after --out must end in .npz, by which --order knows weights")
    family = solver.Lists(language=arguments.language)
    return solver.train_order(family, arguments.out, tasks=arguments.tasks, options=options)


if __name__ == "__main__":
    main()
