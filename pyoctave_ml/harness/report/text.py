"""A report as text for the terminal. Names and messages are users' text, so none is markup."""

import shlex

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from pyoctave_ml.harness.report.results import Findings, Result

_STYLES = {"agree": "bold green", "differ": "bold red", "undecided": "bold yellow"}


def render(report: Findings, console: Console) -> None:
    def say(text: str = "", style: str = "") -> None:
        # Never wrapped, so that lines can be pasted.
        console.print(Text(_printable(text), style), soft_wrap=True)

    say(f"{report.candidate} against {report.reference}", "bold")
    if report.results:
        console.print(_table(report))
    for result in report.results:
        if result.verdict != "agree":
            say(f"{result.function}: {result.verdict}", _STYLES[result.verdict])
            for line in _details(result):
                say(line)
            say()
    for line in _remarks(report):
        say(line)
    octave = f"Octave {report.octave_version}, " if report.octave_version else ""
    tolerance = "" if report.tolerance == "default" else f", tolerance {report.tolerance}"
    rest = _printable(f" ({octave}seed {report.seed}{tolerance}): {_count(report)}")
    console.print(Text.assemble((report.verdict, _STYLES[report.verdict]), rest), soft_wrap=True)


def _count(report: Findings) -> str:
    """How much was checked, and the option that would accept the rest."""
    checked, unchecked = report.checked, report.unchecked
    if not report.asked:
        return "nothing was checked"
    noun = report.noun if len(report.asked) == 1 else f"{report.noun}s"
    count = f"{len(checked)} of {len(report.asked)} {noun} checked"
    if any(result.left_out for result in report.results):
        count += ", without some of the script's calls"
    if report.was_interrupted:
        return f"{count} before the run was interrupted"
    if not (checked and unchecked) or report.verdict == "differ":
        return count
    option, names = "--skip", unchecked
    if len(checked) < len(unchecked):
        option, names = "--only", checked
    return f"{count}. To accept that, use {option} {shlex.quote(','.join(names))}"


def _printable(text: str) -> str:
    return "".join(c if c.isprintable() or c == "\n" else repr(c)[1:-1] for c in text)


def _table(report: Findings) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(report.noun, no_wrap=True)
    table.add_column("check")
    table.add_column("inputs")
    table.add_column("cases", justify="right", no_wrap=True)
    table.add_column("lines\nrun", justify="right", no_wrap=True)
    table.add_column("largest\nerror", justify="right", no_wrap=True)
    table.add_column("verdict", no_wrap=True)
    for result in report.results:
        error = f"{result.largest_error:.0e}" if result.largest_error else "0"
        shown = result.evidence and (result.largest_error or result.verdict == "agree")
        lines = sum(coverage.lines for coverage in result.coverage)
        cells = [
            result.function,
            result.check,
            result.inputs,
            str(result.cases),
            f"{sum(c.ran for c in result.coverage)}/{lines}" if lines else "",
            error if shown else "",
        ]
        texts = [Text(_printable(cell)) for cell in cells]
        table.add_row(*texts, Text(result.verdict, _STYLES[result.verdict]))
    return table


def _details(result: Result) -> list[str]:
    lines = [f"  {result.reason}"]
    if result.agrees_with:
        lines.append(f"  It agrees if {result.agrees_if}: {shlex.join(result.agrees_with)}")
    if difference := result.difference:
        if difference.expected:
            lines += [f"    reference  {difference.expected}", f"    candidate  {difference.got}"]
        origin = result.inputs.partition(",")[0]  # The script, or the function's tests or help.
        call, never = "the script's own call", "The script never meets that"
        if origin != "script":
            call, never = f"a call from its {origin}", f"No call from its {origin} meets that"
        if difference.places:
            lines += ["  They first part at", *(f"    {at}" for at in difference.places.values())]
        if difference.inputs:
            lines.append(f"  on {call if difference.is_scripts_call else 'the input'}")
        lines += [f"    {name} = {value}" for name, value in difference.inputs.items()]
        when = f", only when {difference.condition}" if difference.condition else ""
        if result.cases > 1 or not difference.places:
            lines.append(f"  {len(result.failed)} of {result.cases} cases differ{when}")
        if difference.ruled_out_by:
            spec = shlex.quote(difference.ruled_out_by)
            lines.append(f"  {never}. To rule it out, use --inputs {spec}")
        if difference.lines:
            lines.append(f"  Only those cases reach {'; '.join(difference.lines)}")
        if difference.cause:
            lines.append(f"  Likely cause: {difference.cause.name}: {difference.cause.remedy}")
        for side, paste in difference.paste.items():
            lines += ["", f"  Paste into {side}:", *paste]
    return lines


def _remarks(report: Findings) -> list[str]:
    """Each remark once, after the functions that it is about."""
    about: dict[str, dict[str, None]] = {}
    for result in report.results:
        remarks = [f"vectors passed as {result.vectors}"] if result.vectors else []
        remarks += result.notes
        if never_ran := [text for coverage in result.coverage for text in coverage.never_ran]:
            remarks.append(f"never ran: {'; '.join(never_ran)}")
        if result.reach:
            remarks.append(f"compared for {result.reach} ({result.check}; {result.inputs})")
        if result.verdict == "agree":
            remarks += [
                f"no evidence from {n} cases: {why}" for why, n in result.no_evidence.items()
            ]
        for remark in remarks:
            about.setdefault(remark, {})[result.function] = None
    skipped: dict[str, list[str]] = {}
    for name, why in report.not_checked.items():
        skipped.setdefault(why, []).append(name)
    return [
        *(f"{', '.join(names)}: {remark}" for remark, names in about.items()),
        *(f"Not checked: {', '.join(names)} ({why})" for why, names in skipped.items()),
        *(f"Note: {note}" for note in report.notes),
    ]
