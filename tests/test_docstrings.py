"""Every public name is documented in full, its examples run, and docs/api.md is current."""

import doctest
import inspect
import os
import pydoc
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

import treekern as tk
from docs import make_api
from treekern._util.docstrings import PARAMETERS, fill_docstring

PUBLIC = dict(entry for module in make_api.MODULES for entry in make_api.public_names(module))
CALLABLE = [name for name, target in PUBLIC.items() if not make_api.is_property(target)]


def examples_of(name):
    return "\n".join(make_api.parsed(PUBLIC[name])["Examples"])


@pytest.mark.parametrize("name", PUBLIC)
def test_has_a_summary_and_nothing_left_to_fill_in(name):
    assert make_api.parsed(PUBLIC[name])["Summary"] not in ([], [""])
    assert not re.search(r"^\s*\$\w", PUBLIC[name].__doc__, re.M), "@fill_docstring is missing"


@pytest.mark.parametrize("name", CALLABLE)
def test_parameters_are_documented(name):
    target, doc = PUBLIC[name], make_api.parsed(PUBLIC[name])

    def names(section):
        described = [entry for entry in doc[section] if entry.desc]
        return {part.strip("\\* ") for entry in described for part in entry.name.split(",")}

    expected = {parameter.name for parameter in make_api.parameters(target)}
    # The fields of a record are both its parameters and its attributes.
    fields = names("Attributes") & expected if inspect.isclass(target) else set()
    assert names("Parameters") | fields == expected


@pytest.mark.parametrize("name", [name for name in CALLABLE if not inspect.isclass(PUBLIC[name])])
def test_result_is_documented(name):
    doc, signature = make_api.parsed(PUBLIC[name]), inspect.signature(PUBLIC[name])
    assert doc["Returns"] or doc["Yields"] or signature.return_annotation in (None, "None")


@pytest.mark.parametrize("name", CALLABLE)
def test_has_an_example(name):
    """A method may leave that to its class, if the class's example calls it."""
    owner, _, method = name.rpartition(".")
    assert ">>> " in examples_of(name) or (owner in PUBLIC and f".{method}(" in examples_of(owner))


@pytest.mark.parametrize(
    "name", [name for name in PUBLIC if ">>> " in (PUBLIC[name].__doc__ or "")]
)
def test_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    text, namespace = inspect.cleandoc(PUBLIC[name].__doc__), {"tk": tk, "np": np}
    examples = doctest.DocTestParser().get_doctest(text, namespace, name, name, 0)
    assert doctest.DocTestRunner().run(examples).failed == 0


def test_the_reference_page_is_current():
    if make_api.PAGE.read_text(encoding="utf-8") != make_api.page():
        pytest.fail("docs/api.md is out of date; run `python docs/make_api.py`")


def test_help_explains_the_shared_keywords():
    shown = pydoc.render_doc(tk.pdist, renderer=pydoc.plaintext)
    for keyword in ("workers", "dtype", "out", "progress", "resume_key"):
        assert all(line in shown for line in PARAMETERS[keyword].splitlines())


def test_filling_in_adds_no_wrapper():
    def function(workers):
        """$workers"""

    assert fill_docstring(function) is function
    assert function.__doc__ == PARAMETERS["workers"]


def test_works_without_docstrings(python):
    code = """
        import treekern.compat.apted, treekern.dask, treekern.ja, treekern.plot, treekern.sklearn
        for name in tk.__all__:
            getattr(tk, name)
        print(tk.pdist.__doc__, tk.pdist(["{a}", "{b}"]))
    """
    assert python(code, env={**os.environ, "PYTHONOPTIMIZE": "2"}) == "None [1.]\n"


def test_the_type_checked_script_runs(capsys):
    runpy.run_path(str(Path(__file__).with_name("user_script.py")), run_name="__main__")
    assert capsys.readouterr().out.splitlines() == [
        "['a', 'a', 'b'] 7 (0, 0.0) 1.0",
        "[1.0, 0.0, 0.5]",
        "('雨', 0.0)",
    ]
