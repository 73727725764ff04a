"""Show a section's rows: as a table, as a chart, and in the docs."""

import os
import platform
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from rich.console import Console
from rich.markdown import Markdown
from rich.markup import escape
from threadpoolctl import threadpool_info

from benchmarks._timing import Row, ask_octave
from pyoctave_ml.files import replacing

MEASURED_ON = "Measured on "
SCALES = {
    "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs")],
    "B": [(1e9, "GB"), (1e6, "MB"), (1e3, "kB")],
}


def describe_machine() -> str:
    """One sentence on the hardware and the builds."""
    cpuinfo = Path("/proc/cpuinfo")
    named = cpuinfo.exists() and re.search(r"model name\s*: (.*)", cpuinfo.read_text())
    blas = next(
        (
            f"{each['internal_api']} {each['version']}, {each.get('architecture')} kernels"
            for each in threadpool_info()
            if each["user_api"] == "blas"
        ),
        "the system's BLAS",
    )
    octave = ask_octave("printf('%s (%s)', version, strtrim(strtok(version('-blas'), '(')))")
    warning = "" if "OpenBLAS" in octave else " The targets are set against Octave with OpenBLAS."
    return (
        f"{named[1] if named else platform.machine()}, {os.cpu_count()} cores, "
        f"{platform.system()}; Python {platform.python_version()}, "
        f"NumPy {np.__version__} ({blas}); Octave {octave}.{warning}"
    )


def show(title: str, measurements: Iterable[Row]) -> list[Row]:
    """Take a section's measurements, and print their table."""
    console, rows = Console(), []
    with console.status(title) as status:
        for row in measurements:
            rows.append(row)
            status.update(escape(f"{title}: timed {row.work} beside {row.beside}"))
    text = f"## {title}\n\n{_table(rows)}\n"
    if console.is_terminal:
        console.print(Markdown(text))
    else:
        print(f"\n{text}", flush=True)
    return rows


def draw(title: str, rows: list[Row], path: Path) -> Path | None:
    """Chart the ratios of the times that have a target, if there are several."""
    rows = [row for row in rows if row.target and row.unit == "s"]
    if len(rows) < 2:
        return None
    ratios, places = [row.ratio for row in rows], range(len(rows))
    figure = Figure(figsize=(10, 1.3 + 0.27 * len(rows)), layout="constrained")
    axes = figure.subplots()
    colours = ["#d9822b" if _missed(row) else "#4c86b6" for row in rows]
    axes.barh(places, np.subtract(ratios, 1), left=1, height=0.65, color=colours)
    axes.plot([row.target or 1 for row in rows], places, "k|", markersize=13, label="target")
    for place, row in enumerate(rows):
        axes.text(max(row.ratio, row.target or 1, 1) * 1.04, place, _figure(row.ratio), va="center")
    axes.set_xscale("log")
    axes.set_xlim(0.8 * min(1, *ratios, *(row.target or 1 for row in rows)), 2 * max(1, *ratios))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")
    axes.set_yticks(places, [f"{row.work}, beside {row.beside}".replace("`", "") for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel("times faster")
    axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(title.replace("`", ""))
    figure.legend(loc="outside lower right", frameon=False)
    with replacing(path) as draft:
        figure.savefig(draft, dpi=100)
    return path


def write(page: Path, sections: Mapping[str, list[Row]], machine: str) -> None:
    """Refresh those rows of the page's first table that belong to these sections."""
    lines = page.read_text(encoding="utf-8").splitlines()
    measured = {
        (name, row.work, row.beside): row for name, rows in sections.items() for row in rows
    }
    header = next(place for place, line in enumerate(lines) if line.startswith("|"))
    for place in range(header + 2, lines.index("", header)):
        name, work, _, beside, *_ = (cell.strip() for cell in lines[place].split("|")[1:])
        if row := measured.get((name, work, beside)):
            lines[place] = _line([name, *_cells(row)])
        elif name in sections:
            raise SystemExit(f"{page} is unchanged: {name} has no row for {work} beside {beside}")
        elif MEASURED_ON + machine not in lines:
            raise SystemExit(f"{page} is unchanged: it is another machine's, so run {name} too")
    lines = [MEASURED_ON + machine if line.startswith(MEASURED_ON) else line for line in lines]
    with replacing(page) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")


def _table(rows: list[Row]) -> str:
    lines = [
        ["Work", "Ours", "Beside", "Theirs", "Ratio", "Target", "Notes"],
        ["---", "--:", "---", "--:", "--:", "--:", "---"],
    ]
    for row, above in zip(rows, [None, *rows], strict=False):
        work, *rest = _cells(row)
        lines.append(["" if above and above.work == work else work, *rest])
    width = None if any(row.note for row in rows) else -1
    return "\n".join(_line(line[:width]) for line in lines)


def _cells(row: Row) -> list[str]:
    ours, theirs = _amount(row.ours, row.unit), _amount(row.theirs, row.unit)
    target = f"{row.target:.2g}{' missed' if _missed(row) else ''}" if row.target else ""
    return [row.work, ours, row.beside, theirs, _figure(row.ratio), target, row.note]


def _line(cells: list[str]) -> str:
    return f"| {' | '.join(cells)} |"


def _missed(row: Row) -> bool:
    return row.ratio < (row.target or 0)


def _amount(value: float, unit: str) -> str:
    scale, name = next((each for each in SCALES[unit] if value >= each[0]), SCALES[unit][-1])
    return f"{_figure(value / scale)} {name}"


def _figure(value: float) -> str:
    return f"{value:.0f}" if value >= 100 else f"{value:#.3g}".rstrip(".")
