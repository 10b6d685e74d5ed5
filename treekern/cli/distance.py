import click

from .. import pairwise
from ..edit import EditDistance
from .options import Recipe, edit_options, reader_options
from .output import number
from .reader import Reader


@click.command()
@click.argument("a")
@click.argument("b")
@edit_options
@reader_options
def distance(a: str, b: str, recipe: Recipe, reader: Reader) -> None:
    """Print the edit distance between two trees.

    A and B are each a tree in any format, or a file that holds one tree.
    """
    measure = EditDistance(**recipe.settings)
    first, second = reader.single_trees(a, b)
    click.echo(number(pairwise.distance(first, second, measure)))
