"""The programs whose numbers the metrics give, loaded without their heavy imports.

Install them with ``pip install --no-deps``. What uses one that is absent is skipped.
"""

import importlib.util
import sys
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest


def load(package, file="", stand_ins=(), needs=(), **given):
    """Run one file of a package. The modules in ``stand_ins`` and ``given`` are not imported."""
    found = importlib.util.find_spec(package)
    if found is None:
        pytest.skip(f"{package} is not installed")
    for module in needs:
        pytest.importorskip(module)
    path = Path(found.submodule_search_locations[0], file) if file else found.origin
    spec = importlib.util.spec_from_file_location("original.module", path)
    module = importlib.util.module_from_spec(spec)
    modules = {name: mock.MagicMock() for name in ("original", *stand_ins)} | given
    before = {name: sys.modules[name] for name in modules if name in sys.modules}
    sys.modules.update(modules)
    try:
        spec.loader.exec_module(module)
    finally:
        for name in modules:
            del sys.modules[name]
        sys.modules.update(before)
    return module


def paddleocr():
    """The module of its ``TEDS``, which is PubTabNet's with another Levenshtein library."""
    file = "ppstructure/table/table_metric/table_metric.py"
    return load("paddleocr", file, ["original.parallel", "paddle", "paddle.utils"])


def docling_eval():
    """The score of one pair, as its table evaluator reports it."""
    from lxml import html

    scorer = load("docling_eval", "evaluators/table/teds.py", needs=["distance"]).TEDScorer()

    def score(predicted, true, structure_only):
        for tag in "<i>", "</i>", "<b>", "</b>", "<u>", "</u>":
            predicted, true = predicted.replace(tag, ""), true.replace(tag, "")
        return round(scorer(html.fromstring(true), html.fromstring(predicted), structure_only), 3)

    return score


def donut():
    """The score of one pair."""
    heavy = "torch torch.utils torch.utils.data datasets transformers transformers.modeling_utils"
    return load("donut", "util.py", heavy.split(), ["nltk", "zss"]).JSONParseEvaluator().cal_acc


def tsed(language):
    """The score of one pair, with the grammar from the language's own package."""
    import tree_sitter

    grammar = tree_sitter.Language(pytest.importorskip(f"tree_sitter_{language}").language())
    pack = SimpleNamespace(get_parser=lambda _: tree_sitter.Parser(grammar), SupportedLanguage=str)
    calculate = load("TSED", tree_sitter_language_pack=pack).Calculate
    return lambda predicted, true: calculate(language, predicted, true, 1.0, 1.0, 1.0)
