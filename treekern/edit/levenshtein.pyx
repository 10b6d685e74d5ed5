"""The Levenshtein distances from one text to many patterns at once (Myers 1999).

A column of the DP is kept as two bit vectors: where it rises by one, and where it falls. Short
patterns share a word (Hyyro, Fredriksson and Navarro 2005), with a clear bit after each to stop the
carry. A longer pattern has words of its own, and each hands its carry to the next.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

cdef uint64_t ONE = 1, ALL = ~(<uint64_t>0)


cdef struct Carry:
    uint64_t up, down  # the bits at which the row above rises, or falls, into this column


@cython.final
cdef class Levenshtein:
    """Set ``patterns``, call ``prepare``, and then ask for the ``distances`` of any texts."""

    cdef int prepare(self, int32_t n_tokens) except -1 nogil:
        cdef size_t k, word
        cdef int64_t place, bit
        cdef int32_t token
        for token in self.alphabet:
            self.rows[token] = 0
        self.alphabet.clear()
        self.rows.resize(n_tokens)
        self.starts.resize(self.patterns.size())
        self.place_patterns()
        self.firsts.assign(self.n_words, 0)
        self.used.assign(self.n_words, 0)
        self.matches.assign(self.n_words, 0)
        self.ups.resize(self.n_words)
        self.downs.resize(self.n_words)
        for k in range(self.patterns.size()):
            for place in range(self.patterns[k].n):
                token, bit = self.patterns[k].tokens[place], self.starts[k] + place
                if not self.rows[token]:
                    self.alphabet.push_back(token)
                    self.rows[token] = self.alphabet.size()
                    self.matches.resize(self.matches.size() + self.n_words)
                word, bit = bit >> 6, bit & 63
                self.matches[self.rows[token] * self.n_words + word] |= ONE << bit
                self.used[word] |= ONE << bit
                self.firsts[word] |= <uint64_t>(place == 0) << bit
        return 0

    cdef void place_patterns(self) noexcept nogil:
        cdef size_t k
        cdef int64_t n, bit = 0
        for k in range(self.patterns.size()):
            n = self.patterns[k].n
            if 0 < n < 64:
                if (bit & 63) + n >= 64:
                    bit = 64 * words_for(bit)
                self.starts[k], bit = bit, bit + n + 1
        self.n_words = self.n_packed = words_for(bit)
        for k in range(self.patterns.size()):
            if self.patterns[k].n >= 64:
                self.starts[k] = 64 * self.n_words
                self.n_words += words_for(self.patterns[k].n)

    cdef void distances(self, String text, double* found) noexcept nogil:
        """``found`` gets one for each pattern."""
        cdef size_t k, word, n_packed = self.n_packed, n_words = self.n_words
        cdef uint64_t* ups = self.ups.data()
        cdef uint64_t* downs = self.downs.data()
        cdef const uint64_t* used = self.used.data()
        cdef const uint64_t* firsts = self.firsts.data()
        cdef const uint64_t* matches
        cdef uint64_t mask
        cdef int64_t place, left, distance
        cdef Carry carry = Carry(0, 0)
        for word in range(n_words):
            ups[word], downs[word] = used[word], 0
        for place in range(text.n):
            matches = self.matches.data() + self.rows[text.tokens[place]] * n_words
            for word in range(n_packed):  # these are independent, so the compiler uses vectors
                advance(matches[word], used[word], Carry(firsts[word], 0), ups + word, downs + word)
            for word in range(n_packed, n_words):
                if firsts[word]:
                    carry = Carry(1, 0)
                carry = advance(matches[word], used[word], carry, ups + word, downs + word)

        # The last column starts at the text's length, and ends at the distance.
        for k in range(self.patterns.size()):
            distance, left, word = text.n, self.patterns[k].n, self.starts[k] >> 6
            while left > 0:
                mask = ALL >> (64 - min(left, <int64_t>64)) << (self.starts[k] & 63)
                distance += surplus(ups[word] & mask, downs[word] & mask)
                left, word = left - 64, word + 1
            found[k] = distance


cdef inline Carry advance(
    uint64_t matches, uint64_t used, Carry carry, uint64_t* ups, uint64_t* downs
) noexcept nogil:
    """Move one word to the next column. Returns the carry out of its top bit."""
    cdef uint64_t up = ups[0], down = downs[0], free = matches | carry.down
    cdef uint64_t same_diagonal = (((free & up) + up) ^ up) | free | down
    cdef uint64_t row_up = down | ~(same_diagonal | up), row_down = same_diagonal & up
    cdef uint64_t above_up = row_up << 1 | carry.up, above_down = row_down << 1 | carry.down
    ups[0] = (above_down | ~(same_diagonal | above_up)) & used
    downs[0] = above_up & same_diagonal
    return Carry(row_up >> 63, row_down >> 63)


cdef inline int64_t words_for(int64_t bits) noexcept nogil:
    return (bits + 63) >> 6


cdef inline int64_t surplus(uint64_t more, uint64_t less) noexcept nogil:
    """How many more bits the first has set. The oldest x86-64 CPUs cannot count bits."""
    cdef uint64_t counts = count_by_nibble(more) + count_by_nibble(~less)
    counts = (counts & 0x0F0F0F0F0F0F0F0FULL) + (counts >> 4 & 0x0F0F0F0F0F0F0F0FULL)
    return <int64_t>(counts * 0x0101010101010101ULL >> 56) - 64


cdef inline uint64_t count_by_nibble(uint64_t bits) noexcept nogil:
    bits -= bits >> 1 & 0x5555555555555555ULL
    return (bits & 0x3333333333333333ULL) + (bits >> 2 & 0x3333333333333333ULL)
