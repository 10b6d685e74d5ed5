import click

from .. import pairwise
from ..edit import EditDistance
from .options import Reader, Recipe, edit_options, reader_options
from .output import number


@click.command()
@click.argument("a")
@click.argument("b")
@edit_options
@reader_options
def distance(a: str, b: str, recipe: Recipe, reader: Reader) -> None:
    """Print the edit distance between two trees.

    A and B are each a tree in brackets, or a file that holds one tree.
    """
    measure = EditDistance(**recipe.settings)
    click.echo(number(pairwise.distance(reader.tree(a), reader.tree(b), measure)))
