"""The ``treekern`` command. Each subcommand has a module, and a line in ``COMMANDS``."""

from __future__ import annotations

import importlib
import warnings
from typing import Any

import click

from .. import __version__

COMMANDS = {
    "distance": "Print the edit distance between two trees.",
    "diff": "Show two trees with the edits marked.",
    "matrix": "Compare all the trees of one file, or of two.",
    "search": "Find the nearest items to each query.",
    "duplicates": "List the pairs within a radius.",
    "score": "Score predicted tables, JSON or code against the true ones.",
    "cluster": "Cluster trees or Japanese sentences.",
    "parse": "Parse Japanese text into CaboCha's format.",
    "style": "Compare the syntax of Japanese authors.",
    "info": "Show the version, instruction set and threads.",
}
_CPP_ALLOCATION_FAILURES = ("std::", "bad allocation", "bad array")  # as each compiler words them


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """From the table, so that ``--help`` loads no command."""
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = importlib.import_module(f".{cmd_name}", __name__)
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """Turn what the library raises for bad input, and each warning, into one line."""
        try:
            with warnings.catch_warnings():
                warnings.filterwarnings("always", category=UserWarning, module="treekern")
                warnings.showwarning = lambda note, *_, **__: click.echo(f"Note: {note}", err=True)
                return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly
        except OSError as error:
            where = "" if error.filename is None else f"{error.filename}: "
            raise click.ClickException(f"{where}{error.strerror or error}") from None
        except MemoryError as error:
            explained = str(error) and not str(error).startswith(_CPP_ALLOCATION_FAILURES)
            cause = str(error) if explained else "out of memory; use less input or fewer --workers"
            raise click.ClickException(cause) from None
        except (ValueError, OverflowError, ImportError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="treekern")
def main() -> None:
    """Compare trees: exact edit distances and tree kernels."""
