from pathlib import Path

import click

from .. import edit_script
from ..draw.layout import plain
from .options import (
    MeasureChoice,
    by_option,
    case_option,
    output_option,
    pair_options,
    reader_options,
)
from .output import check_output, destination, number
from .patterns import as_pattern
from .reader import Reader
from .sentences import pair_measure


@click.command()
@click.argument("a")
@click.argument("b")
@output_option("An .svg file [text, on standard output].")
@click.option("--operations", is_flag=True, help="List the operations as well.")
@click.option(
    "--full", is_flag=True, help="Show every node [fold what is unchanged in large trees]."
)
@by_option
@case_option
@pair_options
@reader_options
def diff(
    a: str,
    b: str,
    output: Path | None,
    operations: bool,
    full: bool,
    by: str | None,
    case: str | None,
    measure_choice: MeasureChoice,
    reader: Reader,
) -> None:
    """Show two trees with the edits marked: - deleted, + inserted, ~ renamed.

    A and B are each a tree in any format, or a file that holds one tree. Or both are Japanese
    sentences, and their distance by meaning or by structure is printed too.
    """
    check_output(output, (".svg",), (a, b))
    measure = pair_measure((a, b), measure_choice, by, case, reader)
    if measure is None:
        (first, second), formats = reader.single_trees(a, b)
        first = as_pattern(first) if measure_choice.name == "pattern" else first
        script = edit_script(first, second, measure_choice.for_formats(formats).build())
    elif case or by == "structure":
        script = edit_script(a, b, measure)
    else:
        from .. import ja

        script = ja.diff(a, b)
    if output:
        with destination(output) as file:
            file.write(script.to_svg(fold=not full).encode())
    else:
        click.echo(script.to_text(fold=not full, colour=True))  # click drops it off a terminal
    for operation in script.operations if operations else ():
        click.echo(plain(str(operation)))
    click.echo(f"cost: {number(script.cost)}")
    if measure is not None and not case:
        click.echo(f"distance by {by or 'meaning'}: {measure.pair(a, b):.3g}")
