"""The measures for Japanese sentences, as --by and --case choose them."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .options import MeasureChoice
from .reader import Reader

_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_PATH = re.compile(r".*\.[A-Za-z]\w{0,7}")


def sentence_measure(measure_choice: MeasureChoice, by: str | None, case: str | None) -> Any:
    """Not yet fitted."""
    from .. import ja

    if by and case:
        raise ValueError("give --by or --case, not both")
    for option in sorted(measure_choice.settings.keys() - {"normalize"}):
        raise ValueError(f"--{option} applies to trees, and these are Japanese sentences")
    if case:
        return replace(ja.SentenceDistance.case(case), **measure_choice.settings)
    return ja.StructureDistance() if by == "structure" else ja.MeaningDistance()


def pair_measure(
    texts: Sequence[str],
    measure_choice: MeasureChoice,
    by: str | None,
    case: str | None,
    reader: Reader,
) -> Any:
    """The measure for two arguments that are sentences, or None if they are trees or files."""
    if not (by or case or ("format" not in reader.settings and _are_sentences(texts))):
        return None
    if case and (case > "D" or measure_choice.settings):
        raise ValueError("two sentences give no TF-IDF weights; use --case A to D, without costs")
    if reader.settings:
        taker = "--case" if case else "--by"
        raise ValueError(f"--{min(reader.settings)} applies to trees, but {taker} takes sentences")
    for text in filter(os.path.isfile, texts if by else ()):
        raise ValueError(f"--by takes two sentences, and {text} is a file; use `treekern matrix`")
    return sentence_measure(measure_choice, by, case)


def _are_sentences(texts: Sequence[str]) -> bool:
    """One of them may open with a bracket, as (株) does."""
    return not all(text.lstrip().startswith(("(", "[", "<")) for text in texts) and all(
        _JAPANESE.search(text)
        and not (text.lstrip().startswith("{") or _PATH.fullmatch(text) or os.path.exists(text))
        for text in texts
    )
