"""The `bakehouse` command, which is also `blender -b FILE --command bakehouse`."""

import io
import os
import sys

from ..core.errors import BakehouseError
from . import terminal
from .arguments import parse

INTERRUPTED = 130


def main(words: list[str] | None = None, inside_blender: bool = False) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A name that the console cannot show is no error, and a log must not lose its last lines to a kill.
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    try:
        given = parse(sys.argv[1:] if words is None else words)
        from ..pipeline.blender import own_process
        from ..pipeline.writing import system_errors
        from .commands import run_command

        if words is None:  # Otherwise Blender or a script has called.
            own_process()
        with system_errors():
            return run_command(given, inside_blender)
    except BakehouseError as error:
        return terminal.print_failure(error)
    except KeyboardInterrupt:
        terminal.print_error("Interrupted. What was finished is kept.")
        return INTERRUPTED
    except BrokenPipeError:  # Whoever read the output has gone, as `head` does.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except SystemExit:  # After --help or --version.
        return 0
