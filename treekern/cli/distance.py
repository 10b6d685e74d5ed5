import click

from .. import distance as edit_distance
from .options import MeasureChoice, by_option, case_option, pair_options, reader_options
from .output import check_output, number
from .patterns import as_pattern
from .reader import Reader
from .sentences import pair_measure


@click.command()
@click.argument("a")
@click.argument("b")
@by_option
@case_option
@pair_options
@reader_options
def distance(
    a: str, b: str, by: str | None, case: str | None, measure_choice: MeasureChoice, reader: Reader
) -> None:
    """Print the edit distance between two trees.

    A and B are each a tree in any format, or a file that holds one tree. Or both are Japanese
    sentences.
    """
    check_output(None, (), (a, b))
    if measure := pair_measure((a, b), measure_choice, by, case, reader):
        click.echo(number(measure.pair(a, b)))
        return
    (first, second), formats = reader.single_trees(a, b)
    first = as_pattern(first) if measure_choice.name == "pattern" else first
    measure = measure_choice.for_formats(formats).build()
    click.echo(number(edit_distance(first, second, measure)))
