"""The examples in the docs run, and the exported instances in encodings/ are what the code writes today."""

import doctest
import os
import re
import shlex
import shutil
from pathlib import Path

import pytest

from solver.core import limits

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("encodings/*.md")])


def timeless(text):
    return re.sub(r"\d+\.\d{3} s\)", "s)", text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_examples_run(page, command, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "encodings").mkdir()
    text, names = page.read_text(), {}
    for kind, block in re.findall(r"^```(console|pycon)\n(.*?)^```", text, re.M | re.S):
        if kind == "pycon":
            test = doctest.DocTestParser().get_doctest(block, names, page.name, None, 0)
            assert not doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(test, clear_globs=False).failed
            names = test.globs
            continue
        for line, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            outcome = command(*shlex.split(line.replace("python -m solver.", "ruleproof "))[1:])
            printed = timeless(outcome.out + outcome.err)
            assert doctest.OutputChecker().check_output(timeless(expected), printed, doctest.ELLIPSIS), printed
    for exported in (tmp_path / "encodings").iterdir():
        if os.environ.get("UPDATE_EXPORTS"):
            shutil.copy(exported, ROOT / "encodings")
        assert exported.read_text() == (ROOT / "encodings" / exported.name).read_text()
    for target in re.findall(r"\]\((?!http)([^)#]+)", text):
        assert (page.parent / target).exists(), target


def test_every_limit_is_stated():
    page = (ROOT / "docs" / "limits.md").read_text()
    assert [name for name, value in vars(limits).items() if name.isupper() and f"{value:,}" not in page] == []
