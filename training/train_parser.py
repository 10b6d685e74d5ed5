"""Trains the parser's model on the training treebanks, and calibrates it on the dev ones.

Usage: python training/train_parser.py DATA_FOLDER
"""

import sys
from bisect import bisect_right
from itertools import accumulate
from pathlib import Path

import numpy as np
import templates
import treebanks
from learners import OUTPUT_WEIGHT, Choices, fit_linear, fit_network

from treekern.ja import parser
from treekern.ja._decoder import HIDDEN_UNITS, Hasher, arc_features, boundary_features
from treekern.ja._features import ARC_NAMES, BOUNDARY_NAMES
from treekern.ja.words import find_words

CHUNK_BITS, ARC_BITS, NETWORK_BITS = 18, 20, 14
TREEBANKS = {"wac": parser.KYOTO, "gsd": parser.UNIVERSAL}
CREDIT = (
    "CC BY-SA 4.0. Trained on the Wikipedia Annotated Corpus (Kyoto University) and "
    "UD Japanese GSD. See NOTICE.md."
)


def align(chunks, heads):
    """The treebank's chunks on MeCab's words. Chunks that meet inside a word become one."""
    words, places = find_words("".join(chunks))
    ends = list(accumulate(map(len, chunks)))
    letters = list(accumulate((word.length for word in words), initial=0))[:-1]
    owners = [bisect_right(ends, places[at] if places else at) for at in letters]
    starts = [k for k in range(len(words)) if k == 0 or owners[k] != owners[k - 1]]
    first_owners = [owners[k] for k in starts]
    merged = [max(0, bisect_right(first_owners, chunk) - 1) for chunk in range(len(chunks))]
    parents = [-1] * len(starts)
    for chunk, head in enumerate(heads):
        parents[merged[chunk]] = merged[head] if head >= 0 else -1
    return words, [*starts, len(words)], parents


def train(sentences, rng):
    def hasher(names, atoms, bits):
        return Hasher(parser.number_atoms(names, atoms), 1 << bits)

    def all_arcs(names, bits):
        model = hasher(names, ARC_NAMES, bits)
        return np.concatenate([arc_features(model, *s[:2], bank) for bank, s in sentences])

    model = hasher(templates.BOUNDARY, BOUNDARY_NAMES, CHUNK_BITS)
    features = np.concatenate([boundary_features(model, s[0], bank) for bank, s in sentences])
    starts = np.concatenate([np.isin(np.arange(1, len(s[0])), s[1]) for _, s in sentences])
    choices = Choices(np.arange(len(starts)), np.ones(len(starts), int), starts - 1)
    chunk = fit_linear(features, choices, CHUNK_BITS, rng, epochs=8, rate=0.15, dropout=0.2)

    count = np.array([len(s[2]) - i - 1 for _, s in sentences for i in range(len(s[2]))])
    answer = np.array([parent - i - 1 for _, s in sentences for i, parent in enumerate(s[2])])
    usable = (count > 1) & (answer >= 0)
    choices = Choices((np.cumsum(count) - count)[usable], count[usable], answer[usable])
    features = all_arcs(templates.ARC, ARC_BITS)
    arc = fit_linear(features, choices, ARC_BITS, rng, epochs=6, rate=0.05, dropout=0.3)
    features = all_arcs(templates.NETWORK, NETWORK_BITS)
    vectors = fit_network(features, choices, NETWORK_BITS, HIDDEN_UNITS, rng)

    chunk, arc, vectors = quantised(chunk), quantised(arc), quantised(vectors)
    return {
        "version": parser.MODEL_VERSION,
        "licence": CREDIT,
        "calibration": np.ones(2),
        "chunk_templates": templates.BOUNDARY,
        "chunk_weights": chunk[0],
        "chunk_scale": chunk[1],
        "arc_templates": templates.ARC,
        "arc_weights": arc[0],
        "arc_scale": arc[1],
        "net_templates": templates.NETWORK,
        "net_vectors": vectors[0],
        "net_scale": OUTPUT_WEIGHT * vectors[1],
    }


def quantised(weights):
    scale = float(np.abs(weights).max()) / 127
    return np.rint(weights / scale).astype(np.int8), scale


def calibration(outcomes):
    """(power, bias) of Platt's scaling, by Newton's method."""
    share, right = np.array([outcome for outcome in outcomes if outcome[0] < 1]).T
    inputs = np.column_stack([np.log(share / (1 - share)), np.ones(len(share))])
    theta = np.zeros(2)
    for _ in range(25):
        p = 1 / (1 + np.exp(-inputs @ theta))
        theta += np.linalg.solve((inputs.T * p * (1 - p)) @ inputs, inputs.T @ (right - p))
    return np.array([theta[0], np.exp(-theta[1])])


def main(data):
    sentences = [
        (bank, align(*sentence))
        for name, bank in TREEBANKS.items()
        for sentence in treebanks.load(data, f"{name}-train")
    ]
    model = train(sentences, np.random.default_rng(0))
    trained, outcomes = parser.Parser(model), []
    for name in TREEBANKS:
        gold = treebanks.load(data, f"{name}-dev")
        parsed = trained.parse(["".join(chunks) for chunks, _ in gold])
        outcomes += treebanks.outcomes(gold, parsed)
        print(f"{name}-dev:", *(f"{value:.1f}" for value in treebanks.score(gold, parsed)))
    model["calibration"] = calibration(outcomes)
    np.savez_compressed(Path(parser.__file__).parent / "data/parser.npz", **model)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
