"""From MeCab's output to words, and from words to chunks: loops too hot for Python."""

from libc.math cimport pow

from ._features cimport Word


cdef extern from "Python.h":
    void PyObject_GC_UnTrack(void* op)

cdef Py_ssize_t MOST_KNOWN = 1 << 17
cdef dict known = {}  # a line of MeCab's output -> its words


def read_words(str output not None, make_words):
    """The words of MeCab's output. ``make_words(line)`` gives those of a line that is new."""
    cdef list words = []
    cdef Py_ssize_t start = 0, end = output.find("\n"), last = len(output) - len("EOS\n")
    while 0 <= end < last:
        line = output[start:end]
        found = known.get(line)
        if found is None:
            if len(known) >= MOST_KNOWN:
                known.clear()
            found = known[line] = make_words(line)
        for word in <tuple?>found:
            words.append(word)
        start = end + 1
        end = output.find("\n", start)
    return words


def add_chunks(
    list chunks not None, kind, str text not None, list words not None, list places,
    list starts not None, list arcs not None, double power, double bias,
):
    """Append one sentence's chunks, as tuples of the class ``kind``.

    ``places`` gives the source of each character of the words, if they do not spell the text.
    """
    cdef Py_ssize_t k, w, parent, first = len(chunks), letters = 0, start = 0, end
    cdef double share
    cdef Word word
    cdef list morphemes
    new = tuple.__new__
    for k in range(len(arcs)):
        morphemes = []
        for w in range(<Py_ssize_t>starts[k], <Py_ssize_t>starts[k + 1]):
            word = words[w]
            letters += word.length
            morphemes.append(word.morpheme)
        end = len(text) if k == len(arcs) - 1 else letters if places is None else places[letters]
        parent, share, head, function = arcs[k]
        members = tuple(morphemes)
        chunk = new(kind, (
            text[start:end],
            first + parent if parent >= 0 else -1,
            1 / (1 + bias * pow(1 / share - 1, power)),  # Platt's scaling, on the odds
            members,
            head,
            function,
        ))
        # These can be in no cycle, and the collector would walk millions of them again and again.
        PyObject_GC_UnTrack(<void*>members)
        PyObject_GC_UnTrack(<void*>chunk)
        chunks.append(chunk)
        start = end
