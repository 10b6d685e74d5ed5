"""From each node's head, or -1 for a root, to postorder. Siblings keep the order of their nodes."""

from ..tree.builder cimport MOST_NODES


class HeadError(ValueError):
    """args are (cause, index of the node at fault)."""

    def __str__(self):
        return f"the parent of node {self.args[1]} {self.args[0]}"


cdef class Arrangement:
    """The order of one forest's nodes. Use it again for the next, and it allocates nothing."""

    cdef int arrange(self, const vector[int32_t]& heads) except -1:
        cdef int32_t n = <int32_t>heads.size(), node, child, cursor, k
        for node in range(n):
            if not -1 <= heads[node] < n:
                raise HeadError("is not in the sentence", node)
        self.first.assign(n + 1, -1)
        self.sibling.resize(n)
        for node in range(n - 1, -1, -1):
            self.sibling[node] = self.first[heads[node] + 1]
            self.first[heads[node] + 1] = node

        self.by_depth.clear()
        k = -1
        while k < <int32_t>self.by_depth.size():  # grows as it goes
            child = self.first[0 if k < 0 else self.by_depth[k] + 1]
            while child >= 0:
                self.by_depth.push_back(child)
                child = self.sibling[child]
            k += 1
        if k < n:
            raise HeadError("leads round a cycle, and never to a root", on_cycle(self, heads))

        self.sizes.assign(n, 1)
        for k in range(n - 1, -1, -1):
            node = self.by_depth[k]
            if heads[node] >= 0:
                self.sizes[heads[node]] += self.sizes[node]

        # Siblings are neighbours in by_depth, and fill their parent's span from its left.
        self.places.resize(n)
        cursor = 0
        for node in self.by_depth:
            if heads[node] >= 0 and self.first[heads[node] + 1] == node:
                cursor = self.places[heads[node]] - self.sizes[heads[node]] + 1
            cursor += self.sizes[node]
            self.places[node] = cursor - 1
        return 0

    cdef int add_to(self, Builder builder, const vector[int32_t]& labels) except -1:
        """Append the arranged forest as one item. ``labels`` are the builder's ids, by node."""
        cdef size_t node, start = builder.labels.size()
        if labels.size() > MOST_NODES:
            raise ValueError(f"this tree is over the limit of {MOST_NODES:,} nodes")
        builder.labels.resize(start + labels.size())
        builder.sizes.resize(start + labels.size())
        for node in range(labels.size()):
            builder.labels[start + self.places[node]] = labels[node]
            builder.sizes[start + self.places[node]] = self.sizes[node]
        return builder.end_item()


cdef int32_t on_cycle(Arrangement arrangement, const vector[int32_t]& heads) except -1:
    cdef vector[char] reached
    cdef int32_t node
    reached.resize(heads.size())
    for node in arrangement.by_depth:
        reached[node] = True
    node = 0
    while reached[node]:
        node += 1
    for _ in range(heads.size()):  # this node may only hang from the cycle
        node = heads[node]
    return node


cdef Arrangement arranged(heads):
    cdef vector[int32_t] narrow
    cdef Arrangement arrangement = Arrangement()
    n = len(heads)
    for head in heads:
        narrow.push_back(head if -1 <= head < n else -2)  # any bad head, however large
    arrangement.arrange(narrow)
    return arrangement


def by_depth(heads):
    """The nodes, level by level from the roots."""
    return arranged(heads).by_depth


def postorder(heads):
    """The nodes in postorder, and in that order the sizes of their subtrees."""
    cdef Arrangement arrangement = arranged(heads)
    cdef vector[int32_t] nodes, sizes
    cdef size_t node
    nodes.resize(arrangement.places.size())
    sizes.resize(arrangement.places.size())
    for node in range(nodes.size()):
        nodes[arrangement.places[node]] = <int32_t>node
        sizes[arrangement.places[node]] = arrangement.sizes[node]
    return nodes, sizes
