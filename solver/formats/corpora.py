"""A corpus: programs, one a line, or tasks in any of their forms."""

import os

from solver.core.errors import at
from solver.core.task import Task
from solver.formats.files import File, read_text
from solver.formats.tasks import read_tasks


def read_corpus(path: File) -> list[Task]:
    """A program becomes a task that has only its rule, and is named after its line."""
    if os.path.isdir(path):
        return read_tasks(path)
    with at(path):
        lines = [line.partition("#")[0].strip() for line in read_text(path).split("\n")]
    if any(line[:1] in tuple("[{(0123456789") for line in lines):
        return read_tasks(path)
    return [Task((), name=f"line {number}", rule=line) for number, line in enumerate(lines, 1) if line]
