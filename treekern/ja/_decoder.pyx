"""The parser's inner loops: where chunks start, and which chunk each depends on."""

cimport cython
from libc.math cimport INFINITY, exp
from libc.stdint cimport int8_t, int16_t, int32_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from ._features cimport (
    ARC_LENGTH, BOUNDARY_LENGTH, REACH, WIDTH, Described, Word,
    arc_atoms, boundary_atoms, describe, feature, mix,
)

import numpy as np


cdef enum:
    HIDDEN = 64
    MOST_TEMPLATES = 128

HIDDEN_UNITS = HIDDEN

cdef double SURE = 3.5  # a lead in the network's log odds that the linear model seldom overturns


cdef struct Candidate:
    Py_ssize_t head
    double score


cdef class Hasher:
    """Maps each template's atoms to one of 2^bits features."""

    cdef const int32_t[:, ::1] templates
    cdef int bits

    def __init__(self, templates, Py_ssize_t n_features):
        self.templates, self.bits = templates, int(n_features).bit_length() - 1
        if self.templates.shape[1] != WIDTH or len(templates) > MOST_TEMPLATES or self.bits < 1:
            raise ValueError("the parser's model is damaged")

    cdef int list_features(self, const uint64_t* atoms, vector[int32_t]& features) except -1:
        cdef Py_ssize_t t
        for t in range(self.templates.shape[0]):
            features.push_back(<int32_t>feature(atoms, &self.templates[t, 0], t, self.bits))
        return 0

    cdef object as_rows(self, vector[int32_t]& features):
        if features.empty():
            return np.empty((0, self.templates.shape[0]), np.int32)
        cdef int32_t[::1] view = <int32_t[:features.size()]>features.data()
        return np.array(view).reshape(-1, self.templates.shape[0])


@cython.final
cdef class Scorer(Hasher):
    """A linear model with 8-bit weights."""

    cdef const int8_t[::1] weights
    cdef double scale

    def __init__(self, templates, weights, scale):
        super().__init__(templates, len(weights))
        self.weights, self.scale = weights, scale

    cdef inline double score(self, const uint64_t* atoms) noexcept:
        # Hashing first leaves a tight loop of loads, whose cache misses overlap.
        cdef uint32_t[MOST_TEMPLATES] features
        cdef Py_ssize_t t, n = self.templates.shape[0]
        cdef int total = 0
        for t in range(n):
            features[t] = <uint32_t>feature(atoms, &self.templates[t, 0], t, self.bits)
        for t in range(n):
            total += self.weights[features[t]]
        return total * self.scale


@cython.final
cdef class Network(Hasher):
    """One hidden layer: the features' 8-bit vectors are summed, and cut off at 0.

    Odd units count for an arc and even ones against. It finds conjunctions that no template names.
    """

    cdef const int8_t[:, ::1] vectors
    cdef double scale

    def __init__(self, templates, vectors, scale):
        super().__init__(templates, len(vectors))
        self.vectors, self.scale = vectors, scale
        if self.vectors.shape[1] != HIDDEN:
            raise ValueError("the parser's model is damaged")

    cdef inline double output(self, const uint64_t* atoms) noexcept:
        cdef int16_t[HIDDEN] hidden
        cdef int8_t[HIDDEN] row  # a local copy, which the compiler can add as a vector
        cdef Py_ssize_t t, k
        cdef int total = 0
        for k in range(HIDDEN):
            hidden[k] = 0
        for t in range(self.templates.shape[0]):
            k = feature(atoms, &self.templates[t, 0], t, self.bits)
            memcpy(row, &self.vectors[k, 0], HIDDEN)
            for k in range(HIDDEN):
                hidden[k] += row[k]
        for k in range(0, HIDDEN, 2):
            total += max(hidden[k + 1], 0) - max(hidden[k], 0)
        return total * self.scale


def find_chunks(Scorer model not None, list words not None, int treebank):
    """The first word of each chunk; then the number of words."""
    cdef uint64_t[BOUNDARY_LENGTH] atoms
    atoms[0], atoms[1] = 0, mix(treebank)
    cdef list starts = [0]
    cdef Py_ssize_t at
    cdef int depth = 0
    for at in range(1, len(words)):
        depth += (<Word>words[at - 1]).opens
        boundary_atoms(words, at, depth, atoms)
        if model.score(atoms) > 0:
            starts.append(at)
    starts.append(len(words))
    return starts


def find_arcs(
    Scorer model not None, Network network not None, list words not None, list starts not None,
    int treebank,
):
    """For each chunk: (parent, its share of the softmax, head word, function word).

    Arcs point right and never cross. So from the right, a chunk's candidates are the next chunk
    and that chunk's ancestors.
    """
    cdef vector[Described] described
    describe(words, starts, described)
    cdef const Described* chunks = described.data() + 1
    cdef Py_ssize_t i, j, n = len(starts) - 1
    cdef vector[Py_ssize_t] parents = vector[Py_ssize_t](n, -1)
    cdef uint64_t[ARC_LENGTH] atoms
    atoms[0], atoms[1] = 0, mix(treebank)
    cdef vector[Candidate] candidates
    cdef Candidate candidate
    cdef int doubtful
    cdef double odds, best, total, most, ruled_out, share, score = 0
    cdef list arcs = [(-1, 1.0, chunks[n - 1].head, chunks[n - 1].function)] * n
    for i in range(n - 2, -1, -1):
        candidates.clear()
        j, best = i + 1, -INFINITY
        while j >= 0:
            if i < n - 2:  # else there is no choice
                arc_atoms(chunks, n, i, j, atoms)
                score = network.output(atoms)
            candidates.push_back(Candidate(j, score))
            best = max(best, score)
            j = parents[j] if parents[j] <= i + REACH else n - 1
        # The linear model is the slower, and is asked only about what the network leaves in doubt.
        doubtful = 0
        for candidate in candidates:
            doubtful += candidate.score > best - SURE
        total = most = ruled_out = 0
        for candidate in candidates:
            score = candidate.score - best
            if score <= -SURE:
                ruled_out += exp(score)
                continue
            if doubtful > 1:
                arc_atoms(chunks, n, i, candidate.head, atoms)
                score = (score + model.score(atoms)) / 2
            odds = exp(score)
            total += odds
            if odds > most:
                most, parents[i] = odds, candidate.head
        share = most / total / (1 + ruled_out)
        arcs[i] = parents[i], share, chunks[i].head, chunks[i].function
    return arcs


def boundary_features(Hasher model not None, list words not None, int treebank):
    """For training: a row of features for each word but the first."""
    cdef uint64_t[BOUNDARY_LENGTH] atoms
    atoms[0], atoms[1] = 0, mix(treebank)
    cdef vector[int32_t] features
    cdef Py_ssize_t at
    cdef int depth = 0
    for at in range(1, len(words)):
        depth += (<Word>words[at - 1]).opens
        boundary_atoms(words, at, depth, atoms)
        model.list_features(atoms, features)
    return model.as_rows(features)


def arc_features(Hasher model not None, list words not None, list starts not None, int treebank):
    """For training: a row of features for each pair of chunks i < j, ordered by i and then j."""
    cdef vector[Described] described
    describe(words, starts, described)
    cdef uint64_t[ARC_LENGTH] atoms
    atoms[0], atoms[1] = 0, mix(treebank)
    cdef vector[int32_t] features
    cdef Py_ssize_t i, j, n = len(starts) - 1
    for i in range(n):
        for j in range(i + 1, n):
            arc_atoms(described.data() + 1, n, i, j, atoms)
            model.list_features(atoms, features)
    return model.as_rows(features)
