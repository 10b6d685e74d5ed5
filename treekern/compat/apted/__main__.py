import time

import click

# Not relative, as after `install()` this also runs as `apted.__main__`.
from treekern.backend import Text
from treekern.compat.comparison import Walked

from . import APTED, Config
from .helpers import Tree


@click.command(context_settings={"help_option_names": ["-h", "--help"]})
@click.option("-t", "--trees", nargs=2, metavar="TREE1 TREE2", help="Two trees in brackets.")
@click.option("-f", "--files", nargs=2, metavar="FILE1 FILE2", help="Two files of one tree each.")
@click.option("-m", "--mapping", is_flag=True, help="Also print n -> m, by postorder from 1.")
@click.option("-v", "--verbose", is_flag=True, help="Print the time too, and subtrees for -m.")
def main(trees: list[str] | None, files: list[str] | None, mapping: bool, verbose: bool) -> None:
    """Print the edit distance between two trees."""
    if bool(trees) == bool(files):
        raise click.UsageError("give either -t or -f")
    try:
        a, b = map(Tree.from_text, trees or [Text.load(file).content for file in files or ()])
    except (OSError, ValueError) as error:
        raise click.ClickException(str(error)) from None
    apted, start = APTED(a, b), time.perf_counter()
    distance = apted.compute_edit_distance()
    if verbose:
        click.echo(f"{'distance:':22}{distance}\n{'runtime:':22}{time.perf_counter() - start}")
    else:
        click.echo(distance)
    walks = (Walked.of([tree], Config().children).nodes for tree in (a, b))
    numbers = {id(node): number for nodes in walks for number, node in enumerate(nodes, 1)}
    for pair in apted.compute_edit_mapping() if mapping else ():
        click.echo(" -> ".join(str(node if verbose else numbers.get(id(node), 0)) for node in pair))


if __name__ == "__main__":
    main()
