"""What the parser sees of words, chunks and pairs of chunks, as hashed atoms.

A feature is a conjunction of atoms, which a template names. The templates are part of the model
file; changing an atom here means training the model again.
"""

cimport cython
from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

cdef enum:  # of a word
    SURFACE, POS, POS1, POS2, FORM, LEMMA, SCRIPT, FIRST_SCRIPT, LAST_CHAR, FIRST_CHAR, SIZE

cdef enum:  # of a chunk
    C_LEMMA, C_KIND, C_POS1, C_POS2, C_FUNCTION, C_FORM, C_PARTICLES, C_PUNCT, C_FIRST
    C_FIRST_POS, C_LAST_CHAR, C_ENDING, C_TAIL, C_SIZE, C_SCRIPT, C_BRACKETS, C_PATTERN

_WORD = "word pos pos1 pos2 form lemma script script0 char char0 size".split()
_CHUNK = (
    "lemma kind pos1 pos2 func form particles punct first firstpos char ending tail size script "
    "brackets pattern"
).split()
_PAIR = (
    "distance commas topics predicates nesting same_func same_pos same_kind alike last first "
    "remaining kind_ahead commas_ahead nouns"
).split()
# A boundary lies before word 0. An arc runs from chunk i to chunk j, and z is the last chunk.
BOUNDARY_NAMES = ["", "treebank"] + [f"{a}{k:+d}" for k in range(-3, 3) for a in _WORD] + [
    "depth", "position"
]
ARC_NAMES = ["", "treebank"] + [
    f"{chunk}.{atom}" for chunk in "i j i-1 i+1 j-1 j+1 z".split() for atom in _CHUNK
] + _PAIR
TEMPLATE_WIDTH = WIDTH


cdef uint64_t code(str text, uint64_t seed=1) noexcept:
    cdef Py_UCS4 c
    for c in text:
        seed = mix(seed + <uint64_t>c)
    return mix(seed + 1)


cdef inline uint64_t small(Py_ssize_t number) noexcept:
    return mix(mix(number + 7))


cdef int script(Py_UCS4 c) noexcept:
    if "ぁ" <= c <= "ゟ":
        return 1
    if "ァ" <= c <= "ヿ":
        return 2
    if "\u3400" <= c <= "\u9fff" or c == "々":
        return 3
    return 4 if c.isdigit() else 5 if c.isalpha() else 6


@cython.final
cdef class Word:
    """A morpheme with its atoms. Equal morphemes share one."""

    def __init__(self, morpheme):
        cdef str surface = morpheme.surface, pos = morpheme.pos, pos1 = morpheme.pos1
        self.morpheme, self.length = morpheme, len(surface)
        self.atoms[SURFACE] = code(surface)
        self.atoms[POS] = code(pos)
        self.atoms[POS1] = code(pos1, self.atoms[POS])
        self.atoms[POS2] = code(morpheme.pos2, self.atoms[POS1])
        self.atoms[FORM] = code(morpheme.form)
        self.atoms[LEMMA] = code(morpheme.lemma)
        self.atoms[SCRIPT] = small(script(surface[self.length - 1]))
        self.atoms[FIRST_SCRIPT] = small(script(surface[0]))
        self.atoms[LAST_CHAR] = small(ord(surface[self.length - 1]))
        self.atoms[FIRST_CHAR] = small(ord(surface[0]))
        self.atoms[SIZE] = small(min(self.length, 4))
        self.symbol, self.function = morpheme.is_symbol, morpheme.is_function
        self.particle = pos == "助詞"
        self.closed_class = pos in ("助詞", "助動詞", "副詞", "連体詞", "接続詞")
        self.predicate = pos in ("動詞", "形容詞", "助動詞")
        self.topic = self.particle and surface == "は"
        self.comma = pos1 == "読点"
        self.light_verb = morpheme.lemma in ("する", "できる")
        self.opens = (pos1 == "括弧開") - (pos1 == "括弧閉")


cdef void boundary_atoms(list words, Py_ssize_t at, int depth, uint64_t* atoms) noexcept:
    cdef Py_ssize_t k
    atoms += 2
    for k in range(at - 3, at + 3):
        if 0 <= k < len(words):
            memcpy(atoms, (<Word>words[k]).atoms, WORD_ATOMS * sizeof(uint64_t))
        else:
            memset(atoms, 0, WORD_ATOMS * sizeof(uint64_t))
        atoms += WORD_ATOMS
    atoms[0] = small(depth > 0)
    atoms[1] = small(min(at, 4) * 8 + min(len(words) - at, 4))


cdef int describe(list words, list starts, vector[Described]& chunks) except -1:
    """Describe each chunk, between two blank ones. ``starts`` ends with the number of words."""
    cdef Py_ssize_t k
    chunks.resize(len(starts) + 1)
    memset(chunks.data(), 0, chunks.size() * sizeof(Described))
    for k in range(len(starts) - 1):
        describe_chunk(words[starts[k]:starts[k + 1]], &chunks[k], &chunks[k + 1])
    return 0


