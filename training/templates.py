"""The parser's features. Each joins atoms that treekern/ja/_features.pyx names."""


def each(prefix, *rest):
    return [f"{prefix} {atoms}".strip() for group in rest for atoms in group.split(", ")]


_CORE_BOUNDARY = each(
    "",
    "pos1-1 pos1+0, word-1 pos1+0, pos1-1 word+0, word-1 lemma+0, word-1 word+0 word+1",
    "word-2 word-1 lemma+0, pos1-1 form-1 pos1+0, pos1-1 word+0 pos1+1, pos1-2 word-1 lemma+0",
    "word-1 word+0 pos1+1, pos2-1 pos2+0, word-1, lemma+0, pos1-1 form-1 lemma+0",
)
BOUNDARY = [
    *_CORE_BOUNDARY,
    *(f"treebank {template}" for template in _CORE_BOUNDARY),
    *each(
        "",
        "pos2+0, pos2-1, word+0, pos-1 pos+0, pos1+0 form+0, lemma+0 pos-1, word-1 word+0",
        "pos1-2 pos1-1 pos1+0, pos1-1 pos1+0 pos1+1, pos1+0 pos1+1 pos1+2, word-2 word-1 pos1+0",
        "pos1-3 pos1-2 pos1-1 pos1+0, pos1-2 pos1-1 pos1+0 pos1+1, word-2 pos1-1 pos1+0",
        "pos1-1 word+0 word+1, pos1-1 pos1+0 word+1, word+0 word+1 word+2, word-1 pos1+0 word+1",
        "word-3 word-2 word-1 pos+0, pos1-2 word-1 pos1+0, word-1 lemma+0 word+1 pos1+2",
        "script-1 script0+0 pos-1 pos+0, script-1 size-1 script0+0 size+0 pos1-1 pos1+0",
        "char-1 char0+0, char-1 pos1-1 pos1+0, char0+0 pos1-1 pos1+0, char+0 pos1-1 pos1+0",
        "script-2 script-1 script+0 script+1 pos-1 pos+0, depth pos1-1 pos1+0, depth word-1 pos+0",
        "position pos1-1 pos1+0, position word-1 word+0, pos2-2 word-1 pos2+0",
        "word-2 word-1 word+0 word+1",
        "script-2 word-1 script0+0 script+1, pos2-1 word+0, word-1 pos2+0",
    ),
]

ARC = [
    *each(
        "i.func i.punct",
        "distance, j.kind distance, j.pos1, j.pos2, j.lemma, j.func, j.form j.punct, j.ending",
        "j.kind j.func j.punct, j.func j.punct distance, j.particles j.kind, j.kind last distance",
        "j.first, j.firstpos distance, commas j.kind last, topics j.kind last, nesting",
        "predicates j.kind, predicates commas distance, same_func j.kind predicates",
        "same_pos j.kind, j.kind j.func j+1.kind, j.func j+1.kind j+1.func, j.form j+1.lemma",
        "j.kind predicates j.punct j.form, alike distance, alike j.func j.punct, j.char",
        "j.kind i+1.kind i+1.func distance, i-1.func j.kind distance, j.func predicates",
        "same_kind j.kind j.func, kind_ahead j.kind j.func, j.kind j-1.func distance",
        "remaining j.kind j.func, j.tail j.punct, commas_ahead commas j.punct j.kind",
        "last z.kind z.tail, last z.lemma, first last j.kind, first j.func j.punct",
        "nouns predicates j.kind, j.pattern, i+1.lemma distance, j-1.lemma j.kind",
        "j.func j+1.lemma j+1.func, i-1.func j-1.func alike, i.size j.size j.kind",
        "j-1.kind j-1.func j.kind j.func, j.pos2 j+1.pos2 j.func",
    ),
    *each(
        "i.lemma",
        "j.lemma, i.func j.lemma, i.func i.punct distance, i.func j.kind, i.func j.func j.punct",
        "i.func i.punct last, i.func j.pos2, i.func predicates j.kind",
    ),
    *each("i.ending i.punct", "j.kind distance, j.func j.punct, last, predicates commas"),
    *each("i.tail i.punct", "j.kind distance, j.tail j.punct, i.kind last predicates"),
    *each("i.form i.punct", "j.form j.punct, j.kind distance, i.kind j.kind j.form j.punct"),
    *each("i.pos2 i.func", "j.pos2 i.punct, i.punct distance, j.lemma, j.pos1 j.func distance"),
    *each("i.char i.func", "j.char, j.kind distance, j.pos2 i.punct"),
    *each("i.pos1 i.punct", "j.pos1 i.func distance, j.pos1 j.punct distance, alike same_pos"),
    *each(
        "",
        "distance, j.kind j.func j.punct last, j.lemma distance, j.lemma j.func j.punct",
        "j.kind j.func j.punct distance, nesting distance, nesting i.punct j.punct",
        "nesting j.func j.punct, i.brackets j.brackets nesting distance, i.func j.lemma",
        "i.firstpos j.firstpos i.func i.punct, i.first i.func distance, i.pattern j.pattern i.func",
        "alike i.punct j.punct distance, i.kind i.func i.punct j.kind j.func j.punct",
        "i.kind i.func i.punct j.kind predicates commas, i.script j.script i.func j.func i.punct",
        "i.particles i.punct j.kind distance, i.func i-1.lemma j.kind distance",
        "i.func j.lemma j+1.lemma, i.func j.lemma distance, i.func j.lemma same_func predicates",
    ),
    *each(
        "treebank",
        "i.func i.punct j.kind distance, i.func j.lemma, i.pos1 i.punct j.pos1 j.func",
        "i.func i.punct j.func j.punct, i.func i.punct last predicates, i.func i.punct alike",
    ),
]

_OWN = (
    "lemma kind pos1 pos2 func form particles punct firstpos char ending tail size script brackets"
)
NETWORK = [
    *(f"{chunk}.{atom}" for chunk in "ij" for atom in _OWN.split()),
    *(f"{c}.{a}" for c in ("i-1", "i+1", "j-1", "j+1") for a in ("pos2", "func", "punct")),
    *each(
        "",
        "j+1.lemma, z.kind, z.tail, treebank, distance, commas, topics, predicates, nesting",
        "same_func, same_pos, same_kind, alike, last, first, remaining, kind_ahead, commas_ahead",
        "nouns",
    ),
]
