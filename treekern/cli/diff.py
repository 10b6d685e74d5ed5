from pathlib import Path

import click

from .. import edit_script
from ..draw.layout import plain
from .options import MeasureChoice, case_option, edit_options, output_option, reader_options
from .output import check_output, destination, number
from .reader import Reader


@click.command()
@click.argument("a")
@click.argument("b")
@output_option("An .svg file [text, on standard output].")
@click.option("--operations", is_flag=True, help="List the operations as well.")
@click.option(
    "--full", is_flag=True, help="Show every node [fold what is unchanged in large trees]."
)
@case_option
@edit_options
@reader_options
def diff(
    a: str,
    b: str,
    output: Path | None,
    operations: bool,
    full: bool,
    case: str | None,
    measure_choice: MeasureChoice,
    reader: Reader,
) -> None:
    """Show two trees with the edits marked: - deleted, + inserted, ~ renamed.

    A and B are each a tree in any format, or a file that holds one tree. With --case A to D, they
    are Japanese sentences.
    """
    check_output(output, (".svg",), (a, b))
    if case is None:
        (first, second), formats = reader.single_trees(a, b)
        script = edit_script(first, second, measure_choice.for_formats(formats).build())
    elif case > "D" or measure_choice.settings:
        raise ValueError("two sentences give no TF-IDF weights; use --case A to D, without costs")
    elif reader.settings:
        raise ValueError(f"--{min(reader.settings)} applies to trees, but --case takes sentences")
    else:
        from ..ja import SentenceDistance

        script = edit_script(a, b, SentenceDistance.case(case))
    if output:
        with destination(output) as file:
            file.write(script.to_svg(fold=not full).encode())
    else:
        click.echo(script.to_text(fold=not full, colour=True))  # click drops it off a terminal
    for operation in script.operations if operations else ():
        click.echo(plain(str(operation)))
    click.echo(f"cost: {number(script.cost)}")
