"""A bunsetsu chunker and dependency parser over MeCab's words. training/ makes its model."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np

from .._util.arrays import Int32s
from ..backend import Chunk, Morpheme, Sentence, refuse_data_frame
from ._assembly import add_chunks
from ._decoder import Network, Scorer, find_arcs, find_chunks
from ._features import ARC_NAMES, BOUNDARY_NAMES, TEMPLATE_WIDTH, Word
from .splitting import EMOJI, enclosed, split_sentences
from .words import find_words

MODEL_VERSION = 1
_BATCH = 512
# A wide space beside Latin letters or digits stands within a name or a quantity.
_GAP = re.compile(rf"(?<=[ぁ-ヺー一-鿿])\u3000(?=[ぁ-ヿ一-鿿])|(?<=\w)[{EMOJI}][\s{EMOJI}]*(?=\w)")
_BLANK = Morpheme(" ", "記号", "空白", lemma=" ")
# The two treebanks draw chunks and arcs a little differently, and the model knows which it saw.
KYOTO, UNIVERSAL, NEITHER = 1, 2, 3


class Parser:
    def __init__(self, model: Mapping[str, Any]) -> None:
        if model["version"] != MODEL_VERSION:
            raise ValueError(f"the parser's model has the unknown format {model['version']}")
        chunk, arc, network = (
            number_atoms(model[f"{part}_templates"], names)
            for part, names in (("chunk", BOUNDARY_NAMES), ("arc", ARC_NAMES), ("net", ARC_NAMES))
        )
        self._chunker = Scorer(chunk, model["chunk_weights"], float(model["chunk_scale"]))
        self._linker = Scorer(arc, model["arc_weights"], float(model["arc_scale"]))
        self._network = Network(network, model["net_vectors"], float(model["net_scale"]))
        self._calibration = model["calibration"].tolist()

    def parse(self, texts: Sequence[str]) -> list[Sentence]:
        # Stage by stage, so that MeCab's dictionary and each model stay in the cache in turn.
        split = [split_sentences(text) for text in texts]
        sentences = [sentence for parts in split for sentence in parts]
        found = [find_words(sentence) for sentence in sentences]
        starts = [
            _cut_at_gaps(find_chunks(self._chunker, words, KYOTO), text, words, places)
            for text, (words, places) in zip(sentences, found, strict=True)
        ]
        arcs = [
            find_arcs(self._linker, self._network, words, cuts, NEITHER) if words else []
            for (words, _), cuts in zip(found, starts, strict=True)
        ]
        analyses = zip(sentences, found, starts, arcs, strict=True)
        parsed = []
        for parts in split:
            chunks: list[Chunk] = []
            for _ in parts:
                text, (words, places), cuts, links = next(analyses)
                if words:
                    add_chunks(chunks, Chunk, text, words, places, cuts, links, *self._calibration)
                else:
                    chunks.append(Chunk(text, -1, 1.0, (_BLANK,), 0, 0))
            parsed.append(Sentence(tuple(chunks)))
        return parsed


def _cut_at_gaps(
    starts: list[int], text: str, words: list[Word], places: list[int] | None
) -> list[int]:
    """Start a chunk after a wide space or an emoji, which the model does not see as a gap."""
    gaps = {gap.end() for gap in _GAP.finditer(text)}
    if not gaps:
        return starts
    cuts, letters, in_brackets = set(starts), 0, enclosed(text)
    for k, (before, word) in enumerate(pairwise(word.morpheme for word in words), 1):
        letters += len(before.surface)
        at = letters if places is None else places[letters]
        if at in gaps and not in_brackets[at] and _may_part(before, word):
            cuts.add(k)
    return sorted(cuts)


def _may_part(before: Morpheme, word: Morpheme) -> bool:
    """A space within a name, as in 山田　太郎, parts nothing."""
    is_name = "固有名詞" in (before.pos1, word.pos1) and before.pos == word.pos
    return not (
        is_name
        or word.is_function
        or word.pos in ("記号", "接続詞")
        or word.pos1 in ("接尾", "非自立")
    )


def number_atoms(templates: Sequence[str], names: list[str]) -> Int32s:
    numbers = {name: number for number, name in enumerate(names)}
    rows = np.zeros((len(templates), TEMPLATE_WIDTH), np.int32)
    for row, template in zip(rows, templates, strict=True):
        atoms = [numbers[atom] for atom in template.split()]
        row[: len(atoms)] = atoms
    return rows


@cache
def _default_parser() -> Parser:
    with (files(__package__) / "data/parser.npz").open("rb") as file, np.load(file) as model:
        return Parser(dict(model))


def parse(texts: Iterable[str | Sentence]) -> list[Sentence]:
    """Cut Japanese texts into chunks (bunsetsu), and find which chunk each depends on.

    Parameters
    ----------
    texts : iterable of str or Sentence
        The texts. An item that is already a ``Sentence`` stays as it is.

    Returns
    -------
    list of Sentence
        One for each text, even if that holds several sentences. The texts of its chunks join
        back to the input.

    Raises
    ------
    TypeError
        If ``texts`` is a single string and not a list of them, or an item is not text.
    ImportError
        If the ``ja`` extra is not installed.

    Examples
    --------
    >>> from treekern import ja
    >>> (sentence,) = ja.parse(["私は本を読んだ。"])
    >>> [(chunk.text, chunk.parent) for chunk in sentence.chunks]
    [('私は', 2), ('本を', 2), ('読んだ。', -1)]
    """
    if isinstance(texts, str | Sentence):
        raise TypeError("expected a list of texts; put a single one in a list")
    if isinstance(texts, Mapping):
        raise TypeError(f"expected a list of texts, not a {type(texts).__name__}")
    refuse_data_frame(texts)
    items = list(texts)
    for item in items:
        if not isinstance(item, str | Sentence):
            raise TypeError(f"expected Japanese text or a Sentence, not {type(item).__name__}")
    raw = [str(item) for item in items if isinstance(item, str)]
    batches = (raw[start : start + _BATCH] for start in range(0, len(raw), _BATCH))
    parsed = (sentence for batch in batches for sentence in _default_parser().parse(batch))
    return [next(parsed) if isinstance(item, str) else item for item in items]
