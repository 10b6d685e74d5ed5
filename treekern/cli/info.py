import click

from .. import __version__
from ..backend import OPENMP, instruction_set, instruction_sets, thread_count


@click.command()
def info() -> None:
    """Show the version, the instruction set, OpenMP and the threads in use."""
    click.echo(f"version: {__version__}")
    click.echo(f"instruction set: {instruction_set()} (of {', '.join(instruction_sets())})")
    click.echo(f"OpenMP: {f'yes ({OPENMP})' if OPENMP else 'no, this is a serial build'}")
    click.echo(f"threads: {thread_count()}")
