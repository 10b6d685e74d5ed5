"""The label and the children of each kind of object that ``convert`` takes."""

cimport cython
from libc.math cimport isfinite
from libcpp.vector cimport vector

from ..tree.walk cimport Walk

from collections.abc import Mapping
from operator import attrgetter

from ..tree.trees import Tree, TreeWithOrigin

# These fields of ast nodes get a node of their own, as their place alone would not tell them from
# a neighbouring field: a[1:] from a[:1], say.
cdef frozenset ambiguous_fields = frozenset(
    {"orelse", "finalbody", "returns", "upper", "step", "default_value"}
    | {"posonlyargs", "vararg", "kwonlyargs", "kw_defaults", "kwarg"}
)
cdef frozenset skipped_fields = frozenset({"ctx", "kind", "type_comment"})
cdef frozenset documented_kinds = frozenset(
    {"Module", "ClassDef", "FunctionDef", "AsyncFunctionDef"}
)
cdef frozenset punctuation = frozenset("()[]{},;\"'`")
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

    cdef object origin_of(self, node, holder):
        return holder if type(node) is Extra else node


cdef class NltkWalk(Walk):
    cdef object visit(self, node):
        if isinstance(node, list):
            self.label = node.label()
            return node
        self.label = node
        return None

    cdef object origin_of(self, node, holder):
        return node if isinstance(node, list) else holder


def without_docstring(body):
    if body and type(body[0]).__name__ == "Expr":
        value = body[0].value
        if type(value).__name__ == "Constant" and isinstance(value.value, str):
            return body[1:]
    return body


@cython.final
cdef class AstKind:
    """What to do with each field of one type of node."""

    cdef str name
    cdef object all_fields
    cdef list fields            # those that are converted
    cdef vector[bint] labelled  # per field: whether it gets a node of its own
    cdef bint is_constant, is_documented

    def __cinit__(self, node):
        self.name, self.all_fields = type(node).__name__, node._fields
        self.fields = [field for field in self.all_fields if field not in skipped_fields]
        self.labelled = [field in ambiguous_fields for field in self.fields]
        self.is_constant = self.name in ("Constant", "MatchSingleton")
        self.is_documented = self.name in documented_kinds


@cython.final
cdef class AstWalk(WalkWithExtras):
    cdef bint values, docstrings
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
                if kind.is_documented and not self.docstrings and field == "body":
                    value = without_docstring(value)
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

    cdef object origin_of(self, node, holder):
        return node if self.label in ("{}", "[]") else holder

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


@cython.final
cdef class SyntaxKind:
    """What to do with one type of tree-sitter's nodes. The binding is slow to ask each time."""

    cdef str name
    cdef bint is_named
    cdef bint dropped, dropped_if_extra


@cython.final
@cython.no_gc
@cython.freelist(64)
cdef class Syntax:
    """A node of tree-sitter's, with what has been asked of it so far."""

    cdef object node
    cdef SyntaxKind kind
    cdef Py_ssize_t start, end  # in the root's text, if values are kept


@cython.final
cdef class TreeSitterWalk(WalkWithExtras):
    cdef bint values, comments, has_error
    cdef str anonymous
    cdef bytes source       # the root's text, if values are kept
    cdef Py_ssize_t offset  # where that starts in the file
    cdef dict kinds         # by id
    cdef dict texts         # the leaf of each piece of text so far

    def __cinit__(self):
        self.kinds, self.texts = {}, {}

    cdef object visit_source(self, node):
        cdef Syntax parent = node, child
        cdef list children = []
        cdef Py_ssize_t done = parent.start  # where the text that no child has covered starts
        cdef bint with_text = self.values and parent.kind.is_named
        self.label = parent.kind.name
        if not parent.node.child_count:
            if self.is_missing(parent):
                self.label = f"MISSING {self.label}"
            elif with_text:
                self.add_text(parent.start, parent.end, children)
            return children or None
        for below in parent.node.children:
            child = self.look_at(below)
            if with_text:
                self.add_gap(done, child.start, children)
                done = child.end
            if self.keeps(child):
                children.append(child)
        if with_text:
            self.add_gap(done, parent.end, children)
        return children or None

    cdef object origin_of(self, node, holder):
        return holder if type(node) is Extra else (<Syntax>node).node

    cdef Syntax look_at(self, node):
        cdef Syntax seen = Syntax.__new__(Syntax)
        seen.node, seen.kind = node, self.kind_of(node)
        if self.values:
            seen.start = <Py_ssize_t>node.start_byte - self.offset
            seen.end = <Py_ssize_t>node.end_byte - self.offset
        return seen

    cdef SyntaxKind kind_of(self, node):
        number = node.kind_id
        cdef SyntaxKind kind = self.kinds.get(number)
        if kind is None:
            kind = self.kinds[number] = SyntaxKind.__new__(SyntaxKind)
            kind.name, kind.is_named = node.type, node.is_named
            kind.dropped = not kind.is_named and (
                self.anonymous == "none"
                or (self.anonymous == "operators" and kind.name in punctuation)
            )
            # Not every extra is a comment: so is a syntax error, or the body of a heredoc.
            kind.dropped_if_extra = kind.name == "line_continuation" or (
                "comment" in kind.name and not self.comments
            )
        return kind

    cdef bint is_missing(self, Syntax seen) except -1:
        return self.has_error and seen.node.is_missing

    cdef bint keeps(self, Syntax seen) except -1:
        if seen.kind.dropped:
            return self.is_missing(seen)
        return not (seen.kind.dropped_if_extra and seen.node.is_extra)

    cdef int add_gap(self, Py_ssize_t start, Py_ssize_t end, list children) except -1:
        """Text between children may have no node, as in a string that holds an escape."""
        cdef Py_ssize_t at
        cdef const char* text = self.source
        for at in range(max(start, 0), min(end, len(self.source))):
            if text[at] not in b" \t\r\n\f\\":
                return self.add_text(start, end, children)
        return 0

    cdef int add_text(self, Py_ssize_t start, Py_ssize_t end, list children) except -1:
        if start < end:
            text = self.source[start:end]
            leaf = self.texts.get(text)
            if leaf is None:
                leaf = self.texts[text] = extra(repr(text.decode("utf-8", "surrogateescape")), None)
            children.append(leaf)
        return 0


cdef object convert(Walk walk, root, bint origins):
    return walk.convert(TreeWithOrigin if origins else Tree, root, origins)


def walk_nltk(root, bint origins):
    return convert(NltkWalk.__new__(NltkWalk), root, origins)


def walk_ast(root, bint values, bint docstrings, bint origins):
    cdef AstWalk walk = AstWalk.__new__(AstWalk)
    walk.values, walk.docstrings = values, docstrings
    return convert(walk, root, origins)


def walk_xml(root, bint text, bint attributes, bint origins):
    cdef XmlWalk walk = XmlWalk.__new__(XmlWalk)
    walk.text, walk.attributes = text, attributes
    return convert(walk, root, origins)


def walk_json(root, bint origins):
    return convert(JsonWalk.__new__(JsonWalk), root, origins)


def walk_tree_sitter(root, bint values, str anonymous, bint comments, bint origins):
    cdef TreeSitterWalk walk = TreeSitterWalk.__new__(TreeSitterWalk)
    walk.values, walk.anonymous, walk.comments = values, anonymous, comments
    if values:
        walk.source, walk.offset = root.text, root.start_byte
        if walk.source is None:
            raise ValueError("an edited tree has no text; parse it again, or pass values=False")
    walk.has_error = root.has_error
    return convert(walk, walk.look_at(root), origins)
