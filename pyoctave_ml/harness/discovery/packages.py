"""Telling apart functions that have one name in different packages, such as `geo.area`."""

from pathlib import Path

from pyoctave_ml.harness.names import plain
from pyoctave_ml.runtime.protocol.signature import Signature


def likeness(name: str, function: Signature, module: str = "") -> tuple[bool, int, int]:
    """The greater, the likelier that a function of either language is the one with this full name.

    `geo.area` is best met by itself, and then by an `area` in `geo.py` or in a folder `geo`.
    """
    packages = [plain(package) for package in name.split(".")[:-1]]
    file = function.file or Path(*module.split("."), "__init__.py")
    around = {plain(part.lstrip("+")) for part in (*file.parent.parts, file.stem)}
    named = sum(package in around for package in packages)
    return bool(packages) and function.name == name, named, named - len(packages)
