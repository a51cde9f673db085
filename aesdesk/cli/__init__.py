"""The command line. Plain `aesdesk` opens the window."""

import io
import multiprocessing
import os
import sys
from typing import Annotated

import typer

from aesdesk import __version__
from aesdesk.cli import feedback, fill, preview, score, teach
from aesdesk.cli.options import option
from trainer.errors import UserError, describe_unexpected

# Each command imports what it needs, since the worker imports this module again as it starts.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
_COMMANDS = preview.preview, score.score, teach.train, teach.evaluate, feedback.feedback, fill.fill
for command in _COMMANDS:
    app.command()(command)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    version: Annotated[bool, option("Print the version.", "--version")] = False,
) -> None:
    """Grade essays and summaries offline. With no command, opens the window."""
    if version:
        print(f"aesdesk {__version__}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from aesdesk.gui.launch import launch

        raise typer.Exit(launch())


def _prepare_streams() -> None:
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # a Windows program with no console has neither
            setattr(sys, name, open(os.devnull, "w", encoding="utf-8"))  # noqa: SIM115
        elif isinstance(stream, io.TextIOWrapper):
            # Windows would write to a file or a pipe in a code page, which lacks many names' letters.
            encoding = stream.encoding if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")


def main() -> None:
    _prepare_streams()
    multiprocessing.freeze_support()
    try:
        app(prog_name="aesdesk")
    except UserError as error:
        sys.exit(str(error))
    except Exception as error:
        sys.exit(describe_unexpected(error))