cdef void describe_chunk(list words, const Described* before, Described* chunk) noexcept:
    cdef Word word, head, function, last = words[len(words) - 1]
    cdef Py_ssize_t k, letters = 0
    cdef bint predicate = False, topic = False
    cdef int opens = 0, brackets = 0
    cdef uint64_t* atoms = chunk.atoms
    for k in range(len(words)):  # the rule of mark_words
        word = words[k]
        if not word.symbol:
            chunk.function = <int32_t>k
            if not word.function:
                chunk.head = <int32_t>k
    head, function = words[chunk.head], words[chunk.function]
    for k in range(len(words)):
        word = words[k]
        letters += word.length
        opens += word.opens
        brackets |= (word.opens > 0) + 2 * (word.opens < 0)
        if k > chunk.head and not word.symbol:
            atoms[C_TAIL] = mix(atoms[C_TAIL] + word.atoms[SURFACE])
            if word.particle:
                atoms[C_PARTICLES] = mix(atoms[C_PARTICLES] + word.atoms[SURFACE])
            topic |= word.topic
        if k >= chunk.head:
            predicate |= word.predicate
        if chunk.head - 2 <= k <= chunk.head:
            atoms[C_PATTERN] = mix(atoms[C_PATTERN] + word.atoms[POS1])
        if chunk.function - 1 <= k <= chunk.function:
            atoms[C_ENDING] = mix(atoms[C_ENDING] + word.atoms[SURFACE])

    word = words[chunk.head - 1] if head.light_verb and chunk.head else head
    atoms[C_LEMMA] = mix(word.atoms[LEMMA] + head.light_verb)  # 発生 says more than する
    atoms[C_KIND] = mix(head.atoms[POS] + predicate)
    atoms[C_POS1], atoms[C_POS2] = head.atoms[POS1], head.atoms[POS2]
    atoms[C_FORM] = mix(function.atoms[POS1] + function.atoms[FORM])
    atoms[C_FUNCTION] = mix(
        function.atoms[POS1] + function.atoms[<int>SURFACE if function.closed_class else <int>FORM]
    )
    atoms[C_PUNCT] = last.atoms[POS1] if last.symbol else 0
    word = words[0]
    atoms[C_FIRST], atoms[C_FIRST_POS] = word.atoms[SURFACE], word.atoms[POS1]
    atoms[C_LAST_CHAR], atoms[C_SCRIPT] = head.atoms[LAST_CHAR], head.atoms[SCRIPT]
    atoms[C_SIZE], atoms[C_BRACKETS] = small(bucket(letters // 2)), small(brackets)
    chunk.commas, chunk.topics = before.commas + last.comma, before.topics + topic
    chunk.predicates, chunk.depth = before.predicates + predicate, before.depth + opens


cdef inline int bucket(Py_ssize_t n) noexcept:
    return <int>n if n < 4 else 4 if n < 6 else 5 if n < 10 else 6


cdef inline int sign(int n) noexcept:
    return (n > 0) - (n < 0)


cdef void arc_atoms(
    const Described* chunks, Py_ssize_t n, Py_ssize_t i, Py_ssize_t j, uint64_t* atoms
) noexcept:
    """``chunks`` has n entries, and a blank one on either side."""
    cdef Py_ssize_t k
    cdef Py_ssize_t[7] shown = [i, j, i - 1, i + 1, j - 1, j + 1, n - 1]
    atoms += 2
    for k in range(7):
        memcpy(atoms, chunks[shown[k]].atoms, CHUNK_ATOMS * sizeof(uint64_t))
        atoms += CHUNK_ATOMS

    cdef const Described* a = chunks + i
    cdef const Described* b = chunks + j
    cdef const Described* between = b - 1
    cdef int same_function = 0, same_pos = 0, same_kind = 0, kind_ahead = 0
    for k in range(i + 1, min(j, i + REACH)):
        same_function += chunks[k].atoms[C_FUNCTION] == a.atoms[C_FUNCTION]
        same_pos += chunks[k].atoms[C_POS1] == a.atoms[C_POS1]
        same_kind += chunks[k].atoms[C_KIND] == b.atoms[C_KIND]
    for k in range(j + 1, min(n, j + REACH)):
        kind_ahead += chunks[k].atoms[C_KIND] == b.atoms[C_KIND]
    cdef int alike = 0  # coordinated chunks resemble each other
    for k in (C_LEMMA, C_POS2, C_LAST_CHAR, C_FUNCTION, C_FIRST, C_SCRIPT):
        alike = 2 * alike + (a.atoms[k] == b.atoms[k])
    cdef int predicates = between.predicates - a.predicates

    atoms[0] = bucket(j - i)
    atoms[1] = min(between.commas - a.commas, 2)
    atoms[2] = min(between.topics - a.topics, 1)
    atoms[3] = min(predicates, 3)
    atoms[4] = sign(between.depth - a.depth) + 3 * sign(b.depth - a.depth) + 9 * (a.depth > 0)
    atoms[5], atoms[6], atoms[7] = min(same_function, 2), min(same_pos, 2), min(same_kind, 2)
    atoms[8] = alike
    atoms[9], atoms[10], atoms[11] = j == n - 1, i == 0, bucket(n - 1 - j)
    atoms[12], atoms[13] = min(kind_ahead, 2), min(chunks[n - 1].commas - b.commas, 2)
    atoms[14] = min(j - i - 1 - predicates, 3)
    for k in range(PAIR_ATOMS):
        atoms[k] = small(<Py_ssize_t>atoms[k])
