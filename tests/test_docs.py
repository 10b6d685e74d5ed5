"""The examples in the README and in docs/ run, and print what they show."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from treekern.cli import main

ROOT = Path(__file__).parent.parent
PAGES = {
    path.name: path.read_text(encoding="utf-8")
    for path in sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])
}


@pytest.fixture(autouse=True)
def beside_the_examples(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if ">>> " in text])
def test_python_examples(name):
    examples = doctest.DocTestParser().get_doctest(PAGES[name], {}, name, name, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


@pytest.mark.parametrize("name", [name for name, text in PAGES.items() if "$ treekern" in text])
def test_commands(name):
    for line, shown in re.findall(r"^\$ treekern (.*)\n((?:(?!\$ |```).*\n)*)", PAGES[name], re.M):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == 0, result.stderr
        if shown:
            assert doctest.OutputChecker().check_output(shown, result.stdout, doctest.ELLIPSIS), (
                line
            )
