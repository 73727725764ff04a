"""`pyoctave-ml port`: write the Python, and check it."""

from pathlib import Path
from typing import Annotated

import typer

from pyoctave_ml.cli import options
from pyoctave_ml.cli.check import _print


def port(
    source: Annotated[str, typer.Argument(help="A folder of .m files, or one of them.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The folder to write in.")],
    notebook: Annotated[bool, typer.Option("--notebook", help="Scripts become notebooks.")] = False,
    script: options.Script = None,
    inputs: options.Inputs = None,
    suite: options.Suite = None,
    only: options.Only = None,
    skip: options.Skip = None,
    cases: options.Cases = None,
    seed: options.Seed = None,
    path: options.Paths = None,
    pkg: options.Packages = None,
    timeout: options.Timeout = None,
) -> None:
    """Translate Octave to Python, check the result, and write a parity test.

    The folder's scripts are run on scratch copies, unless they may reach outside them. --only and
    --skip choose what is run and checked. The exit code is that of check.
    """
    settings = options.settings_among(locals())

    from pyoctave_ml.translate import porting

    try:
        with options.showing_progress() as progress:
            ported = porting.port(source, output, notebook=notebook, progress=progress, **settings)
    except KeyboardInterrupt:
        raise typer.Exit(130) from None
    print(ported.summary, end="\n\n")
    _print(ported.report, as_json=False)
    raise typer.Exit(ported.report.exit_code)
