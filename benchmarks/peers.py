"""Other implementations, each as (convert one tree, compare two converted trees)."""

import os
import subprocess
from pathlib import Path

import pytest


def preorder(tree):
    """(labels, parents, lists of children)"""
    labels, parents, children = [], [], []
    pending = [(tree, -1)]
    while pending:
        node, parent = pending.pop()
        if parent >= 0:
            children[parent].append(len(labels))
        pending.extend((child, len(labels)) for child in reversed(node.children))
        labels.append(node.label)
        parents.append(parent)
        children.append([])
    return labels, parents, children


def xted():
    compute = pytest.importorskip("xted").x_ted_compute
    return preorder, lambda a, b: compute(a[1], a[0], b[1], b[0])


def edist():
    compute = pytest.importorskip("edist.ted").standard_ted
    return preorder, lambda a, b: compute(a[0], a[2], b[0], b[2])


EDIT_PEERS = {"x-ted": xted, "edist": edist}


def penn(tree):
    below = "".join(" " + penn(child) for child in tree.children)
    return f"({tree.label}{below})" if below else tree.label


class KernelBaseline:
    """pair_kernels.cpp, or the program of the same usage that TREEKERN_KERNEL_BASELINE names."""

    def __init__(self, folder, trees):
        own = Path(__file__).with_name("pair_kernels.cpp")
        source = os.environ.get("TREEKERN_KERNEL_BASELINE", own)
        self.program, self.file, self.count = folder / "baseline", folder / "trees", len(trees)
        compiler = os.environ.get("CXX", "c++")
        subprocess.run([compiler, "-O3", "-std=c++17", source, "-o", self.program], check=True)
        self.file.write_text("".join(penn(tree) + "\n" for tree in trees), encoding="utf-8")

    def run(self, kernel):
        """(the sum of the upper triangle, the seconds that the kernels alone took)"""
        output = subprocess.check_output([self.program, self.file, kernel, str(self.count)])
        return tuple(map(float, output.split()))
