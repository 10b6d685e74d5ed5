import click

from .. import distance as edit_distance
from .options import MeasureChoice, edit_options, reader_options
from .output import check_output, number
from .reader import Reader


@click.command()
@click.argument("a")
@click.argument("b")
@edit_options
@reader_options
def distance(a: str, b: str, measure_choice: MeasureChoice, reader: Reader) -> None:
    """Print the edit distance between two trees.

    A and B are each a tree in any format, or a file that holds one tree.
    """
    check_output(None, (), (a, b))
    (first, second), formats = reader.single_trees(a, b)
    measure = measure_choice.for_formats(formats).build()
    click.echo(number(edit_distance(first, second, measure)))
