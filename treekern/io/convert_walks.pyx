"""The label and the children of each kind of object that ``convert`` takes."""

cimport cython
from libc.math cimport isfinite
from libcpp.vector cimport vector

from ..tree.walk cimport Walk

from collections.abc import Mapping
from operator import attrgetter

from ..tree import Tree

# These fields of ast nodes get a node of their own, as their place alone would not tell them from
# a neighbouring field: a[1:] from a[:1], say.
cdef frozenset ambiguous_fields = frozenset(
    {"orelse", "finalbody", "returns", "upper", "step", "default_value"}
    | {"posonlyargs", "vararg", "kwonlyargs", "kw_defaults", "kwarg"}
)
cdef frozenset skipped_fields = frozenset({"ctx", "kind", "type_comment"})
cdef object by_label = attrgetter("label")


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Extra:
    """A node that the source has no object for."""

    cdef readonly str label
    cdef object children


cdef inline Extra extra(str label, children):
    cdef Extra node = Extra.__new__(Extra)
    node.label, node.children = label, children
    return node


cdef class WalkWithExtras(Walk):
    cdef object visit(self, node):
        if type(node) is not Extra:
            return self.visit_source(node)
        self.label = (<Extra>node).label
        return (<Extra>node).children

    cdef object visit_source(self, node):
        raise NotImplementedError


cdef class NltkWalk(Walk):
    cdef object visit(self, node):
        if isinstance(node, list):
            self.label = node.label()
            return node
        self.label = node
        return None


@cython.final
cdef class AstKind:
    """What to do with each field of one type of node."""

    cdef str name
    cdef object all_fields
    cdef list fields            # those that are converted
    cdef vector[bint] labelled  # per field: whether it gets a node of its own
    cdef bint is_constant

    def __cinit__(self, node):
        self.name, self.all_fields = type(node).__name__, node._fields
        self.fields = [field for field in self.all_fields if field not in skipped_fields]
        self.labelled = [field in ambiguous_fields for field in self.fields]
        self.is_constant = self.name in ("Constant", "MatchSingleton")


@cython.final
cdef class AstWalk(WalkWithExtras):
    cdef bint values
    cdef dict kinds  # by type
    cdef dict names  # the leaf of each identifier so far

    def __cinit__(self):
        self.kinds, self.names = {}, {}

    cdef object visit_source(self, node):
        cdef list children = [], parts
        cdef Py_ssize_t k
        cdef AstKind kind = self.kinds.get(type(node))
        if kind is None or kind.all_fields is not node._fields:
            kind = self.kinds[type(node)] = AstKind(node)
        for k in range(len(kind.fields)):
            field = kind.fields[k]
            value = getattr(node, field, None)
            if kind.is_constant and field == "value":
                if self.values:
                    children.append(extra(repr(value), None))
            elif value is not None:
                parts = [] if kind.labelled[k] else children
                if isinstance(value, list):
                    for part in <list>value:
                        self.add_part(part, parts)
                else:
                    self.add_part(value, parts)
                if kind.labelled[k] and parts:
                    children.append(extra(field, parts))
        self.label = kind.name
        return children or None

    cdef int add_part(self, part, list parts) except -1:
        if type(part) is str:
            if self.values:
                leaf = self.names.get(part)
                if leaf is None:
                    leaf = self.names[part] = extra(repr(part), None)
                parts.append(leaf)
        elif type(part) in self.kinds or hasattr(part, "_fields"):
            parts.append(part)
        elif self.values or part is None:  # None holds a place, as for ** among a dict's keys
            parts.append(extra(repr(part), None))
        return 0


cdef class XmlWalk(WalkWithExtras):
    cdef bint text, attributes

    cdef object visit_source(self, node):
        cdef list children = []
        if self.attributes:
            for name, value in sorted(node.attrib.items()):
                children.append(extra(f"@{name}", (extra(f'"{value}"', None),)))
        words = node.text or ""
        # Iterating over an element of lxml.objectify gives its siblings.
        for child in node.iterchildren() if hasattr(node, "iterchildren") else node:
            if isinstance(child.tag, str):  # no comment or processing instruction
                self.add_text(words, children)
                children.append(child)
                words = ""
            words += child.tail or ""
        self.add_text(words, children)
        self.label = node.tag
        return children or None

    cdef int add_text(self, words, list children) except -1:
        if self.text and (stripped := words.strip()):
            children.append(extra(f'"{stripped}"', None))
        return 0


cdef class JsonWalk(WalkWithExtras):
    cdef object dumps, quote
    cdef dict key_labels  # for the keys that are strings, which most objects repeat

    def __cinit__(self):
        import json

        self.dumps, self.quote, self.key_labels = json.dumps, json.encoder.encode_basestring, {}

    cdef object visit_source(self, node):
        cdef list members
        self.label = label = self.label_of(node)
        if label == "{}":
            members = [extra(self.key_label(key), (value,)) for key, value in node.items()]
            members.sort(key=by_label)
            return members
        return node if label == "[]" else None

    cdef str label_of(self, value):
        if type(value) is str:
            return self.quote(value)
        if type(value) is int or (type(value) is float and isfinite(value)):
            return repr(value)
        if value is None or type(value) is bool:
            return "null" if value is None else "true" if value else "false"
        if type(value) is list:
            return "[]"
        if type(value) is dict or isinstance(value, Mapping):
            return "{}"
        return "[]" if isinstance(value, (list, tuple)) else self.dumps(value, ensure_ascii=False)

    cdef str key_label(self, key):
        if type(key) is not str:
            return self.label_of(key) + ":"
        label = self.key_labels.get(key)
        if label is None:
            label = self.key_labels[key] = self.label_of(key) + ":"
        return label


def walk_nltk(root):
    cdef NltkWalk walk = NltkWalk.__new__(NltkWalk)
    return walk.convert(Tree, root)


def walk_ast(root, bint values):
    cdef AstWalk walk = AstWalk.__new__(AstWalk)
    walk.values = values
    return walk.convert(Tree, root)


def walk_xml(root, bint text, bint attributes):
    cdef XmlWalk walk = XmlWalk.__new__(XmlWalk)
    walk.text, walk.attributes = text, attributes
    return walk.convert(Tree, root)


def walk_json(root):
    cdef JsonWalk walk = JsonWalk.__new__(JsonWalk)
    return walk.convert(Tree, root)
