"""Making the one check of a reference that is a script."""

import zlib
from collections.abc import Sequence
from dataclasses import replace

from pyoctave_ml import syntax
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.binding import Binding, Candidate, Part
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.contracts import Catalogue
from pyoctave_ml.harness.inputs.cases import Case
from pyoctave_ml.harness.inputs.given import Given
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.reference.planning import Planner
from pyoctave_ml.harness.reference.seeding import seeded
from pyoctave_ml.harness.scripts.choices import chosen
from pyoctave_ml.harness.scripts.comparing.agreement import WholeScript
from pyoctave_ml.harness.scripts.comparing.noise import Source
from pyoctave_ml.harness.scripts.explaining import explain
from pyoctave_ml.harness.scripts.reading.octave import OctaveScript
from pyoctave_ml.harness.scripts.running import ScriptSide
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.octave.layout import remarks_on
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature

# A run costs far more than a call does.
CASES, _COST = 20, 12
# Of all the runs of a script that draws, as `seeded` counts it: about two million numbers.
_DRAWS_COST = 200

_CALLS = {
    Source.WHOLE_MATRICES: {"inv", "det", "pinv", "lu", "chol", "qr", "eig", "svd", "linsolve"},
    Source.SOLVERS: {"fminunc", "fminsearch", "fminbnd", "fzero", "fsolve"},
    Source.SIGNS: {"svd", "eig", "qr", "null", "orth"},
    Source.CLOCK: {"toc", "cputime", "time", "clock", "now"},
}
_SOLVERS = {*_CALLS[Source.SOLVERS], "ode23", "ode45", "ode23s", "ode15s", "lsode", "sqp"}
_SOLVER = "the reference calls a solver, which stops short of the exact answer; see --rtol"


class ScriptPlanner(Planner):
    """`settings` are the user's own, in which `only` and the like name variables."""

    def __init__(self, side: ScriptSide, settings: Settings, catalogue: Catalogue) -> None:
        side.own_session.start()
        try:
            script = side.script
        except LoadError as error:
            raise CannotRun(str(error)) from error
        assert isinstance(script, OctaveScript)
        self.script, self.name = script, side.file.stem
        given = Given(settings.inputs_for([self.name]))
        inputs = tuple(map(self._input, given.argument_names()))
        given.assign([Signature(self.name, inputs, ())])
        self._inputs = given.inputs_of(self.name)
        self.agreement = chosen(self._agreement(inputs), settings, may_load=script.loads)
        self.function = side.offer(self.name, self.agreement, None)
        super().__init__(side, settings, catalogue)
        self._notes += remarks_on(script.files)

    def _input(self, name: str) -> str:
        if own := self.script.name_for(name):
            return own
        known = ", ".join(self.script.variables) or "nothing"
        file = self.script.file.name
        raise CannotRun(f"mistake in the spec: {file} never assigns {name}, only {known}")

    def _agreement(self, inputs: tuple[str, ...]) -> WholeScript:
        script = self.script
        sources = [source for source, names in _CALLS.items() if names & script.calls]
        sources += [Source.ROUNDING, *([Source.WHOLE_MATRICES] if script.divides else [])]
        places = {}
        if script.file.suffix.lower() == ".ipynb":
            count = syntax.read_source(script.file).count("\n") + 1
            places = {str(line): script.place(line) for line in range(1, count + 1)}
        names = tuple(source.name for source in Source if source in sources)
        assigned = tuple(script.variables)
        return WholeScript(script.file.name, assigned, inputs, names, places, script.first_draw)

    def calls(self) -> dict[str, list[str]]:
        return {}

    def prepare(self, names: Sequence[str]) -> None:
        """All is ready."""

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        signature = self.function.signature
        reference, count, repeats = Binding((Part(self.function),), signature), CASES, 1
        if self.script.first_draw:
            reference = replace(reference, seed=self.seed)
            # Each run gets other draws. One that loads its data may well train for minutes.
            if not (self._inputs or self.script.loads or self.script.seeds):
                drawing = seeded(reference, self.seed, [Case((), ())])
                repeats = min(CASES, max(_DRAWS_COST // drawing.cost, 1)) if drawing.room else 1
        if asked := self.settings.for_function(name).cases:
            count, repeats = asked, asked if self.script.first_draw else 1
        live = Live(
            reference,
            self._inputs or Drawn([]),
            self.agreement,
            count if self._inputs else 0,
            self.seed * 2**32 + zlib.crc32(plain(name).encode()),
            fixed=() if self._inputs else [Case((), ())] * repeats,
        )
        check = Check(signature, self.agreement, live, "--inputs" if self._inputs else "its own")
        advice = (_SOLVER,) if _SOLVERS & self.script.calls else ()
        return [replace(check, cost=_COST, advice=advice, explainer=explain)]
