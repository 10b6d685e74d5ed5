"""An inverted index: for each label, the items that hold it."""

from libc.stdint cimport int32_t, int64_t

from ..tree.items cimport Items

import numpy as np


def items_by_label(Items items not None):
    """Return (starts, holders): label k is in the items holders[starts[k]:starts[k + 1]]."""
    cdef int64_t[::1] ends = np.zeros(len(items.vocabulary) + 1, np.int64)
    visit(items, &ends[1] if ends.shape[0] > 1 else NULL, NULL)
    starts = np.cumsum(ends)
    cdef int32_t[::1] holders = np.empty(starts[len(starts) - 1] + 1, np.int32)
    ends = starts.copy()
    visit(items, &ends[0], &holders[0])
    return starts, holders.base


cdef int visit(Items items, int64_t* ends, int32_t* holders) except -1:
    """Count each label once an item; and list the item, if there is a list."""
    cdef int64_t[::1] latest = np.full(len(items.vocabulary), -1, np.int64)
    cdef int64_t item, node
    cdef int32_t label
    with nogil:
        for item in range(items.n):
            for node in range(items.offsets[item], items.offsets[item + 1]):
                label = items.labels[node]
                if latest[label] != item:
                    if holders:
                        holders[ends[label]] = <int32_t>item
                    latest[label], ends[label] = item, ends[label] + 1
    return 0
