"""Finds the lines of a text that hold something, without making a string of each."""

from cpython.unicode cimport PyUnicode_FindChar


def filled_lines(str content not None, Py_ssize_t most):
    """Their numbers from 0, and the number of all lines. None if more than ``most`` are filled.

    A parser of Japanese answers a blank line with an empty record, so an "EOS" that comes first,
    or straight after another, counts as blank.
    """
    cdef Py_ssize_t start, end, at = 0, line = 0, length = len(content)
    cdef bint ends_record, after_record = True
    cdef list filled = []
    while at < length:
        start, end = at, PyUnicode_FindChar(content, "\n", at, length, 1)
        end = length if end < 0 else end
        at = end + 1
        while start < end and content[start].isspace():
            start += 1
        while start < end and content[end - 1].isspace():
            end -= 1
        ends_record = end - start == 3 and content[start:end] == "EOS"
        if start < end and not (ends_record and after_record):
            if len(filled) == most:
                return None
            filled.append(line)
        line, after_record = line + 1, ends_record
    return filled, line
