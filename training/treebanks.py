"""Reads the bunsetsu treebanks, and scores parses of their raw text."""

import json
from itertools import accumulate, pairwise


def load(data, name):
    with open(data / "ja/treebanks" / f"{name}.jsonl", encoding="utf-8") as file:
        return [(entry["chunks"], entry["heads"]) for entry in map(json.loads, file)]


def spans(chunks):
    """Each chunk's range of characters, white space aside."""
    return list(pairwise(accumulate((len("".join(text.split())) for text in chunks), initial=0)))


def arcs(chunks, heads):
    ranges = spans(chunks)
    return [(ranges[k], ranges[head] if head >= 0 else None) for k, head in enumerate(heads)]


def predicted_arcs(sentence):
    return arcs([c.text for c in sentence.chunks], [c.parent for c in sentence.chunks])


def score(gold, parsed):
    """Percentages: chunk F1, arcs right, and arcs right among those whose chunks are right."""
    chunks_right = chunks_all = right = total = possible = 0
    for (chunks, heads), sentence in zip(gold, parsed, strict=True):
        found = dict(predicted_arcs(sentence))
        chunks_right += 2 * len(found.keys() & spans(chunks))
        chunks_all += len(sentence.chunks) + len(chunks)
        for dependent, head in arcs(chunks, heads)[:-1]:
            total += 1
            right += dependent in found and found[dependent] == head
            possible += dependent in found and (head is None or head in found)
    return 100 * chunks_right / chunks_all, 100 * right / total, 100 * right / possible


def outcomes(gold, parsed):
    """(probability, whether it is right) of each predicted arc between two right chunks."""
    for (chunks, heads), sentence in zip(gold, parsed, strict=True):
        wanted = dict(arcs(chunks, heads))
        for chunk, (dependent, head) in zip(sentence.chunks, predicted_arcs(sentence), strict=True):
            if dependent in wanted and head in wanted:
                yield chunk.probability, wanted[dependent] == head
