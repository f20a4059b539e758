"""Verify a proof without trusting the solver that wrote it."""

from argparse import Namespace
from collections.abc import Sequence

import solver
from solver.cli.command import execute
from solver.cli.flags import Parser
from solver.core.answer import Result
from solver.core.errors import at
from solver.core.run import Options


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser("check", __doc__)
    parser.add_argument("file", metavar="PROOF", help="a file written by --proof")
    parser.add_argument("--explain", action="store_true", help="tell the argument in words")
    execute(parser, argv, _ask, _unread)


def _ask(arguments: Namespace, options: Options) -> Result:
    proof = solver.read_proof(arguments.file)
    with at(arguments.file):
        return solver.check_proof(proof, explain=arguments.explain, options=options)


def _unread(reason: str) -> Result:
    from solver.checker.verdict import Verdict

    return Verdict(claim="the proof was not read in time", seconds=0, stopped=reason)


if __name__ == "__main__":
    main()
