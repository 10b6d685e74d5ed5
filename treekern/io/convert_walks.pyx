"""The label and the children of each kind of object that ``convert`` takes."""

cimport cython
from libc.math cimport isfinite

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


cdef class AstWalk(WalkWithExtras):
    cdef bint values

    cdef object visit_source(self, node):
        cdef list children = [], parts
        kind = type(node).__name__
        for name in node._fields:
            if name in skipped_fields:
                continue
            value = getattr(node, name, None)
            if name == "value" and kind in ("Constant", "MatchSingleton"):
                if self.values:
                    children.append(extra(repr(value), None))
            elif name in ambiguous_fields:
                parts = []
                self.add_field(value, parts)
                if parts:
                    children.append(extra(name, parts))
            else:
                self.add_field(value, children)
        self.label = kind
        return children or None

    cdef int add_field(self, value, list children) except -1:
        if value is None:
            return 0
        for part in value if isinstance(value, list) else (value,):
            if type(part) is not str and hasattr(part, "_fields"):
                children.append(part)
            elif self.values or part is None:  # None holds a place, as for ** among a dict's keys
                children.append(extra(repr(part), None))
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
