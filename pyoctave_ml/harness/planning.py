"""Deciding what to check: which functions, on which inputs, against which reference."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from pyoctave_ml.bridge.capture import Calls, Capture, capture
from pyoctave_ml.bridge.session import Session, Unloadable
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.agreement import Classifier, Converged, Rounding
from pyoctave_ml.harness.binding import Binding, Mapped, Part
from pyoctave_ml.harness.contracts import SUITES, Contract, Suite
from pyoctave_ml.harness.contracts.recognition import Candidate, recognise, suites_with
from pyoctave_ml.harness.functions import FileFunction, Function
from pyoctave_ml.harness.inputs.captured.variation import as_made, sample_of, vary
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.clues import Clues
from pyoctave_ml.harness.inputs.given import Given
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.oracle import RETURNS_NOTHING, Live, NotChecked, Subject, Undecided
from pyoctave_ml.harness.replaying import in_context, reproducing
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.sides import Side, existing
from pyoctave_ml.harness.tolerances import (
    clues_of,
    fitted_agreement,
    with_every_output,
    with_outputs,
)
from pyoctave_ml.worker.calls import Convention
from pyoctave_ml.worker.outcomes import Outcome
from pyoctave_ml.worker.values import Arguments, first_opaque

# Variation does not know where a function's edges are, as a contract does, so it takes more cases.
CASES, VARIED_CASES = 200, 600
_PROBE_SECONDS, _SCRIPT_TIMEOUTS, _SOLVER_WEIGHT, _SAMPLE = 2, 6, 6, 24


def chosen_suite(settings: Settings) -> Suite | None:
    if settings.suite and settings.suite not in SUITES:
        raise CannotRun(f"there is no suite {settings.suite}: choose from {', '.join(SUITES)}")
    return SUITES[settings.suite] if settings.suite else None


def selected(offered: Sequence[str], settings: Settings) -> list[str]:
    """Narrow a reference's functions to those of the suite, and to those asked for by name."""
    for name in (*settings.only, *settings.skip):
        if place_of(name, offered) is None:
            raise CannotRun(f"the reference has no function {name}, only {', '.join(offered)}")
    suite = chosen_suite(settings)
    for name in settings.only:
        if suite and not suite.contracts_of(name):
            raise CannotRun(f"suite {suite.name} has no {name}, only {', '.join(suite.names)}")
    wanted = set(map(plain, settings.only or offered)) - set(map(plain, settings.skip))
    return [n for n in offered if plain(n) in wanted and (not suite or suite.contracts_of(n))]


class _Cases(NamedTuple):
    """Where a check's cases come from. Without a `weight`, the cases' size gives one."""

    origin: str
    inputs: Inputs = Drawn([])
    fixed: Sequence[Case] = ()
    weight: int = 0
    usual: int = CASES


