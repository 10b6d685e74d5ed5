"""Scores the pairs in batches, with a progress bar."""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator

from tqdm import tqdm

from ...metrics.scoring import BadTrueItem, Metric
from .pairs import Pair, Pairs
from .summary import Scored

BATCH_PAIRS, BATCH_CHARACTERS = 1000, 1 << 21
_BAR = "{percentage:3.0f}%|{bar}| {desc} [{elapsed}<{remaining}]"
_COUNTER = "{desc} [{elapsed}]"  # for a pipe, whose length is unknown


def score_pairs(
    pairs: Pairs, metric: Metric, workers: int | None, progress: bool
) -> Generator[Scored, None, None]:
    layout, done = _COUNTER if pairs.share_read() is None else _BAR, 0
    with tqdm(total=1.0, desc="0 pairs", bar_format=layout, disable=not progress) as bar:
        for batch in _batches(pairs.items):
            predicted, true = [pair.predicted for pair in batch], [pair.true for pair in batch]
            try:
                scores = metric.score(predicted, true, workers=workers)
            except BadTrueItem as error:
                raise batch[error.index].error(error.cause) from None
            for pair, value, problem, cause, partial in zip(batch, *scores, strict=True):
                if pair.fault:
                    yield Scored(pair, 0.0, "unparsable", pair.fault, partial)
                else:
                    yield Scored(pair, float(value), problem, cause, partial)
            done += len(batch)
            bar.n = pairs.share_read() or 0
            bar.set_description_str(f"{done:,} pairs")


def _batches(pairs: Iterable[Pair]) -> Iterator[list[Pair]]:
    batch, size = [], 0
    for pair in pairs:
        batch.append(pair)
        size += pair.size
        if len(batch) >= BATCH_PAIRS or size >= BATCH_CHARACTERS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
