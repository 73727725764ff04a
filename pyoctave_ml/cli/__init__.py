"""The `pyoctave-ml` command. Each subcommand imports its heavy parts only when it runs."""

import io
import signal
import sys

import typer

from pyoctave_ml.cli.check import check
from pyoctave_ml.cli.grade import feedback, grade, gradescope, handout
from pyoctave_ml.cli.octave import octave
from pyoctave_ml.cli.port import port
from pyoctave_ml.cli.record import record
from pyoctave_ml.cli.train import train
from pyoctave_ml.errors import CannotRun

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
app.command()(port)
app.command()(check)
app.command()(record)
app.command()(grade)
app.command()(gradescope)
app.command()(handout)
app.command()(feedback)
app.command()(train)
app.command()(octave)


@app.callback()
def about() -> None:
    """Does this Python compute what that Octave computes?"""


def main() -> None:
    """Run the command. Exit 1 means "differ", so no failure of ours may end with it."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may lack a user's letters.
    try:
        app(prog_name="pyoctave-ml")
    except CannotRun as error:
        print(error, file=sys.stderr)
        sys.exit(2)
    except Exception:
        sys.excepthook(*sys.exc_info())
        sys.exit(2)
