import subprocess
import sys
from pathlib import Path

from tests.draw.test_fold import FUNCTION

ROOT = Path(__file__).parent.parent


def test_finds_a_clone_among_files_that_do_not_parse(tmp_path):
    clone = FUNCTION.replace("> 100", ">= 100").replace("Totals", "Café totals")
    files = {
        "a.py": FUNCTION.encode(),
        "b.py": f"# coding: latin-1\n{clone}".encode("latin-1"),
        "far.py": FUNCTION.replace("net", "amount").encode(),
        "site-packages/copy.py": FUNCTION.encode(),
        "syntax.py": b"print 'old'",
        "bytes.py": b"x = '\xff'",
        "null.py": b"\0",
        "folder.py/deep.py": b"-" * 100_000 + b"1",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content)
    command = [sys.executable, "-m", "examples.find_clones", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.stdout.splitlines() == [
        "A a.py:1 summarise",
        "B b.py:2 summarise",
        "    rename 'Gt' (line 10 of A) to 'GtE' (line 11 of B)",
        "",
        "near duplicates: 1; functions of 80+ nodes: 3",
    ]
    assert done.stderr.count("skipped") == 5
