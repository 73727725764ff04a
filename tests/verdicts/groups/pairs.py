"""Functions with no built-in contract, judged from their script alone: see tests/pairs."""

from pyoctave_ml.harness import Settings, run_check
from tests.support import ROOT
from tests.verdicts.proof import Group, Solution

VERDICTS = {"right.py": "agree", "wrong.py": "differ"}


class Pairs(Group):
    def wrong_verdicts(self, seed):
        for file in VERDICTS:
            port = self.reference.with_name(file)
            report = run_check(
                port, self.reference, Settings(seed=seed, explain=False, **self.options)
            )
            verdicts = {result.function: result.verdict for result in report.results}
            for solution in self.solutions:
                if solution.file == port and verdicts.get(solution.function) != solution.verdict:
                    yield f"seed {seed}: {solution}: expected {solution.verdict}\n{report}"


GROUPS = [
    Pairs(
        [
            Solution(folder.with_name(file), function=function.stem, verdict=verdict)
            for function in sorted(folder.glob("*.m"))
            for file, verdict in VERDICTS.items()
            if function.stem != "driver"
        ],
        {"script": folder / "driver.m"},
        folder,
    )
    for folder in sorted((ROOT / "tests" / "pairs").glob("*/matlab"))
]
