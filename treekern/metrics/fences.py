"""Finds the Markdown code fence in which a model may wrap its answer."""

import re

_OPENING = re.compile(r"(`{3,}|~{3,})[ \t]*[\w+#-]*")


def fenced(text: str) -> str | None:
    """What the first fence holds. As in Markdown, one that is never closed runs to the end."""
    if not (opening := _OPENING.search(text)):
        return None
    closing = re.compile(rf"(?<![`~]){opening[1]}+[ \t\r]*$", re.MULTILINE)
    end = closing.search(text, opening.end())
    return text[opening.end() : end.start() if end else None]
