from hypothesis import given
from hypothesis import strategies as st

from treekern.io.filled_lines import filled_lines


@given(st.lists(st.sampled_from(["\n", "\n", " ", "\u3000", "EOS", "a"]), min_size=1).map("".join))
def test_filled_lines_agree_with_splitting(content):
    lines = [line.strip() for line in content.removesuffix("\n").split("\n")]
    above = ["EOS", *lines]
    filled = [k for k, line in enumerate(lines) if line and not above[k] == line == "EOS"]
    assert filled_lines(content, len(filled)) == (filled, len(lines))
    assert not filled or filled_lines(content, len(filled) - 1) is None
