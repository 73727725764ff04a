"""Time the project beside its peers: python tools/benchmark.py [SECTION...] [--write]

A section is a module of tools/benchmarks/ whose name has no leading underscore. The first line
of its docstring is its title, and its `measure()` yields `Row`s (see benchmarks/_timing.py).
"""

import argparse
import importlib
import os
import tempfile
from pathlib import Path

TOOLS = Path(__file__).resolve().parent
PAGE = TOOLS.parent / "docs" / "performance.md"


def main() -> None:
    known = sorted(path.stem for path in (TOOLS / "benchmarks").glob("[!_]*.py"))
    parser = argparse.ArgumentParser(description="Time the project beside its peers.")
    parser.add_argument("sections", nargs="*", help=f"any of {', '.join(known)} (default: all)")
    parser.add_argument("--write", action="store_true", help="refresh docs/performance.md")
    arguments = parser.parse_args()
    if unknown := set(arguments.sections) - set(known):
        parser.error(f"no section {', '.join(sorted(unknown))}; choose from {', '.join(known)}")

    # These hold OpenBLAS to slower kernels, in NumPy and Octave alike. It reads them as it loads.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    # An installed package has its bytecode, so commands are timed with theirs.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    from benchmarks import _report

    charts = Path(tempfile.mkdtemp(prefix="charts-"))
    machine = _report.describe_machine()
    print(machine)
    measured = {}
    for name in arguments.sections or known:
        section = importlib.import_module(f"benchmarks.{name}")
        title = (section.__doc__ or name).splitlines()[0].rstrip(".")
        rows = measured[name] = _report.show(title, section.measure())
        chart = _report.draw(title, rows, charts / f"{name}.png")
        if chart:
            print(f"Chart: {chart}")
    if arguments.write:
        _report.write(PAGE, measured, machine)


if __name__ == "__main__":
    main()
