"""Reduced forms of chunks, and the nodes of the style trees over them."""

cdef enum:  # the fields of a Chunk and of a Morpheme
    PARENT = 1
    MORPHEMES = 3
    HEAD = 4
    SURFACE = 0
    POS = 1
    POS1 = 2
    POS2 = 3
    LEMMA = 7

cdef dict CLASSES = {
    "動詞": "v",
    "形容詞": "j",
    "形状詞": "j",
    "副詞": "a",
    "連体詞": "d",
    "接続詞": "c",
    "感動詞": "i",
    "フィラー": "i",
}


cpdef list reduce_chunk(chunk):
    """One symbol for the content words, and then the particles."""
    cdef tuple morphemes = chunk[MORPHEMES]
    cdef Py_ssize_t k, head = chunk[HEAD]
    if not 0 <= head < len(morphemes):
        raise ValueError(f"the chunk {chunk[0]!r} has no word {head}")
    following = morphemes[head + 1] if head + 1 < len(morphemes) else None
    cdef list parts = [symbol(morphemes[head], following)]
    for k in range(head + 1, len(morphemes)):
        word = morphemes[k]
        if word[POS] != "助詞":
            continue
        if word[SURFACE] == "ながら" and parts == ["v"]:
            parts[0] = "vccr"
        else:
            parts.append(word[SURFACE])
    return parts


cdef str symbol(head, following):
    if head[POS] != "名詞":
        return CLASSES.get(head[POS]) or ("x" if head.is_symbol or head.is_function else "n")
    if following is None:
        return "n"
    if following[POS] == "動詞" and following[LEMMA] in ("する", "為る", "できる", "出来る"):
        return "v"
    return "j" if following[POS] == "助動詞" and "形容動詞語幹" in (head[POS1], head[POS2]) else "n"


cpdef list reduced_forms(tuple chunks):
    return ["".join(reduce_chunk(chunk)) for chunk in chunks]


cpdef int distance_group(Py_ssize_t distance):
    """Group the length of an arc, so that long arcs of similar length are of one kind.

    Parameters
    ----------
    distance : int
        How many chunks the head is from its dependent; 1 for neighbours.

    Returns
    -------
    int
        From 0, for the groups {1}, {2}, {3, 4}, {5 to 7}, {8 to 12} and so on, whose sizes are
        Fibonacci numbers.

    Examples
    --------
    >>> from treekern import ja
    >>> [ja.distance_group(distance) for distance in range(1, 9)]
    [0, 1, 2, 2, 3, 3, 3, 4]
    """
    cdef Py_ssize_t group = 0, last = 1, size = 1, following = 2
    while distance - last > 0 and group < 80:
        group, last, size, following = group + 1, last + size, following, size + following
    return <int>group


cpdef list arc_kinds(tuple chunks, list forms):
    """For each chunk: (its form, its head's, their distance group), or None for a root."""
    cdef Py_ssize_t k, head
    cdef list kinds = []
    for k in range(len(chunks)):
        head = chunks[k][PARENT]
        if head >= len(chunks):
            raise ValueError(f"the head of {chunks[k][0]!r} is not in the sentence")
        kinds.append((forms[k], forms[head], distance_group(abs(head - k))) if head >= 0 else None)
    return kinds


def style_nodes(list sentences not None, dict bits not None, double unseen, bint one_rule):
    """(vocabulary, labels, arities, weights, offsets), all in reverse postorder."""
    cdef dict ids = {}
    cdef list labels = [], arities = [], weights = [], offsets = [0]
    cdef list forms, kinds, dependents, pending, below
    cdef tuple chunks
    cdef Py_ssize_t k, head, reached
    for sentence in reversed(sentences):
        chunks = tuple(sentence.chunks)
        forms = reduced_forms(chunks)
        kinds = arc_kinds(chunks, forms)
        dependents, pending, reached = [[] for _ in chunks], [], 0
        for k in range(len(chunks)):
            head = chunks[k][PARENT]
            (<list>dependents[head] if head >= 0 else pending).append(k)
        while pending:
            head = pending.pop()
            below, reached = dependents[head], reached + 1
            label = ids.setdefault(forms[head], len(ids))
            if one_rule:
                labels.append(label)
                arities.append(len(below))
                weights.append(sum([bits.get(kinds[k], unseen) for k in below]))
            else:
                if below and below[len(below) - 1] > head:  # an arc points left: farthest first
                    below = [pair[1] for pair in sorted([(-abs(head - k), k) for k in below])]
                for k in below:
                    labels.append(label)
                    arities.append(2)
                    weights.append(bits.get(kinds[k], unseen))
                labels.append(label)
                arities.append(0)
                weights.append(0.0)
            pending += below
        if reached < len(chunks):
            raise ValueError(f"the arcs of {sentence!r} form a cycle")
        offsets.append(len(labels))
    return tuple(ids), labels, arities, weights, offsets
