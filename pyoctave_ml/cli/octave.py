"""`pyoctave-ml octave`: say which Octave is used, or install one."""

import functools
from typing import Annotated

import typer


def octave(
    install: Annotated[
        bool, typer.Option("--install", help="Put Octave 10 in your cache folder, without root.")
    ] = False,
    path: Annotated[
        bool, typer.Option("--path", help="Print only the executable's path, for scripts.")
    ] = False,
) -> None:
    """Say which Octave is used, or install one."""
    from pyoctave_ml.runtime.octave.find import find_octave

    if install:
        from pyoctave_ml.runtime.octave.install import install_octave

        found = install_octave(functools.partial(typer.echo, err=True))
    else:
        found = find_octave()
    print(found.executable if path else f"GNU Octave {found.version()} at {found.executable}")
