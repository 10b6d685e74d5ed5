import pickle
from pathlib import Path

import pytest

from tests.cli.test_cli import cli  # noqa: F401
from treekern.backend import FORMATS
from treekern.cli.options import MeasureChoice
from treekern.engine.fingerprint import fingerprint

# ruff: noqa: F811

TREES = ["((A,B)95,(C,D));", "((D,C),(B,A)0.7);", "((A,C),(B,D));"]
FILES = {
    "t.nwk": "\n".join(TREES),
    "t.nex": "begin trees;\n" + "".join(f"tree t = {tree}\n" for tree in TREES) + "end;",
    "t.jsonl": '{"a":[1,2],"m":[3,4,5]}\n{"z":[1,2],"m":[3,4,5]}\n{"a":[2,1],"m":[3,4,5]}\n',
}


@pytest.fixture(autouse=True)
def files(cli):
    for name, content in FILES.items():
        Path(name).write_text(content)


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        (f"distance {TREES[0]} {TREES[1]}", "0\n"),
        (f"distance {TREES[0]} " + "{{{D}{C}}{{B}{A}}}", "0\n"),
        (f"diff {TREES[0]} {TREES[1]}", "cost: 0\n"),
        ("matrix t.nwk --condensed", "0\n2\n2\n"),
        ("matrix t.nex", "0\t0\t2\n"),
        ("matrix t.jsonl", "0\t1\t2\n"),
        ("duplicates t.nwk", "1\t2\t0\n"),
        (f"search t.nwk -q {TREES[0]} -k 2", "1\t2\t2\t0\t"),
        ("cluster t.nwk -k 2", "by unordered distance"),
    ],
)
def test_formats_without_order(cli, line, wanted):
    default, named = cli(line), cli(f"{line} --measure unordered")
    assert wanted in default.stdout
    assert default.stderr.count("Note: --measure unordered is the default for ") == 1
    assert (named.stdout, named.stderr) == (default.stdout, "")
    old = cli(f"{line} --measure edit")
    assert (old.exit_code, old.stderr) == (0, "")
    assert wanted not in old.stdout


def test_other_formats_keep_their_order(cli):
    result = cli("distance {a{b}{c}} {a{c}{b}}")
    assert (result.stdout, result.stderr) == ("2\n", "")
    assert cli("distance {[]{b}{c}} {[]{c}{b}} --measure unordered").stdout == "0\n"


def test_bad_options(cli):
    assert "symmetric costs" in cli("matrix t.nwk --condensed --delete 2").stderr
    assert "--decay does not apply" in cli("matrix t.nwk --measure unordered --decay 1").stderr


def test_a_run_on_json_can_resume_and_go_to_workers():
    measure = MeasureChoice({"measure": "unordered"}).for_formats([FORMATS["json"]]).build()
    assert fingerprint(pickle.loads(pickle.dumps(measure)), None) == fingerprint(measure, None)
    assert fingerprint(measure, None) is not None
