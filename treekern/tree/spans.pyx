"""Numbers the distinct words of a text. Making a string of each would cost more than the scan."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ

# Python's hashes differ in each process, so no file can be made to fill one slot.
cdef uint64_t seed = <uint64_t><Py_ssize_t>hash("treekern")
cdef uint64_t HASHED = 1ULL << 63


@cython.final
cdef class SpanTable:
    def __cinit__(self):
        self.strings = []
        self.slots.assign(64, Slot(0, -1))

    cdef int32_t number(self, str text, Py_ssize_t start, Py_ssize_t end) except -1:
        """The index of text[start:end] in ``strings``, to which a new one is appended."""
        cdef uint64_t key = key_of(text, start, end)
        cdef size_t mask = self.slots.size() - 1, slot = mixed(key) & mask
        cdef int32_t number
        while (number := self.slots[slot].number) >= 0:
            if self.slots[slot].key == key:
                if key < HASHED or spells(<str>self.strings[number], text, start, end):
                    return number
            slot = (slot + 1) & mask
        number = <int32_t>len(self.strings)
        self.strings.append(text[start:end])
        self.slots[slot] = Slot(key, number)
        if 2 * <size_t>number > mask:
            self.grow()
        return number

    cdef int grow(self) except -1:
        cdef vector[Slot] larger
        cdef Slot known
        larger.assign(4 * self.slots.size(), Slot(0, -1))
        cdef size_t slot, mask = larger.size() - 1
        for known in self.slots:
            if known.number >= 0:
                slot = mixed(known.key) & mask
                while larger[slot].number >= 0:
                    slot = (slot + 1) & mask
                larger[slot] = known
        self.slots.swap(larger)
        return 0


cdef inline uint64_t key_of(str text, Py_ssize_t start, Py_ssize_t end) noexcept:
    """Up to seven Latin-1 letters are their own key. Other words have a hash, marked ``HASHED``."""
    cdef void* letters = PyUnicode_DATA(text)
    cdef int width = PyUnicode_KIND(text)
    cdef uint64_t letter, all_bits = 0, key = 1  # this 1 ends up above the letters, as their count
    cdef Py_ssize_t at
    if end - start < 8:
        for at in range(start, end):
            letter = PyUnicode_READ(width, letters, at)
            key, all_bits = key << 8 | letter, all_bits | letter
        if all_bits < 256:
            return key
    key = seed
    for at in range(start, end):
        key = (key ^ <uint64_t>PyUnicode_READ(width, letters, at)) * 0x9E3779B97F4A7C15ULL
    return key | HASHED


cdef inline size_t mixed(uint64_t key) noexcept:
    key = (key ^ seed) * 0x9E3779B97F4A7C15ULL
    return ((key ^ (key >> 32)) * 0x9E3779B97F4A7C15ULL) >> 32


cdef inline bint spells(str word, str text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef Py_ssize_t k
    if len(word) != end - start:
        return False
    for k in range(end - start):
        if word[k] != text[start + k]:
            return False
    return True
