import re

from hypothesis import given, settings
from hypothesis import strategies as st

from treekern.io.brackets_scanner import find_row

ROW = re.compile(r'(?:((?!"?[({])[^\t\n]+)\t[ \t]*)?("?)([({])')


@settings(max_examples=300)
@given(st.text('a木"({ \t\n', max_size=8), st.sampled_from(["", "\t(", '\t "{']), st.integers(0, 2))
def test_rows_agree_with_a_regular_expression(before, after, start):
    content = before + after
    row, wanted = find_row(content, start), ROW.match(content, start)
    assert (row is None) == (wanted is None)
    if wanted:
        assert (row.group, '"' * row.is_quoted, row.bracket) == wanted.groups()
        assert (row.start, row.opening) == (start, wanted.start(3))
