"""Tells parses by IPAdic from those by other dictionaries, whose words and tags do not compare."""

from __future__ import annotations

from collections.abc import Iterable

from ..backend import Sentence
from .parser import parse

_SUBDIVISIONS = {
    "名詞": "一般 固有名詞 代名詞 副詞可能 サ変接続 形容動詞語幹 ナイ形容詞語幹 数 非自立 特殊 接尾"
    " 接続詞的 動詞非自立的 引用文字列",
    "助詞": "格助詞 係助詞 副助詞 接続助詞 終助詞 並立助詞 連体化 副詞化 特殊"
    " 副助詞／並立助詞／終助詞",
    "記号": "一般 句点 読点 空白 括弧開 括弧閉 アルファベット",
    "接頭詞": "名詞接続 数接続 動詞接続 形容詞接続",
    "副詞": "一般 助詞類接続",
    "その他": "間投",
    **dict.fromkeys(("動詞", "形容詞"), "自立 非自立 接尾"),
    **dict.fromkeys(("助動詞", "連体詞", "接続詞", "感動詞", "フィラー"), "*"),
}
_IPADIC = frozenset((pos, sub) for pos, subs in _SUBDIVISIONS.items() for sub in subs.split())
_JUMAN = frozenset({("動詞", "*"), ("形容詞", "*"), ("名詞", "サ変名詞")})


def is_ipadic(sentence: Sentence) -> bool:
    return all(word[1:3] in _IPADIC for chunk in sentence.chunks for word in chunk.morphemes)


def dictionary_of(sentences: Iterable[Sentence]) -> str:
    """Judged by the parts of speech."""
    words = (
        word for sentence in sentences for chunk in sentence.chunks for word in chunk.morphemes
    )
    foreign = {word[1:3] for word in words} - _IPADIC
    if any(pos in ("特殊", "判定詞", "指示詞") or (pos, sub) in _JUMAN for pos, sub in foreign):
        return "JUMAN"
    return "UniDic" if foreign else "IPAdic"


def parse_by_ipadic(items: Iterable[Sentence | str]) -> list[Sentence]:
    """As ``parse``, but a sentence that another dictionary has cut is parsed afresh."""
    return parse(
        item.text if isinstance(item, Sentence) and not is_ipadic(item) else item for item in items
    )
