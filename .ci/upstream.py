"""Runs apted's and zss's own test suites against treekern.compat. They are downloaded, not kept."""

import subprocess
import sys
import tarfile
import tempfile
import unittest
import zipfile
from pathlib import Path

import pytest

import treekern.compat

SUITES = ("test_correctness", "test_chained", "test_per_edit_operation_correctness")


def download(requirement: str, folder: Path, *options: str) -> Path:
    target = folder / requirement
    command = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "-d", str(target)]
    subprocess.run([*command, *options, requirement], check=True)
    (archive,) = target.iterdir()
    if archive.suffix == ".whl":
        zipfile.ZipFile(archive).extractall(target)
        return target
    with tarfile.open(archive) as tar:
        tar.extractall(target, filter="data")
    return target / archive.name.removesuffix(".tar.gz")


def main(folder: Path) -> bool:
    apted = download("apted==1.0.3", folder, "--no-binary", "apted") / "apted"
    zss = download("zss==1.2.0", folder, "--no-binary", "zss") / "zss"
    # apted's sdist lacks the cases that its tests read; the later wheel has them.
    (download("apted==1.1.0", folder) / "apted/resources").rename(apted / "resources")

    treekern.compat.install()
    sys.modules["apted"].__path__.append(str(apted))  # for the tests and their brute-force oracle
    suite = unittest.defaultTestLoader.loadTestsFromNames([f"apted.tests.{s}" for s in SUITES])
    assert sys.modules["apted.tests.test_chained"].APTED.__module__.startswith("treekern")
    passed = unittest.TextTestRunner().run(suite).wasSuccessful()

    tests = (zss / "tests").rename(folder / "zss_tests")
    return (
        pytest.main(["-q", "-p", "no:cacheprovider", "--rootdir", str(folder), str(tests)]) == 0
        and passed
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
