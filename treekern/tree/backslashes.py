r"""Tells an escaped bracket, as in ``(SYM :\))``, from a word that ends in a backslash.

Treebanks that escape nothing hold ``(SYM \)``. Only the balance of the item tells the two apart.
"""

import re

_TOKEN = re.compile(r"(?:\\[()]|[^ \t-\r\xa0()])+|[()]|\n\s*")


def closing_after_backslash(text: str, start: int, to_line_end: bool) -> set[int] | None:
    r"""Where ``\)`` closes a node in the Penn item at ``start``. None if that is ambiguous."""
    indent = 0
    while indent < start and text[start - indent - 1] in " \t":
        indent += 1
    depth = 0  # with every backslash taken as an escape
    doubtful: list[int] = []
    for token in _TOKEN.finditer(text, start):
        word = token[0]
        if word[0] == "\n":
            next_item_may_start = len(word) - word.rindex("\n") - 1 <= indent
            if to_line_end and (depth <= 0 or (next_item_may_start and depth <= len(doubtful))):
                break
        elif word in ("(", ")"):
            depth += 1 if word == "(" else -1
        elif word.endswith("\\)") and word.count("\\(") < word.count("\\)"):
            doubtful.append(token.end() - 1)
    if not 0 < depth <= len(doubtful):
        return set()
    # An escaped word is nearly always the last of its node, and a lone backslash is a common word.
    not_last = [at for at in doubtful if text[at + 1 : at + 2] != ")"]
    lone = [at for at in doubtful if text[at - 2] in " \t\n("]
    for chosen in (doubtful, not_last, lone):
        if len(chosen) == depth:
            return set(chosen)
    return None
