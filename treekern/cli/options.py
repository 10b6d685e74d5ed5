"""Options that several commands share: how to read trees, and how to compare them."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from functools import wraps
from pathlib import Path
from typing import Any, TypeAlias

import click

from .. import (
    EditDistance,
    InformationKernel,
    PartialTreeKernel,
    PatternDistance,
    SubsetTreeKernel,
    SubtreeKernel,
    UnorderedDistance,
)
from ..backend import FORMATS, SCHEMES, Format, given
from .reader import Reader

Command: TypeAlias = Callable[..., Any]
Decorator: TypeAlias = Callable[[Command], Command]

DISTANCES: dict[str, Any] = {"edit": EditDistance, "unordered": UnorderedDistance}
MEASURES: dict[str, Any] = {
    **DISTANCES,
    "pattern": PatternDistance,
    "sst": SubsetTreeKernel,
    "st": SubtreeKernel,
    "ptk": PartialTreeKernel,
    "info": InformationKernel,
}


@dataclass(frozen=True)
class LabelIn:
    """A predicate that, unlike a lambda, can be pickled and lets a broken run resume."""

    labels: frozenset[str]

    def __call__(self, label: object) -> bool:
        return label in self.labels


@dataclass(frozen=True)
class MeasureChoice:
    """A measure as the command line describes it. The information kernel still needs its trees."""

    settings: dict[str, Any]

    def __post_init__(self) -> None:
        allowed = {"measure", *(field.name for field in fields(MEASURES[self.name]))}
        for option in sorted(self.settings.keys() - allowed):
            flag = "--" + option.replace("_", "-")
            raise ValueError(f"{flag} does not apply to --measure {self.name}")

    @property
    def name(self) -> str:
        return str(self.settings.get("measure", "edit"))

    def for_formats(self, formats: Sequence[Format]) -> MeasureChoice:
        """The choice for input in these formats. If one has no order, there is none to compare."""
        settings = dict(self.settings)
        sequences = frozenset(row.sequence_label for row in formats if row.sequence_label)
        names = " and ".join(dict.fromkeys(row.name for row in formats if row.unordered))
        if names and "measure" not in settings:
            settings["measure"] = "unordered"
            note = f"--measure unordered is the default for {names}"
            note += ", with arrays in order" if sequences else ""
            warnings.warn(f"{note}; --measure edit counts all order", stacklevel=1)
        if sequences and settings.get("measure") == "unordered":
            settings["ordered"] = LabelIn(sequences)
        return MeasureChoice(settings)

    def build(self, reference: Iterable[Any] = ()) -> Any:
        settings = {name: value for name, value in self.settings.items() if name != "measure"}
        if self.name == "info":
            settings["probabilities"] = "fit"
        return MEASURES[self.name](**settings).fit(reference)


def gathered(parameter: str, kind: Callable[..., Any], **options: dict[str, Any]) -> Decorator:
    """Add options, and pass those that were given to the command as one ``kind(settings)``."""

    def decorate(command: Command) -> Command:
        @wraps(command)
        def gather(**arguments: Any) -> Any:
            values = {name: arguments.pop(name) for name in options}
            return command(**arguments, **{parameter: kind(given(**values))})

        result: Command = gather
        for name, settings in reversed(options.items()):
            result = click.option("--" + name.replace("_", "-"), **settings)(result)
        return result

    return decorate


def _choice(choices: Any, help: str) -> dict[str, Any]:
    return {"type": click.Choice(list(choices), case_sensitive=False), "help": help}


def _number(help: str) -> dict[str, Any]:
    return {"type": float, "metavar": "X", "help": help}


reader_options = gathered(
    "reader",
    Reader,
    format=_choice(FORMATS, f"If the name and the content mislead: {', '.join(FORMATS)}.")
    | {"metavar": "NAME"},
    label={"metavar": "COLUMNS", "help": "CoNLL-U: the label column, or several: upos,deprel."},
    scheme=_choice(SCHEMES, "CoNLL-U: a node a word (default), relation- or word-centred."),
    encoding={"metavar": "NAME", "help": "The text encoding, if it is not recognised."},
)

column_option = click.option(
    "--column", metavar="NAME|N", help="A table's column of text, by name or by number from 1."
)
header_option = click.option("--header", is_flag=True, help="A table has a header row.")
encoding_option = click.option(
    "--encoding", metavar="NAME", help="The text encoding, if it is not recognised."
)
by_option = click.option(
    "--by",
    type=click.Choice(["meaning", "structure"], case_sensitive=False),
    help="Japanese: what sentences should share [meaning].",
)
case_option = click.option(
    "--case",
    type=click.Choice(list("ABCDEFGH"), case_sensitive=False),
    metavar="A-H",
    help="Japanese: this case of the paper's sentence distance.",
)
seed_option = click.option(
    "--seed", type=click.IntRange(0), default=0, metavar="N", help="For the random choices [0]."
)


def output_option(help: str) -> Decorator:
    return click.option(
        "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help=help
    )


_EDIT = {
    "delete": _number("Distances: the cost of deleting a node [1]."),
    "insert": _number("Distances: the cost of inserting a node [1]."),
    "rename": _number("Distances: the cost of changing a label [1]."),
    "normalize": {"is_flag": True, "help": "Scale the values to lie from 0 to 1."},
}
_DEFAULT = "[edit; unordered for Newick, NEXUS and JSON]"


def _distance_options(*names: str) -> Decorator:
    measure = _choice(names, f"Which distance {_DEFAULT}.")
    return gathered("measure_choice", MeasureChoice, measure=measure, **_EDIT)


edit_options = _distance_options(*DISTANCES)
pair_options = _distance_options(*DISTANCES, "pattern")
measure_options = gathered(
    "measure_choice",
    MeasureChoice,
    measure=_choice(MEASURES, f"A distance or a kernel {_DEFAULT}."),
    **_EDIT,
    decay=_number("Kernels: the decay, above 0 and at most 1 [0.4]."),
    leaves={"is_flag": True, "help": "sst: count equal leaves too."},
    mu=_number("ptk: the decay for each node [0.4]."),
    terminal_factor=_number("ptk: the factor on leaves [1]."),
    fragments=_choice(("subset", "subtree"), "info: which fragments count [subset]."),
    recursion=_choice(
        ("exact", "printed"), "info: the definition, or the paper's formula [exact]."
    ),
)

workers_option = click.option(
    "-j", "--workers", type=int, metavar="N", help="Threads [the cores that may be used]."
)
progress_option = click.option(
    "--progress/--no-progress",
    default=None,
    callback=lambda context, option, value: sys.stderr.isatty() if value is None else value,
    help="Show a progress bar [on a terminal].",
)
