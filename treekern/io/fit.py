"""How well a text fits a format. The best fit wins, and two that are equal are an error."""

from enum import IntEnum


class Fit(IntEnum):
    NO = 0
    FAINT = 1  # a damaged file of the format, if nothing else claims it
    FAIR = 2  # no sign of any syntax, as in running text
    GOOD = 3  # what a recogniser means by True
    STRONG = 4  # far likelier than other formats that could read the same text
    CERTAIN = 5
