"""The cheapest rule list, in bits, for labelled data."""

import argparse
from collections.abc import Sequence
from dataclasses import replace

import solver
from solver.cli.command import execute
from solver.cli.flags import Parser, at_least, reject_unused
from solver.core.answer import Result
from solver.core.errors import InputError, at
from solver.core.run import Options, Stopwatch

_SLACK, _READINGS_A_PROOF = 4.0, 10


def main(argv: Sequence[str] | None = None) -> None:
    parser = Parser("certify", __doc__)
    parser.add_outputs()
    add = parser.add_argument
    add("data", metavar="DATA", help="a CSV file with an example in each row")
    add("--label", metavar="COLUMN", help="default: the last column")
    add("--type", metavar="NAME|FILE", help="triple, pair-plus-one, tictactoe or a TOML file; default: a plain table")
    add("--pricing", type=str.lower, choices=["flat", "orbits"], help="of a type's positions and lines; default: flat")
    add("--ignore", action="append", default=[], metavar="A,B", help="columns to leave out")
    add("--categorical", action="append", default=[], metavar="A,B", help="columns whose numbers are categories")
    aim = parser.add_mutually_exclusive_group().add_argument
    aim("--exact", action="store_true", help="fit every row; the default with --type")
    aim("--noisy", action="store_true", help="pay in bits for each mistake; the default otherwise")
    aim("--penalty", type=float, metavar="C", help="minimise the error rate plus C for each rule")
    add("--max-atoms", type=at_least(1), metavar="N", help="in a rule, with --penalty; default: 2")
    add("--rival", action="store_true", help="look for another function that costs little more")
    add("--slack", type=float, metavar="BITS", help=f"how much more; implies --rival; default: {_SLACK:g}")
    add("--test", metavar="FILE", help="labelled rows to measure accuracy on")
    add("--save", metavar="FILE", help="write the certificate")
    add("--load", metavar="FILE", help="apply a saved certificate to DATA, in place of a search")
    execute(parser, argv, _ask)


def _ask(arguments: argparse.Namespace, options: Options) -> Result:
    if arguments.load is not None:
        flags = "label type pricing categorical exact noisy penalty max-atoms rival slack test save proof export"
        reject_unused(arguments, flags, "to --load")
        certificate = solver.read_certificate(arguments.load)
        table = solver.read_rows(arguments.data, certificate.vocabulary, arguments.ignore)
        with at(arguments.data):
            return solver.apply_certificate(certificate, table)
    if arguments.pricing and arguments.type is None:
        raise InputError("--pricing needs a --type")
    structure = None if arguments.type is None else solver.read_type(arguments.type)
    structure = structure.priced(arguments.pricing) if structure and arguments.pricing else structure
    stopwatch, table = Stopwatch(), solver.read_rows(arguments.data, structure, arguments.ignore)
    if arguments.proof is not None and options.budget:  # A proof holds the rows, and a large search uses all its time.
        left = max(options.budget.seconds_left, 0.001)
        options = replace(options, time_limit=max(left - _READINGS_A_PROOF * stopwatch.seconds, left / 2))
    test = (
        None
        if arguments.test is None
        else solver.read_rows(arguments.test, structure, arguments.ignore if structure else ())
    )
    with at(arguments.data):
        answer = solver.find_certificate(
            table,
            label=arguments.label,
            type=structure,
            noisy=True if arguments.noisy else False if arguments.exact else None,
            penalty=arguments.penalty,
            max_atoms=arguments.max_atoms,
            categorical=arguments.categorical,
            slack=_SLACK if arguments.rival and arguments.slack is None else arguments.slack,
            test=test,
            options=options,
        )
    if arguments.save is not None and answer.certificate:
        solver.write_certificate(arguments.save, answer.certificate)
    return answer


if __name__ == "__main__":
    main()
