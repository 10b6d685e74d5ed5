"""The plain text of a work from Aozora Bunko."""

from __future__ import annotations

import os
import re
import sys

from .._util.docstrings import fill_docstring
from ..backend import Text
from .notation import compose_accents, expand_repeats

_COLOPHON = re.compile(r"^(?:底本[：:]|底本・初出：|翻訳の底本：|［＃本文終わり］)", re.MULTILINE)
_LEGEND = re.compile(
    r"^-{10,}\s*\n(?:【|［)[^\n]*(?:記号|表記)について.*?^-{10,}[ \t]*$", re.M | re.S
)
_TITLE = re.compile(r"\s*(?:[^\n。]*[^\s。][ \t\u3000]*\n){1,6}[ \t\u3000]*\n")
_NOTE = re.compile(r"(※［|［)＃((?:(?!［＃)[^］\n])*)］")  # the innermost, as notes may quote notes
_RUBY = re.compile(r"《[^》\n]*》|｜")
_READING = re.compile(
    r"[一-鿿々]《[ぁ-ゖ]+》|[ぁ-ゖァ-ヺ]／″?＼"
)  # shows the notation in an excerpt
_HEADING_KIND = "(?:(?:同行|窓)?[大中小]?見出し|キャプション)"
# A heading opens its line. Text may run on after it.
_HEADING = re.compile(
    rf"^.*」は{_HEADING_KIND}］\n?"
    rf"|［＃(?:ここから)?{_HEADING_KIND}］[\s\S]{{0,500}}?{_HEADING_KIND}終わり］\n?",
    re.MULTILINE,
)
_SECTION_NUMBER = re.compile(  # older files do not mark their headings
    r"^[ \u3000]*[（(第]?[〇一二三四五六七八九十百\d]{1,4}[）)章節回]?[ \u3000]*$\n?", re.MULTILINE
)
_LACUNA = re.compile(r"〔[^〔〕\n]{0,12}(?:原稿[^〔〕\n]{0,8}(?:なし|焼失)|字不明|空白)〕")
_JIS = re.compile(r"(?:^|[、準])([12])-(\d\d?)-(\d\d?)(?:、|$)")
_UNICODE = re.compile(r"U\+([0-9A-Fa-f]{4,6})")
_SMALL_KANA = re.compile(r"小書き[平片]仮名(.)")
# A gaiji may be one of the notation's own signs, and must outlast their removal.
_SIGNS, _STAND_INS = "《》｜［］＃※", "".join(map(chr, range(0xFDD0, 0xFDD7)))


@fill_docstring
def read_aozora(path: str | os.PathLike[str], encoding: str | None = None) -> str:
    """Read the plain text of a work from Aozora Bunko, the Japanese digital library.

    The header, colophon, headings, ruby (readings) and notes are dropped. A gaiji (a character
    given by a note) becomes that character if the note has its code, and otherwise 〓. Repeat
    marks and accents are spelled out.

    Parameters
    ----------
    path : str or path
        The text file.
    $file encoding

    Returns
    -------
    str
        The work. Text that is not in Aozora Bunko's notation comes back as it is.

    Raises
    ------
    $file errors

    Examples
    --------
    >>> from pathlib import Path
    >>> from treekern import ja
    >>> _ = Path("work.txt").write_text("猫《ねこ》がいよ／＼来た。", encoding="utf-8")
    >>> ja.read_aozora("work.txt")
    '猫がいよいよ来た。'
    """
    return plain_text(Text.load(path, encoding).content)


def plain_text(text: str) -> str:
    colophon, legend = _COLOPHON.search(text), _LEGEND.search(text, 0, 10_000)
    if not (colophon or legend or "［＃" in text or _READING.search(text)):
        return text.strip("\n")
    title = legend or (_TITLE.match(text) if colophon else None)
    text = text[title.end() if title else 0 : colophon.start() if colophon else None]
    text = _HEADING.sub("", text)
    for _ in range(4):
        text = _NOTE.sub(_replace_note, text) if "［＃" in text else text
    for dropped in (_RUBY, _LACUNA, _SECTION_NUMBER):
        text = dropped.sub("", text)
    text = compose_accents(expand_repeats(text))
    for stand_in, sign in zip(_STAND_INS, _SIGNS, strict=True):
        text = text.replace(stand_in, sign)
    return text.strip("\n")


def _replace_note(match: re.Match[str]) -> str:
    return _gaiji(match[2]).translate(str.maketrans(_SIGNS, _STAND_INS)) if "※" in match[1] else ""


def _gaiji(note: str) -> str:
    if code := _UNICODE.search(note):
        point = int(code[1], 16)
        if point <= sys.maxunicode and not 0xD800 <= point < 0xE000:
            return chr(point)
    if (code := _JIS.search(note)) and all(1 <= int(part) <= 94 for part in code.groups()):
        plane, row, cell = map(int, code.groups())
        encoded = b"\x8f" * (plane - 1) + bytes([0xA0 + row, 0xA0 + cell])
        return encoded.decode("euc_jis_2004", "ignore") or "〓"
    kana = _SMALL_KANA.match(note)
    return kana[1] if kana else "〓"