@dataclass
class Planner:
    """Makes subjects from a live reference."""

    reference: Side
    settings: Settings
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.reference.settle_language()
        self.suite = chosen_suite(self.settings)
        if self.reference.source is not None and not self.reference.functions:
            rule = "each needs a .m file of its own, at the top of the folder"
            raise CannotRun(
                f"{self.reference.label} holds no function: {[*self.reference.problems, rule][0]}"
            )
        self.is_octave = all(f.language == "Octave" for f in self.reference.functions)
        if self.is_octave:
            self.reference.session("Octave").start()
        self.given = Given(self.settings.inputs)
        self.capture = Capture({}, "")

    @property
    def label(self) -> str:
        return self.reference.label

    @property
    def octave_version(self) -> str:
        return self.reference.octave_version

    @property
    def is_builtin(self) -> bool:
        return self.reference.source is None

    @property
    def suite_name(self) -> str | None:
        return self.settings.suite

    def names(self) -> list[str]:
        """The functions that the reference offers."""
        if self.reference.source is not None:
            return self.reference.names()
        suites = [self.suite] if self.suite else SUITES.values()
        return list(dict.fromkeys(name for suite in suites for name in suite.names))

    def returns_nothing(self, name: str) -> bool:
        if self.reference.source is None:
            return False
        named = (f.signature for f in self.reference.functions if f.signature.name == name)
        return not any(signature.returns for signature in named)

    def prepare(self, names: Sequence[str]) -> None:
        """Match the given inputs to these functions, and run the script."""
        if self.given:
            others = [f.signature for f in self.reference.functions]
            self.given.assign([self._function(name).signature for name in names], others)
        if self.settings.script is None or not names:
            return
        script = existing(self.settings.script)
        if script.suffix != ".m" or self.reference.source is None or not self.is_octave:
            raise CannotRun("--script needs a .m script, and .m files as the reference")
        self.settings.progress(script.name, 0, 1)
        timeout = _SCRIPT_TIMEOUTS * self.settings.timeout
        start = partial(Session, "Octave", timeout=timeout, packages=self.settings.pkg)
        functions = [self._function(name).signature for name in names]
        functions = [function for function in functions if function.file != script]
        helpers, seed = self.reference.helpers, self.settings.seed
        self.capture = capture(script, functions, helpers, seed, start)
        if self.capture.stopped:
            self.notes.append(f"{script.name} stopped early: {self.capture.stopped}")

    def subjects(self, name: str, candidate: Candidate | None = None) -> list[Subject]:
        """The checks of a function. The candidate tells which suite is meant, if need be."""
        if self.returns_nothing(name):
            raise NotChecked(RETURNS_NOTHING)
        function, captured = self._function(name), self.capture.calls.get(name)
        try:
            if self.suite or self.reference.source is not None:
                suite = self.suite or recognise(name, [(function, Mapped(name))])
            else:
                suite = (candidate and recognise(name, candidate)) or suites_with(name)[0]
                function = self._function(name, suite)
            subjects = list(self._subjects(self._bound(function, candidate), suite, captured))
        except Unloadable as error:
            raise Undecided(f"the reference cannot be loaded: {error}") from error
        if not subjects and self.capture.stopped:
            raise Undecided(f"the script stopped before it called this: {self.capture.stopped}")
        if not subjects and not function.signature.inputs:
            return [self._subject(self._bound(function, candidate), _Cases("none"))]
        if not subjects and self.settings.script:
            raise NotChecked("the script never calls it; give --inputs")
        if not subjects:
            raise NotChecked("no inputs are known; give --script or --inputs")
        if Clues(function.signature).reads_globals and not captured:
            raise Undecided(
                "it reads global variables: give a --script that sets them and calls it"
            )
        return subjects

    def _bound(self, function: Function, candidate: Candidate | None) -> Binding:
        signature, captured = function.signature, self.capture.calls.get(function.signature.name)
        if isinstance(function, FileFunction):
            # Cleared before each batch, a function that remembers will disagree with itself.
            function = replace(function, forgetful=Clues(signature).remembers)
            function = in_context(function, captured) if captured else function
        if "varargout" in signature.outputs:
            count = max(captured.nargout if captured else 1, len(signature.outputs) - 1)
            signature = with_outputs(signature, count)
        if candidate and not signature.outputs:
            signature = replace(signature, outputs=candidate[0][0].signature.outputs)
        return Binding((Part(function),), signature, Convention(self.settings.vectors or "1d"))

    def _function(self, name: str, suite: Suite | None = None) -> Function:
        if self.reference.source is None:
            suite = suite or self.suite or suites_with(name)[0]
            return self.reference.file_function(suite.signature(name), suite.folders)
        return self.reference.find(name)

    def _subjects(
        self, reference: Binding, suite: Suite | None, captured: Calls | None
    ) -> Iterator[Subject]:
        name = reference.signature.name
        contracts = suite.contracts_of(name) if suite else []
        calls = [arguments for arguments, _ in captured.made] if captured else []
        left_out = captured.left_out if captured else 0
        if captured and not calls:
            raise Undecided("the script's calls are too large to compare")
        if opaque := first_opaque(value for call in calls for value in call):
            if not contracts:
                raise Undecided(f"it is passed {opaque.what}, which cannot cross to the other side")
            calls, left_out = [], left_out + len(calls)
        if given := self.given.inputs_of(name):
            own = next((c for c in contracts[:1] if not c.agreement.traced), None)
            yield self._subject(reference, _Cases("--inputs", given), suite, own)
        trusted = [contract for contract in contracts if self._sets_agreement(contract, reference)]
        roles = _roles_by_contract(trusted, calls)
        if captured and calls and roles is None:
            yield replace(self._from_calls(reference, captured, suite), left_out=left_out)
        elif calls or not given:
            made = [as_made(call, roles or "") for call in calls]
            for contract in contracts:
                origin = "script, varied" if made else "generated"
                cases = _Cases(origin, Drawn(contract.specs), made, contract.weight)
                if contract.data:
                    cases = _Cases(contract.data[0], fixed=contract.data[1]())
                subject = self._subject(reference, cases, suite, contract)
                assert isinstance(subject.oracle, Live)
                oracle = replace(subject.oracle, excuse=contract.excuse)
                yield replace(subject, oracle=oracle, weight=contract.weight, left_out=left_out)

    def _sets_agreement(self, contract: Contract, reference: Binding) -> bool:
        """A plain function of the user's is judged as it would be under any other name."""
        if self.suite or self.is_builtin:
            return True
        if isinstance(contract.agreement, Classifier | Converged):
            return clues_of(reference).reaches_a_solver
        return not isinstance(contract.agreement, Rounding)

    def _from_calls(self, reference: Binding, captured: Calls, suite: Suite | None) -> Subject:
        function, calls = reference.parts[0].function, [call for call, _ in captured.made]
        assert isinstance(function, FileFunction)
        sample = sample_of(calls)
        reference = reproducing(reference, captured, sample)

        def probe(cases: Sequence[Case]) -> list[Outcome]:
            with function.session.hurried(_PROBE_SECONDS):
                return reference.run(cases)

        varied = vary(sample, reference.signature, reference.run, probe)
        made = [as_made(call, varied.roles) for call in calls]
        cases = _Cases("script, varied", varied.inputs, made, usual=VARIED_CASES)
        subject = self._subject(reference, cases, suite)
        assert isinstance(subject.oracle, Live)
        return replace(subject, oracle=replace(subject.oracle, doubt=varied.doubt))

    def _subject(
        self,
        reference: Binding,
        cases: _Cases,
        suite: Suite | None = None,
        contract: Contract | None = None,
    ) -> Subject:
        name, inputs, fixed = reference.signature.name, cases.inputs, cases.fixed
        # Not from a timing, which would make the number of cases vary from run to run.
        weight = cases.weight or max(
            1 + inputs.typical_bulk() // 10_000 if isinstance(inputs, Drawn) else 1,
            _SOLVER_WEIGHT if Clues(reference.signature).calls_a_solver else 1,
        )
        wanted = self.settings.cases or cases.usual
        drawn = max(min(wanted, 6), math.ceil(wanted / weight))
        if isinstance(inputs, Drawn) and not inputs.can_vary():
            drawn, fixed = 0, fixed or [Case((), "")]
        # A function's cases do not depend on which other functions are checked.
        seed = self.settings.seed * 2**32 + zlib.crc32(plain(name).encode())

        def sample() -> list[Case]:
            return [*fixed[:1], *next(inputs.batches(0, _SAMPLE), [])]

        if "varargout" in reference.parts[0].function.signature.outputs:
            reference = with_every_output(reference, sample())
        preset = (
            contract.agreement if contract and self._sets_agreement(contract, reference) else None
        )
        agreement = fitted_agreement(reference, preset, sample)
        if isinstance(preset, Rounding) and any(case.captured for case in fixed):
            # A contract keeps clear of lost digits, but a script may not.
            agreement = replace(preset, rough=Clues(reference.signature).loses_digits)
        marks = suite.contracts_of(name)[0] if suite else Contract(name)
        return Subject(
            reference.signature,
            agreement,
            Live(reference, inputs, agreement, drawn, seed, fixed),
            cases.origin,
            suite.name if suite else "",
            marks.labels,
            marks.unrolled,
            weight,
            marks.optional,
        )


def _roles_by_contract(contracts: Sequence[Contract], calls: Sequence[Arguments]) -> str | None:
    """The arguments' roles, if a contract can supply the cases beside these calls."""
    for spec in {id(spec): spec for contract in contracts for spec in contract.specs}.values():
        if all(map(spec.fits, calls)):
            return spec.own_roles
    return None
