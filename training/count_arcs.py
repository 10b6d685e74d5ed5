"""Counts the shipped table of arcs, on the training treebanks' text and the Aozora Bunko works.

Usage: python training/count_arcs.py DATA_FOLDER
"""

import sys
from pathlib import Path

import treebanks

from treekern import ja


def main(data):
    texts = [ja.read_aozora(path) for path in sorted(data.glob("ja/aozora/*/*.txt"))]
    for name in ("wac-train", "gsd-train"):
        texts += ["".join(chunks) for chunks, _ in treebanks.load(data, name)]
    table = ja.ArcProbabilities.fit(sentence for text in texts for sentence in ja.clean(text))
    table.save(Path(ja.__file__).parent / "data/arcs.json.gz")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
