"""Deciding what to check: which functions, on which inputs, against which reference."""

import math
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from pyoctave_ml.bridge.capture import Capture, capture
from pyoctave_ml.bridge.session import Session, Unloadable
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.agreement import Agreement
from pyoctave_ml.harness.binding import Binding, Mapped, Part
from pyoctave_ml.harness.contracts import SUITES, Contract, Suite
from pyoctave_ml.harness.contracts.recognition import Candidate, recognise, suites_with
from pyoctave_ml.harness.functions import FileFunction, Function
from pyoctave_ml.harness.inputs.captured.variation import sample_of, vary
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.clues import Clues
from pyoctave_ml.harness.inputs.given import Given
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.names import place_of, plain
from pyoctave_ml.harness.oracle import Live, NotChecked, Subject, Undecided
from pyoctave_ml.harness.replaying import in_context, reproducing
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.harness.sides import Side, existing
from pyoctave_ml.harness.tolerances import fitted_rounding
from pyoctave_ml.worker.calls import Convention
from pyoctave_ml.worker.outcomes import Outcome
from pyoctave_ml.worker.values import Arguments, first_opaque

# Variation does not know where a function's edges are, as a contract does, so it takes more cases.
CASES, VARIED_CASES = 200, 600
_PROBE_SECONDS, _SCRIPT_TIMEOUTS, _SOLVER_WEIGHT = 2, 6, 6


def chosen_suite(settings: Settings) -> Suite | None:
    if settings.suite and settings.suite not in SUITES:
        raise CannotRun(f"there is no suite {settings.suite}: choose from {', '.join(SUITES)}")
    return SUITES[settings.suite] if settings.suite else None


