"""Sentences with given trees, for the tests that must not depend on the parser."""

from hypothesis import strategies as st

from treekern import ja
from treekern.io.bunsetsu import mark_words


def chunk(word, particle, parent, pos="名詞"):
    morphemes = [ja.Morpheme(word, pos, lemma=word)]
    if particle:
        morphemes.append(
            ja.Morpheme(particle, "助動詞" if particle == "だ" else "助詞", lemma=particle)
        )
    return ja.Chunk(word + particle, parent, 1.0, tuple(morphemes), *mark_words(morphemes))


def sentence(*chunks):
    return ja.Sentence(tuple(chunk(*fields) for fields in chunks))


def sentences(most=6):
    def assemble(entries):
        n = len(entries)
        return sentence(
            *(
                (word, particle, k + jump if k + jump < n else -1, pos)
                for k, (word, particle, jump, pos) in enumerate(entries)
            )
        )

    words, particles = st.sampled_from("犬猫鳥魚"), st.sampled_from(["", "が", "を", "だ"])
    entry = st.tuples(words, particles, st.integers(1, 3), st.sampled_from(["名詞", "動詞"]))
    return st.lists(entry, max_size=most).map(assemble)
