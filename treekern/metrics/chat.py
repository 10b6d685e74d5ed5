"""Finds a model's answer within its reasoning, prose and code fences, in linear time."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_FENCE = re.compile(r"(`{3,}|~{3,})[ \t]*([\w+#-]*)")
_THINKING = re.compile(r"\s*<think>")
_JSON_START = re.compile(r"""\{|\[\s*(?:[\[{"'\d-]|true\b|false\b|null\b)""")
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?|([\[{])|([\]}])', re.DOTALL)


class Fence(NamedTuple):
    start: int  # of its opening mark
    language: str
    content: str
    closed: bool


def fences(text: str) -> Iterator[Fence]:
    """As in Markdown, one that is never closed runs to the end."""
    at = 0
    while opening := _FENCE.search(text, at):
        closing = re.compile(rf"(?<![`~]){opening[1]}+[ \t\r]*$", re.MULTILINE)
        found = closing.search(text, opening.end())
        end, at = found.span() if found else (len(text), len(text))
        yield Fence(opening.start(), opening[2].lower(), text[opening.end() : end], bool(found))


def after_reasoning(text: str) -> str:
    """Without a leading ``<think>`` block. Some models get its opening tag in their prompt."""
    if _THINKING.match(text):
        return text.partition("</think>")[2]
    _, closing, answer = text.partition("\n</think>")
    return answer if closing else text


def json_within(text: str) -> str:
    """The longest part in brackets, from the fences if any starts with a bracket.

    A broken part competes too, so that no piece of it passes for the answer.
    """
    text = after_reasoning(text)
    contents = [fence.content for fence in fences(text)]
    sources = [content for content in contents if _JSON_START.match(content.lstrip())] or [text]
    parts = (source[start:end] for source in sources for start, end in _bracketed(source))
    return max(parts, key=len, default=contents[0] if contents else text)


def _bracketed(text: str) -> list[tuple[int, int]]:
    spans: list[tuple[int, int]] = []
    end = 0
    while opening := _JSON_START.search(text, end):
        start, between = opening.start(), text[end : opening.start()].strip()
        # After a comma or a key, it belongs to a larger value whose brackets do not match.
        if between == "," or (between.startswith((",", '"')) and between.endswith('":')):
            start = spans.pop()[0] if spans else 0
        end = _end_of_brackets(text, opening.start())
        spans.append((start, end))
    return spans


def _end_of_brackets(text: str, start: int) -> int:
    depth = 0
    for token in _STRING_OR_BRACKET.finditer(text, start):
        depth += bool(token[1]) - bool(token[2])
        if not depth:
            return token.end()
    return len(text)
