"""Who wrote a passage of a held-out work? AuthorRanker beside a linear SVM on characters.

Every other work of each author is a dev work. Cross-validation among those chose the design.
Here the methods learn from the dev works, and are scored on the rest, the test works.

Usage: python benchmarks/attribution.py DATA_FOLDER
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from treekern import ja
from treekern.draw.layout import table
from treekern.ja.works import find_works, read_work

LENGTHS = (10, 30, 100)
MOST_PASSAGES = 20  # of one work, lest a few novels decide the score
LITTLE = 3, 250  # works of an author, and sentences of each


def read_works(data):
    folders = find_works(Path(data) / "ja/aozora")
    return {author: [read_work(file) for file in files] for author, files in folders.items()}


def passages(works, length, most=None):
    """Runs of consecutive sentences that do not overlap, and their authors."""
    texts, authors = [], []
    for author, own in works.items():
        for work in own:
            n = len(work) // length
            kept = min(n, most or n)
            texts += [work[k * n // kept * length :][:length] for k in range(kept)]
            authors += [author] * kept
    return texts, np.array(authors)


def joined(works):
    return {author: [s for work in own for s in work] for author, own in works.items()}


def ranker(training, **options):
    model = ja.AuthorRanker(joined(training), **options)
    return lambda texts: [model.attribute(text).ranking[0][0] for text in texts]


def svms(training):
    """The baseline, trained on passages of 10 sentences, and on those of the test's length."""

    def plain(texts):
        return ["".join(sentence.text for sentence in text) for text in texts]

    @cache
    def fitted(length):
        texts, authors = passages(training, length)
        characters = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True)
        svm = LinearSVC(class_weight="balanced", random_state=0)
        return make_pipeline(characters, svm).fit(plain(texts), authors)

    return {
        "SVM, trained on 10": lambda texts: fitted(10).predict(plain(texts)),
        "SVM, trained on as many": lambda texts: fitted(len(texts[0])).predict(plain(texts)),
    }


def accuracies(title, training, held_out):
    tests = [passages(held_out, length, MOST_PASSAGES) for length in LENGTHS]
    methods = {
        "AuthorRanker": ranker(training),
        "AuthorRanker, content=False": ranker(training, content=False),
        **svms(training),
    }
    rows = [[title, *(f"{n} sentences" for n in LENGTHS)]]
    rows.append(["passages", *(str(len(texts)) for texts, _ in tests)])
    for name, guess in methods.items():
        rows.append([name, *(f"{np.mean(guess(texts) == truth):.3f}" for texts, truth in tests)])
    return rows


def doubts(training, held_out, other_sentences):
    """The share of passages that get no author, with each author left out of training in turn."""
    kinds = ("a known author", "an unknown author", "captions and questions")
    refused = {(kind, length): [] for kind in kinds for length in LENGTHS}
    for absent in training:
        model = ja.AuthorRanker({a: text for a, text in joined(training).items() if a != absent})
        for length in LENGTHS:
            texts, authors = passages(held_out, length, 1)
            for text, author in zip(texts, authors, strict=True):
                refused[kinds[int(author == absent)], length].append(model.attribute(text).doubt)
            for text in passages({"": other_sentences}, length, 5)[0]:
                refused[kinds[2], length].append(model.attribute(text).doubt)
    rows = [["no author named, for", *(f"{n} sentences" for n in LENGTHS)]]
    for kind in kinds:
        shares = (np.mean([doubt is not None for doubt in refused[kind, n]]) for n in LENGTHS)
        rows.append([kind, *(f"{share:.2f}" for share in shares)])
    return rows


def length_effects(works):
    """Deal each author's works to four pen names, and see what each comparison follows."""
    names = {
        f"{author}{k}": [s for work in own[k::4] for s in work[:250]][:900]
        for author, own in works.items()
        for k in range(4)
    }
    styles, (i, j) = ja.compare_styles(names), np.triu_indices(len(names), 1)
    lengths, authors = np.array(styles.lengths), np.arange(len(names)) // 4
    rows = [["likeness by", "r with summed length", "r with length gap", "nearest is own"]]
    raw = ja.compare_authors(names).raw
    for name, likeness in (("compare_styles", -styles.distances), ("the paper's kernel", raw)):
        others = (lengths[i] + lengths[j], abs(lengths[i] - lengths[j]))
        r = (f"{np.corrcoef(likeness[i, j], other)[0, 1]:.2f}" for other in others)
        nearest = (likeness - np.diag([np.inf] * len(names))).argmax(axis=1)
        rows.append([name, *r, f"{np.sum(authors[nearest] == authors)} of {len(names)}"])
    return rows


def other_writing(data):
    files = (Path(data) / f"ja/groups/{name}.tsv" for name in ("captions", "questions"))
    return [ja.read(file, column=2) for file in files]


def attribution_tables(data, works):
    dev, test = ({author: own[k::2] for author, own in works.items()} for k in (0, 1))
    little = {a: [work[: LITTLE[1]] for work in own[: LITTLE[0]]] for a, own in dev.items()}
    yield accuracies("from all dev works", dev, test)
    yield accuracies("from 3 works each", little, test)
    yield doubts(dev, test, other_writing(data))
    yield length_effects(works)


if __name__ == "__main__":
    for rows in attribution_tables(sys.argv[1], read_works(sys.argv[1])):
        print(table(rows), end="\n\n", flush=True)
