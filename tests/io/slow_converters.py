"""The converters in plain, recursive Python: the oracles of the compiled ones."""

from collections.abc import Mapping
from json import dumps

from treekern import Forest, Tree

# These fields of ast nodes get a node of their own, as their place alone would not tell them from
# a neighbouring field: a[1:] from a[:1], say.
_AMBIGUOUS_FIELDS = frozenset(
    {"orelse", "finalbody", "returns", "upper", "step", "default_value"}
    | {"posonlyargs", "vararg", "kwonlyargs", "kw_defaults", "kwarg"}
)


def from_object(node, label, children):
    return Tree(label(node), [from_object(child, label, children) for child in children(node)])


def from_nltk(node):
    if not isinstance(node, list):
        return Tree(node)
    return Tree(node.label(), [from_nltk(child) for child in node])


def from_parents(parents, labels):
    def below(parent):
        return [Tree(labels[k], below(k)) for k in range(len(parents)) if parents[k] == parent]

    return Forest(below(-1))


def from_ast(node, values=True):
    if isinstance(node, list):
        return Forest([from_ast(part, values) for part in node])

    def children(item):
        if isinstance(item, _Member):
            yield from item.value
        for name in getattr(item, "_fields", ()):
            value = getattr(item, name, None)
            if name == "value" and type(item).__name__ in ("Constant", "MatchSingleton"):
                yield from [_Member(repr(value), ())] * values
            elif value is not None and name not in ("ctx", "kind", "type_comment"):
                parts = [
                    part if hasattr(part, "_fields") else _Member(repr(part), ())
                    for part in (value if isinstance(value, list) else [value])
                    if values or part is None or hasattr(part, "_fields")
                ]
                yield from [_Member(name, parts)] if parts and name in _AMBIGUOUS_FIELDS else parts

    return from_object(
        node, lambda n: n.key if isinstance(n, _Member) else type(n).__name__, children
    )


def from_xml(element, text=True, attributes=True):

    def children(node):
        if isinstance(node, Tree):
            yield from node.children
            return
        for name, value in sorted(node.attrib.items()) if attributes else ():
            yield Tree(f"@{name}", [Tree(f'"{value}"')])
        words = node.text or ""
        below = node.iterchildren() if hasattr(node, "iterchildren") else node  # objectify's differ
        for child in [*below, None]:
            if child is None or isinstance(child.tag, str):
                if text and words.strip():
                    yield Tree(f'"{words.strip()}"')
                if child is None:
                    return
                yield child
                words = ""
            words += child.tail or ""

    root = element.getroot() if hasattr(element, "getroot") else element
    return from_object(root, lambda n: n.label if isinstance(n, Tree) else n.tag, children)


def from_json(value):
    def label(node):
        if isinstance(node, _Member):
            return node.key
        if isinstance(node, Mapping | list | tuple):
            return "{}" if isinstance(node, Mapping) else "[]"
        return dumps(node, ensure_ascii=False)

    def children(node):
        if isinstance(node, Mapping):
            members = (_Member(f"{label(key)}:", item) for key, item in node.items())
            return sorted(members, key=label)
        if isinstance(node, _Member):
            return [node.value]
        return node if isinstance(node, list | tuple) else ()

    return from_object(value, label, children)


class _Member:
    """A node that the source has no object for."""

    def __init__(self, key, value):
        self.key, self.value = key, value
