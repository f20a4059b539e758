"""The ways of naming a task on the command line."""

from argparse import Namespace
from dataclasses import replace

from solver.cli.flags import Parser
from solver.core.errors import InputError, at
from solver.core.task import Task
from solver.formats.tasks import parse_example, read_task


def add_task_flags(parser: Parser) -> None:
    parser.add_argument("task", nargs="?", metavar="TASK", help="a task file: JSON, arrow lines or CSV")
    parser.add_argument("--example", action="append", default=[], metavar='"[1,2] -> [2,1]"', help="one more example")
    parser.add_argument("--name", help="the task to take from a file that holds several")


def task_from(arguments: Namespace, as_text: bool | None = False) -> Task:
    if arguments.task is None and not arguments.example:
        raise InputError('give a task file, or examples such as --example "[1,2] -> [2,1]"')
    task = Task(()) if arguments.task is None else read_task(arguments.task, arguments.name, as_text=as_text)
    for number, text in enumerate(arguments.example, 1):
        with at(f"--example {number}"):
            example = parse_example(text, bool(as_text))
        if example.output is None:
            task = replace(task, test=(*task.test, example))
        else:
            task = replace(task, examples=(*task.examples, example))
    return task


def task_place(arguments: Namespace) -> str:
    return str(arguments.task or "--example")
