"""Checks on the arguments that users give."""

import math
from collections.abc import Iterable
from numbers import Real

TOLERANCE = 1e-12  # relative: how far float results may differ between paths
BOUND_SLACK = 1 + 1e-9  # how far a search's bounds give way to rounding


def check_number(name: str, value: object, *, most: float = math.inf, zero: bool = True) -> None:
    """Refuse a parameter that is not a finite number from 0 to ``most``."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    number = float(value)
    if not (math.isfinite(number) and 0 <= number <= most and (zero or number > 0)):
        lower = "not negative" if zero else "above 0"
        upper = "finite" if most == math.inf else f"at most {most:g}"
        raise ValueError(f"{name} must be {upper} and {lower}, not {value!r}")


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
