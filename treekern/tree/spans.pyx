"""Numbers the distinct words of a text. Making a string of each would cost more than the scan."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport uint64_t

# Python's hashes differ in each process, so no file can be made to fill one slot.
cdef uint64_t seed = <uint64_t><Py_ssize_t>hash("treekern")


@cython.final
cdef class SpanTable:
    def __cinit__(self):
        self.strings = []
        self.slots.assign(64, Slot(0, -1))

    cdef int32_t number(self, str text, Py_ssize_t start, Py_ssize_t end) except -1:
        """The index of text[start:end] in ``strings``, to which a new one is appended."""
        cdef uint32_t code = hash_of(text, start, end)
        cdef size_t mask = self.slots.size() - 1, slot = code & mask
        cdef int32_t number
        while (number := self.slots[slot].number) >= 0:
            if self.slots[slot].hash == code:
                if spells(<str>self.strings[number], text, start, end):
                    return number
            slot = (slot + 1) & mask
        number = <int32_t>len(self.strings)
        self.strings.append(text[start:end])
        self.slots[slot] = Slot(code, number)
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
                slot = known.hash & mask
                while larger[slot].number >= 0:
                    slot = (slot + 1) & mask
                larger[slot] = known
        self.slots.swap(larger)
        return 0


cdef inline uint32_t hash_of(str text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef void* letters = PyUnicode_DATA(text)
    cdef int width = PyUnicode_KIND(text)
    cdef uint64_t code = seed
    cdef Py_ssize_t at
    for at in range(start, end):
        code = (code ^ <uint64_t>PyUnicode_READ(width, letters, at)) * 0x9E3779B97F4A7C15ULL
    return <uint32_t>(((code ^ (code >> 32)) * 0x9E3779B97F4A7C15ULL) >> 32)


cdef inline bint spells(str word, str text, Py_ssize_t start, Py_ssize_t end) noexcept:
    cdef Py_ssize_t k
    if len(word) != end - start:
        return False
    for k in range(end - start):
        if word[k] != text[start + k]:
            return False
    return True