def selected(offered: Sequence[str], settings: Settings) -> list[str]:
    """Narrow a reference's functions to those of the suite, and to those asked for by name."""
    for name in settings.only:
        if place_of(name, offered) is None:
            raise CannotRun(f"the reference has no function {name}, only {', '.join(offered)}")
    suite = chosen_suite(settings)
    wanted = {plain(name) for name in settings.only or offered}
    return [n for n in offered if plain(n) in wanted and (not suite or suite.contracts_of(n))]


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

    def names(self) -> list[str]:
        """The functions that the reference offers."""
        if self.reference.source is not None:
            return self.reference.names()
        suites = [self.suite] if self.suite else SUITES.values()
        return list(dict.fromkeys(name for suite in suites for name in suite.names))

    def prepare(self, names: Sequence[str]) -> None:
        """Match the given inputs to these functions, and run the script."""
        if self.given:
            self.given.assign([self._function(name).signature for name in names])
        if self.settings.script is None or not names:
            return
        script = existing(self.settings.script)
        if script.suffix != ".m" or self.reference.source is None or not self.is_octave:
            raise CannotRun("--script needs a .m script, and .m files as the reference")
        self.settings.progress(script.name, 0, 1)
        session = Session(
            "Octave", timeout=_SCRIPT_TIMEOUTS * self.settings.timeout, packages=self.settings.pkg
        )
        functions = [self._function(name).signature for name in names]
        functions = [function for function in functions if function.file != script]
        self.capture = capture(
            script, functions, self.reference.helpers, session, self.settings.seed
        )
        if self.capture.stopped:
            self.notes.append(f"{script.name} stopped early: {self.capture.stopped}")

    def subjects(self, name: str, candidate: Candidate | None = None) -> list[Subject]:
        """The checks of a function. The candidate tells which suite is meant, if need be."""
        function, captured = self._function(name), self.capture.calls.get(name)
        signature = function.signature
        if function.language == "Octave" and not signature.outputs:
            raise NotChecked("it returns nothing")
        if isinstance(function, FileFunction):
            function = self._with_state(function)
        if "varargout" in signature.outputs:
            count = max(captured.nargout if captured else 1, len(signature.outputs) - 1, 1)
            signature = replace(signature, outputs=(*signature.outputs, *["~"] * count)[:count])
        if candidate and not signature.outputs:
            signature = replace(signature, outputs=candidate[0][0].signature.outputs)
        convention = Convention(self.settings.vectors or "1d")
        reference = Binding((Part(function),), signature, convention)
        calls = sample_of([arguments for arguments, _ in captured.made]) if captured else []
        try:
            if self.suite or self.reference.source is not None:
                suite = self.suite or recognise(name, [(function, Mapped(name))])
            else:
                suite = (candidate and recognise(name, candidate)) or suites_with(name)[0]
            subjects = list(self._subjects(reference, suite, calls))
        except Unloadable as error:
            raise Undecided(f"the reference cannot be loaded: {error}") from error
        if not subjects and self.capture.stopped:
            raise Undecided(f"the script stopped before it called this: {self.capture.stopped}")
        if not subjects and not signature.inputs:
            return [self._generic(reference, Drawn([]), "none")]
        if not subjects and self.settings.script:
            raise NotChecked("the script never calls it; give --inputs")
        if not subjects:
            raise NotChecked("no inputs are known; give --script or --inputs")
        if Clues(signature).reads_globals and not captured:
            raise Undecided(
                "it reads global variables: give a --script that sets them and calls it"
            )
        return subjects

    def _with_state(self, function: FileFunction) -> FileFunction:
        """Cleared before each batch, a function that remembers will disagree with itself."""
        function = replace(function, forgetful=Clues(function.signature).says("persistent"))
        captured = self.capture.calls.get(function.signature.name)
        return in_context(function, captured) if captured else function

    def _function(self, name: str, suite: Suite | None = None) -> Function:
        if self.reference.source is None:
            suite = suite or self.suite or suites_with(name)[0]
            return self.reference.file_function(suite.signature(name), suite.folders)
        return self.reference.find(name)

    def _subjects(
        self, reference: Binding, suite: Suite | None, calls: list[Arguments]
    ) -> Iterator[Subject]:
        name = reference.signature.name
        contracts = suite.contracts_of(name) if suite else []
        if suite and self.reference.source is None:
            function = self._function(name, suite)
            reference = Binding((Part(function),), function.signature)
        opaque = first_opaque(value for call in calls for value in call)
        if opaque and not contracts:
            raise Undecided(f"it is passed {opaque.what}, which cannot cross to the other side")
        calls, suite_name = [] if opaque else calls, suite.name if suite else ""
        if inputs := self.given.inputs_of(name):
            subject = self._generic(reference, inputs, "--inputs", contracts)
            yield replace(subject, suite=suite_name)
        fitting = [spec for c in contracts for spec in c.specs if all(map(spec.fits, calls))]
        if calls and not fitting:
            yield replace(self._from_calls(reference, calls), suite=suite_name)
        elif calls or not inputs:
            examples = [Case(call, fitting[0].own_roles) for call in calls]
            for contract in contracts:
                subject = self._from_contract(reference, contract, examples)
                yield replace(subject, suite=suite_name)

    def _live(
        self,
        reference: Binding,
        inputs: Inputs,
        agreement: Agreement,
        weight: int = 1,
        usual: int = CASES,
    ) -> Live:
        cases = self.settings.cases or usual
        count = max(min(cases, 6), math.ceil(cases / weight))
        # A function's cases do not depend on which other functions are checked.
        seed = self.settings.seed * 2**32 + zlib.crc32(plain(reference.signature.name).encode())
        return Live(reference, inputs, agreement, count, seed)

    def _from_contract(
        self, reference: Binding, contract: Contract, examples: Sequence[Case]
    ) -> Subject:
        origin = "script, varied" if examples else "generated"
        if contract.data:
            origin, examples = contract.data[0], contract.data[1]()
        live = self._live(
            reference, Drawn(contract.specs, examples), contract.agreement, contract.weight
        )
        return Subject(
            reference.signature,
            contract.agreement,
            replace(live, excuse=contract.excuse),
            origin,
            labels=contract.labels,
            unrolled=contract.unrolled,
            weight=contract.weight,
        )

    def _generic(
        self,
        reference: Binding,
        inputs: Inputs,
        origin: str,
        contracts: Sequence[Contract] = (),
        usual: int = CASES,
    ) -> Subject:
        has_own = contracts and not contracts[0].agreement.traced
        agreement = contracts[0].agreement if has_own else fitted_rounding(reference, inputs)
        # Not from a timing, which would make the number of cases vary from run to run.
        weight = 1 + inputs.typical_bulk() // 10_000 if isinstance(inputs, Drawn) else 1
        weight = max(weight, _SOLVER_WEIGHT * Clues(reference.signature).calls_a_solver)
        live = self._live(reference, inputs, agreement, weight, usual)
        return Subject(reference.signature, agreement, live, origin, weight=weight)

    def _from_calls(self, reference: Binding, calls: list[Arguments]) -> Subject:
        function, captured = (
            reference.parts[0].function,
            self.capture.calls[reference.signature.name],
        )
        assert isinstance(function, FileFunction)
        reference = reproducing(reference, captured, calls)

        def probe(cases: Sequence[Case]) -> list[Outcome]:
            with function.session.hurried(_PROBE_SECONDS):
                return reference.run(cases)

        inputs, doubt = vary(calls, reference.signature, reference.run, probe)
        subject = self._generic(reference, inputs, "script, varied", usual=VARIED_CASES)
        assert isinstance(subject.oracle, Live)
        return replace(subject, oracle=replace(subject.oracle, doubt=doubt))
