"""``treekern score``: pairs stream from the files, through a metric, to a summary and an output."""

from __future__ import annotations

import inspect
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from ...backend import folder_files, given
from ...metrics.scoring import METRICS, Metric
from ..options import encoding_option, output_option, progress_option, workers_option
from ..output import check_output, destination, stream_records
from .pairs import Fields, merged, open_pairs
from .run import score_pairs
from .summary import Scored, Summary

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".json", ".html")


@click.command()
@click.argument("file")
@click.argument("true_file", required=False)
@click.option(
    "-m",
    "--metric",
    "metric_name",
    type=click.Choice(list(METRICS), case_sensitive=False),
    required=True,
    help="For tables, JSON or code.",
)
@click.option("--predicted", metavar="FIELD", help="The field of the prediction [predicted].")
@click.option("--true", metavar="FIELD", help="The field of the true item [true].")
@click.option("--name", metavar="FIELD", help="The item's name [name, id, filename or file].")
@click.option("--by", metavar="FIELD", help="Split the summary by this field.")
@click.option(
    "--worst", type=click.IntRange(0), default=10, metavar="N", help="How many to show [10]."
)
@output_option("Every item and its score in a .csv, .tsv, .jsonl or .json file, or an .html page.")
@click.option("--structure-only", is_flag=True, help="teds: ignore the text of the cells.")
@click.option("--variant", metavar="NAME", help="teds: give another implementation's values.")
@click.option("--unordered", is_flag=True, help="json_accuracy: a list's order is free.")
@click.option("--language", metavar="NAME", help="tsed: the language of the code.")
@encoding_option
@workers_option
@progress_option
def score(
    file: str,
    true_file: str | None,
    metric_name: str,
    predicted: str | None,
    true: str | None,
    name: str | None,
    by: str | None,
    worst: int,
    output: Path | None,
    encoding: str | None,
    workers: int | None,
    progress: bool,
    **metric_options: Any,
) -> None:
    """Score predicted tables, JSON or code against the true ones.

    FILE is JSON lines, JSON, CSV or TSV, with a prediction and a true item in each record. With
    TRUE_FILE, it holds the predictions alone, and the two are joined by name. Either may then be
    a folder with a file for each item.

    A prediction that is missing, empty or unparsable scores 0.
    """
    paths = [file, true_file] if true_file else [file]
    suffix = check_output(output, _SUFFIXES, _input_files(paths, output))
    settings = given(**metric_options)
    metric = _build_metric(metric_name, settings)
    fields = Fields(predicted, true, name, by, wrapper="html" if metric_name == "teds" else None)
    summary = Summary(by, worst)
    with (
        open_pairs(paths, fields, encoding) as pairs,
        closing(score_pairs(pairs, metric, workers, progress)) as scored,  # the bar ends first
    ):
        records = _records(scored, summary)
        if output is None:
            deque(records, maxlen=0)
        elif suffix != ".html":
            stream_records(output, records, last=("problem", "score"))
        else:
            from .page import score_page

            with destination(output) as page:  # a name that cannot be written fails at once
                deque(records, maxlen=0)
                page.write(score_page(summary, metric_name, metric, _describe(paths, settings)))
    sys.stdout.buffer.write(f"{summary.to_text(metric_name)}\n".encode())


def _input_files(paths: Sequence[str], output: Path | None) -> Iterator[str]:
    for path in paths:
        if path == "-" or not os.path.isdir(path):
            yield path
        elif output and output.resolve().is_relative_to(Path(path).resolve()):
            raise ValueError(f"{output}: the output would be among the inputs in {path}")
        else:
            yield from (os.path.join(path, name) for name in folder_files(path))


def _flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def _build_metric(name: str, settings: dict[str, Any]) -> Metric:
    parameters, arguments = inspect.signature(METRICS[name]).parameters, {}
    for option, value in settings.items():
        parameter, argument = ("ordered", False) if option == "unordered" else (option, value)
        if parameter not in parameters:
            raise ValueError(f"{_flag(option)} does not apply to --metric {name}")
        arguments[parameter] = argument
    for parameter, about in parameters.items():
        if about.default is about.empty and parameter not in arguments:
            raise ValueError(f"--metric {name} needs {_flag(parameter)}")
    return METRICS[name](**arguments)


def _records(scored: Iterable[Scored], summary: Summary) -> Iterator[dict[str, Any]]:
    """What is written of each item, which is added to the summary on its way."""
    for item in scored:
        summary.add(item)
        results = {"problem": item.reason, "score": item.score}
        record = merged(results, item.pair.columns, "input_")
        for column in results:
            record[column] = record.pop(column)  # to the end
        yield record


def _describe(paths: Sequence[str], settings: dict[str, Any]) -> str:
    """Without the folders above the files, as a page gets passed on."""
    names = ("standard input" if path == "-" else Path(path).absolute().name for path in paths)
    flags = (_flag(k) if value is True else f"{_flag(k)} {value}" for k, value in settings.items())
    return ", ".join([" against ".join(names), *flags])
