"""Plant bugs in a right Python port, and count those that `pyoctave-ml check` catches.

    python tools/mutate.py PORT [OPTIONS] -- --against REFERENCE [OPTIONS OF CHECK]

The port itself is never changed. docs/accuracy.md describes the kinds of bug.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from textwrap import indent

from mutation.bugs import Kind, Mutant, choose
from mutation.ports import Port

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import replacing
from pyoctave_ml.harness import place_of


class Fate(StrEnum):
    CAUGHT = "caught"
    SURVIVED = "survived"
    UNDECIDED = "undecided"
    SET_ASIDE = "set aside"
    # Its function differs without it, so a difference would prove nothing.
    MASKED = "masked"


_FATES = {"differ": Fate.CAUGHT, "agree": Fate.SURVIVED, "undecided": Fate.UNDECIDED}
_MISSES = (Fate.SURVIVED, Fate.UNDECIDED)
OWN_COMMAND = (sys.executable, "-m", "pyoctave_ml")


@dataclass(frozen=True)
class Trial:
    key: str
    function: str
    kind: Kind
    fate: Fate
    diff: str


@dataclass(frozen=True)
class Checker:
    command: Sequence[str]
    options: Sequence[str]

    def verdicts(self, port: Path, only: Iterable[str] = ()) -> dict[str, str]:
        """The verdict on each function that was run."""
        chosen = [f"--only={name}" for name in only]
        words = [*self.command, "check", str(port), *self.options, *chosen, "--json"]
        done = subprocess.run(words, capture_output=True, text=True, stdin=subprocess.DEVNULL)
        try:
            report = json.loads(done.stdout)
        except ValueError:
            raise CannotRun(f"{shlex.join(words)} gave no report:\n{done.stderr}") from None
        if "error" in report:
            raise CannotRun(report["error"])
        return verdicts_in(report["results"])


def verdicts_in(results: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """A function may have several results, and the worst holds."""
    order = ("agree", "undecided", "differ")
    ranked = sorted(results, key=lambda result: order.index(result["verdict"]))
    return {result["function"]: result["verdict"] for result in ranked}


def mutants_of(port: Port, names: Iterable[str], each: int, seed: int) -> list[Mutant]:
    """`names` are the reference's. One that the port does not define once is left out."""
    own, functions = list(port.functions), {}
    for name in names:
        if (place := place_of(name, own)) is None:
            print(f"{name} is left out: no one file has a def of that name", file=sys.stderr)
        else:
            functions[name] = port.functions[own[place]].node
    return choose(functions, each, seed)


def batches(port: Port, mutants: Iterable[Mutant]) -> list[list[Mutant]]:
    """Group the mutants so that, in a group, none can run another's code."""

    def are_apart(one: str, other: str) -> bool:
        return one not in port.reach(other) and other not in port.reach(one)

    groups: list[list[Mutant]] = []
    for mutant in mutants:
        for group in groups:
            if all(are_apart(mutant.node.name, other.node.name) for other in group):
                group.append(mutant)
                break
        else:
            groups.append([mutant])
    return groups


def try_mutants(
    port: Port,
    mutants: Sequence[Mutant],
    checker: Checker,
    unmutated: Mapping[str, str],
    aside: Iterable[str],
    jobs: int,
) -> list[Trial]:
    """`unmutated` has the verdicts on the port itself, and `aside` the keys not to run."""

    def run(batch: list[Mutant]) -> dict[str, Fate]:
        with tempfile.TemporaryDirectory() as folder:
            path = port.copy(Path(folder), [mutant.node for mutant in batch])
            try:
                verdicts = checker.verdicts(path, [mutant.function for mutant in batch])
            except CannotRun as error:
                print(error, file=sys.stderr)
                verdicts = {}
        return {each.key: _FATES[verdicts.get(each.function, "undecided")] for each in batch}

    fates = {m.key: Fate.MASKED for m in mutants if unmutated.get(m.function) == "differ"}
    fates |= dict.fromkeys(aside, Fate.SET_ASIDE)
    with ThreadPoolExecutor(jobs) as pool:
        for found in pool.map(run, batches(port, [m for m in mutants if m.key not in fates])):
            fates |= found
    return [Trial(m.key, m.function, m.kind, fates[m.key], m.diff) for m in mutants]


def summary(trials: Sequence[Trial]) -> str:
    lines = [
        f"{each.key} {each.function}: {each.kind}, {each.fate}\n{indent(each.diff, '    ')}\n"
        for each in trials
        if each.fate in _MISSES
    ]
    lines.append(" " * 10 + "".join(f"{heading:>11}" for heading in (*Fate, "share")))
    for kind in (*Kind, "all"):
        counts = Counter(each.fate for each in trials if kind in (each.kind, "all"))
        counted = sum(counts[fate] for fate in (Fate.CAUGHT, *_MISSES))
        share = f"{counts[Fate.CAUGHT] / counted:.0%}" if counted else "-"
        cells = (*(counts[fate] for fate in Fate), share)
        lines.append(f"{kind:10}" + "".join(f"{cell:>11}" for cell in cells))
    return "\n".join(lines)


def read_aside(file: Path) -> set[str]:
    """Each line has a mutant's key, and then why it cannot change a result."""
    lines = file.read_text("utf-8-sig").splitlines()
    return {words[0] for words in map(str.split, lines) if words}


def main(words: Sequence[str]) -> int:
    usage = "%(prog)s PORT [OPTIONS] -- --against REFERENCE [OPTIONS OF CHECK]"
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0], usage=usage)
    parser.add_argument("port", type=Path, help="a .py file, a notebook or a folder")
    parser.add_argument("--each", type=int, default=10, help="bugs of each kind (default: 10)")
    parser.add_argument("--seed", type=int, default=0, help="which bugs (default: 0)")
    parser.add_argument("--only", metavar="F,G", help="the functions (default: all that pair)")
    parser.add_argument("--aside", type=Path, help="a file of keys to set aside, with reasons")
    parser.add_argument("--json", type=Path, help="a file for every mutant and its fate")
    parser.add_argument("--jobs", type=int, default=1, help="checks at once (default: 1)")
    parser.add_argument("--command", type=shlex.split, help="another `pyoctave-ml` to measure")
    split = words.index("--") if "--" in words else len(words)
    arguments = parser.parse_args(words[:split])
    if arguments.each < 1 or arguments.jobs < 1:
        parser.error("--each and --jobs must be 1 or more")

    checker = Checker(arguments.command or OWN_COMMAND, words[split + 1 :])
    try:
        aside = read_aside(arguments.aside) if arguments.aside else set()
        only = arguments.only.split(",") if arguments.only else []
        unmutated, port = checker.verdicts(arguments.port, only), Port(arguments.port)
        if not (mutants := mutants_of(port, only or unmutated, arguments.each, arguments.seed)):
            raise CannotRun(f"{arguments.port} has no function to mutate")
        trials = try_mutants(port, mutants, checker, unmutated, aside, arguments.jobs)
        print(summary(trials))
        if arguments.json:
            with replacing(arguments.json) as draft:
                draft.write_text(json.dumps([asdict(each) for each in trials], indent=2))
    except (ValueError, SyntaxError, OSError) as error:
        parser.exit(2, f"{parser.prog}: {error}\n")
    return int(any(each.fate in _MISSES for each in trials))


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
