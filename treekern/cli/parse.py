from pathlib import Path

import click

from ..backend import FORMATS
from .options import column_option, encoding_option, header_option, output_option
from .output import check_output, destination


@click.command()
@click.argument("file", default="-")
@output_option("A .cabocha or .txt file [standard output].")
@click.option(
    "--format",
    type=click.Choice([name for name, format in FORMATS.items() if format.parses or format.rows]),
    help="If the name and the content mislead.",
)
@column_option
@header_option
@encoding_option
def parse(
    file: str,
    output: Path | None,
    format: str | None,
    column: str | None,
    header: bool,
    encoding: str | None,
) -> None:
    """Parse Japanese text into CaboCha's -f1 format, one record for each line or row."""
    from .. import ja

    check_output(output, (".cabocha", ".txt"), [file])
    sentences = ja.read(file, format, column=column, header=header, encoding=encoding)
    with destination(output) as stream:
        stream.writelines(ja.to_cabocha(sentence).encode() for sentence in sentences)
