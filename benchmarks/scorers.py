"""Published scorers that run on apted or zss, and their inputs.

Install ``paddleocr==2.10``, ``docling-eval``, ``donut-python`` and ``distance`` with ``--no-deps``.
One file of each is loaded, with stand-ins for the heavy imports that its scorer does not use.
"""

import json
import random
import sys
from copy import deepcopy
from importlib import import_module
from importlib.util import find_spec, module_from_spec, spec_from_file_location
from pathlib import Path
from unittest.mock import MagicMock

import pytest
from workloads import DATA


def load(package, file, stand_ins, ours):
    """A fresh copy of the file's module, on treekern's layers or on the originals."""
    if (found := find_spec(package)) is None:
        pytest.skip(f"needs {package}")
    prefix = "treekern.compat." if ours else ""
    with pytest.MonkeyPatch.context() as patch:
        for name in ("apted", "apted.helpers", "zss"):
            patch.setitem(sys.modules, name, import_module(prefix + name))
        for name in ("scorer", *stand_ins):
            patch.setitem(sys.modules, name, MagicMock(Dataset=object))
        path = Path(found.submodule_search_locations[0], file)
        spec = spec_from_file_location("scorer.module", path)
        spec.loader.exec_module(module := module_from_spec(spec))
    return module


def tables():
    if DATA is None:
        pytest.skip("needs the tables in TREEKERN_DATA")
    pred, true = (
        json.loads((DATA / f"tables/sample_{name}.json").read_text(encoding="utf-8"))
        for name in ("pred", "gt")
    )
    return [(pred[key], true[key]["html"]) for key in true]


def receipts(count=30):
    """Pairs shaped as CORD's are. One value in ten has a typo, and one receipt in five a gap."""
    rng = random.Random(0)
    words = "iced lemon tea fried rice chicken noodle soup large extra cheese mango cake".split()  # noqa: SIM905

    def price():
        return f"{rng.randint(5, 250)},{rng.choice(['000', '500'])}"

    def item():
        return {
            "nm": " ".join(rng.sample(words, 3)),
            "cnt": str(rng.randint(1, 4)),
            "price": price(),
        }

    pairs = []
    for _ in range(count):
        true = {
            "menu": [item() for _ in range(rng.randint(2, 10))],
            "sub_total": {"subtotal_price": price(), "tax_price": price()},
            "total": {"total_price": price(), "cashprice": price(), "changeprice": price()},
        }
        pred = deepcopy(true)
        if rng.random() < 0.2:
            del pred["menu"][rng.randrange(len(pred["menu"]))]
        for fields in (*pred["menu"], pred["sub_total"], pred["total"]):
            for key, value in fields.items():
                if rng.random() < 0.1:
                    at = rng.randrange(len(value))
                    fields[key] = f"{value[:at]}x{value[at + 1 :]}"
        pairs.append((pred, true))
    return pairs


def paddleocr(ours):
    file = "ppstructure/table/table_metric/table_metric.py"
    module = load("paddleocr", file, ("scorer.parallel", "paddle", "paddle.utils"), ours)
    score, pairs = module.TEDS().evaluate, tables()
    return lambda: [score(*pair) for pair in pairs]


def docling_eval(ours):
    pytest.importorskip("distance")
    module = load("docling_eval", "evaluators/table/teds.py", (), ours)
    score, pairs = module.TEDScorer(), tables()

    def table(text):
        return module.html.fromstring(text).find("body/table")

    return lambda: [score(table(true), table(pred), False) for pred, true in pairs]


def donut(ours):
    pytest.importorskip("nltk")
    heavy = "torch", "torch.utils.data", "datasets", "transformers.modeling_utils"
    score, pairs = load("donut", "util.py", heavy, ours).JSONParseEvaluator().cal_acc, receipts()
    return lambda: [score(*pair) for pair in pairs]
