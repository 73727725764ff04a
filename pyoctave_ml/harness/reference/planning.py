"""Making the checks of a live reference's functions: on which inputs, under which agreement."""

import math
import shlex
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import ClassVar

from pyoctave_ml import syntax
from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.calling.binding import Binding, Candidate, Part, declared
from pyoctave_ml.harness.checks import Check
from pyoctave_ml.harness.compare import Rounding
from pyoctave_ml.harness.contracts import Catalogue, Contract, Suite
from pyoctave_ml.harness.discovery.definitions import is_octave
from pyoctave_ml.harness.discovery.mappings import Mapped
from pyoctave_ml.harness.discovery.pairing import OPTIONAL
from pyoctave_ml.harness.discovery.sides import Side, existing
from pyoctave_ml.harness.inputs.captured.output_profile import OutputProfile
from pyoctave_ml.harness.inputs.captured.size_relations import Layouts
from pyoctave_ml.harness.inputs.captured.variation import as_made, sample_of, vary
from pyoctave_ml.harness.inputs.cases import Case, Inputs
from pyoctave_ml.harness.inputs.code_facts import CodeFacts
from pyoctave_ml.harness.inputs.given import Given
from pyoctave_ml.harness.inputs.language import parse_blocks, parse_spec
from pyoctave_ml.harness.inputs.proposals import answered_spec
from pyoctave_ml.harness.inputs.spec import Drawn
from pyoctave_ml.harness.names import plain
from pyoctave_ml.harness.reasons import Discard, NotChecked, Omission, Undecided
from pyoctave_ml.harness.reference.costing import cost_of_noise, cost_of_size, cost_of_work, is_long
from pyoctave_ml.harness.reference.fitting import facts_of, fitted_agreement, with_every_output
from pyoctave_ml.harness.reference.forms import in_each_form
from pyoctave_ml.harness.reference.live import Live
from pyoctave_ml.harness.reference.own_examples import examples_of, scripts_calling
from pyoctave_ml.harness.reference.passed_handles import PassedHandles
from pyoctave_ml.harness.reference.recognition import recognise
from pyoctave_ml.harness.reference.script_calls import in_context, reproducing
from pyoctave_ml.harness.reference.seeding import Seeded, seeded
from pyoctave_ml.harness.settings import Settings
from pyoctave_ml.runtime.capture import Calls, Capture, capture
from pyoctave_ml.runtime.functions import FileFunction, Function
from pyoctave_ml.runtime.octave.serving import Servers
from pyoctave_ml.runtime.protocol.outcomes import Outcome
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.roles import Convention, Roles
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.protocol.values import Arguments, first_opaque, handles_in
from pyoctave_ml.runtime.protocol.wire import pack
from pyoctave_ml.runtime.session import Session

# Variation does not know where a function's edges are, as a contract does, so it takes more cases.
CASES, VARIED_CASES, FEWEST_CASES, SEARCHED_CASES = 200, 600, 6, 2000
_PROBE_SECONDS, _SCRIPT_TIMEOUTS, _SAMPLE = 2, 6, 24
_SOLVER = "the reference calls a solver, which stops short of the exact answer; see --rtol"
_INFERRED = "its inputs were inferred from the code: if it is never called so, edit the spec below"


@dataclass(frozen=True)
class _Cases:
    """Where a check's cases come from. Without a `cost`, their size gives one."""

    origin: str
    inputs: Inputs = field(default_factory=lambda: Drawn([]))
    fixed: Sequence[Case] = ()
    usual: int = CASES
    cost: int = 0
    left_out: int = 0
    waiver: Callable[[Arguments], str | None] | None = None
    discard: Callable[[Case, Arguments], Discard | None] | None = None
    originals: Sequence[Case] = ()


class Planner:
    is_live: ClassVar[bool] = True

    def __init__(
        self, side: Side, settings: Settings, catalogue: Catalogue, *, records: bool = False
    ) -> None:
        self._records, self._servers = records, Servers(settings.pkg)
        self.side, self.settings, self.catalogue = side, settings, catalogue
        self.label, self.seed, self.is_builtin = side.label, settings.seed, side.is_builtin
        self.suite_name, self.suite = settings.suite, catalogue.named(settings.suite)
        self._notes: list[str] = []
        self._notes_on: dict[str, list[str]] = defaultdict(list)
        if not (side.is_builtin or any(f.signature.readable for f in side.functions)):
            rule = "each must be in a file at the top of the folder, or in a +package"
            raise CannotRun(f"{side.label} holds no function: {[*side.problems, rule][0]}")
        self._is_octave = all(f.signature.language == "Octave" for f in side.functions)
        if self._is_octave:
            side.session("Octave").start()
        self._given, self.capture = Given(settings.inputs), Capture({}, "")
        self._self_supplied: Sequence[str] = ()  # Those that may find inputs in their own files.

    @property
    def octave_version(self) -> str:
        return self.side.octave_version

    @property
    def notes(self) -> list[str]:
        """In the order of the functions, whichever lane came to them first."""
        own = (note for name in self.names() for note in self._notes_on.get(name, ()))
        return list(dict.fromkeys([*self._notes, *own]))

    def names(self) -> list[str]:
        if not self.is_builtin:  # What an unreadable file seems to define is asked for too.
            signatures = (function.signature for function in self.side.functions)
            return list(dict.fromkeys(each.name for each in signatures if not each.imported))
        suites = [self.suite] if self.suite else self.catalogue.suites
        return list(dict.fromkeys(name for suite in suites for name in suite.names))

    def default_names(self) -> list[str]:
        return self.catalogue.default.names if self.is_builtin and not self.suite else self.names()

    def returns_nothing(self, name: str) -> bool:
        named = [f.signature for f in self.side.functions if f.signature.name == name]
        return not (self.is_builtin or any(signature.returns for signature in named))

    def slow_names(self) -> list[str]:
        seconds = {name: max(c.slow.values()) for name, c in self.capture.calls.items() if c.slow}
        return sorted(seconds, key=seconds.__getitem__, reverse=True)

    def calls(self) -> dict[str, list[str]]:
        """A suite's own files are not read: each of its functions is an exercise."""
        files = {f.signature.name: f.signature.file for f in self.side.functions}
        names = set(files)
        if self.settings.script:
            files["the script"] = existing(self.settings.script)
        optional = {OPTIONAL: self.side.optional} if self.side.optional else {}
        return optional | {
            caller: sorted(syntax.names_called(syntax.read_source(file)) & names - {caller})
            for caller, file in files.items()
            if file and (file.suffix == ".m" or is_octave(file)) and not file.is_dir()
        }

    def prepare(self, names: Sequence[str]) -> None:
        """Match the given inputs to these functions, and run the script."""
        settings = self.settings
        self._given = Given(settings.inputs_for(names))
        may_infer = settings.infers_inputs and self._is_octave and not self.is_builtin
        if may_infer and settings.inputs is None and not settings.script:
            self._self_supplied = names
        if not (self._given or settings.script):
            return
        try:
            functions = [self._function(name).signature for name in names]
        except LoadError as error:
            raise CannotRun(str(error)) from error
        self._given.assign(functions, [function.signature for function in self.side.functions])
        if settings.script is None or not names:
            return
        script = existing(settings.script)
        if not is_octave(script) or self.is_builtin or not self._is_octave:
            raise CannotRun(
                "--script needs a .m file, a live script or a notebook with an Octave kernel, "
                "and Octave code as the reference"
            )
        settings.progress(script.name, 0, 1)
        self.capture = self._capture(script, [f for f in functions if f.file != script])
        if self.capture.stopped:
            self._notes.append(f"{script.name} stopped early: {self.capture.stopped}")

    def _capture(
        self, script: Path | Mapping[str, Sequence[str]], functions: Sequence[Signature]
    ) -> Capture:
        timeout = _SCRIPT_TIMEOUTS * self.settings.timeout
        session = partial(Session, "Octave", timeout=timeout, packages=self.settings.pkg)
        return capture(script, functions, self.side.helpers, self.seed, session)

    @cached_property
    def _from_examples(self) -> dict[str, tuple[Calls, str]]:
        """The calls in each function's own tests and help, and which of those it has."""
        signatures = (function.signature for function in self.side.functions)
        functions = [
            each for each in signatures if each.name in self._self_supplied and each.readable
        ]
        for script, names in scripts_calling(functions).items():
            called = ", ".join(names)
            self._notes.append(
                f"{script.name} calls {called}: give it as --script to use its calls"
            )
        examples = {function.name: examples_of(function) for function in functions}
        functions = [function for function in functions if examples[function.name].code]
        if not functions:
            return {}
        found = self._capture({name: own.code for name, own in examples.items()}, functions)
        if found.stopped:
            self._notes.append(f"the examples in the .m files stopped early: {found.stopped}")
        return {name: (calls, examples[name].origin) for name, calls in found.calls.items()}

    def checks_of(self, name: str, port: Candidate | None = None) -> list[Check]:
        if self.returns_nothing(name):
            raise NotChecked(Omission.RETURNS_NOTHING)
        captured = self.capture.calls.get(name)
        try:
            function, suite = self._function(name), self.suite
            if not (suite or self.is_builtin):
                suite = recognise(self.catalogue, name, [(function, Mapped(name))])
            elif not suite and port:
                suite = recognise(self.catalogue, name, port)
            if self.is_builtin:
                suite = suite or self.catalogue.having(name)[0]
                function = self._function(name, suite)
            reference = self._bound(function, port, captured)
            checks = list(self._checks(reference, suite, captured))
            if not checks and self.capture.stopped:
                raise Undecided(f"the script stopped before it called this: {self.capture.stopped}")
            if not checks and not function.signature.inputs:
                return [self._check(reference, _Cases("none"))]
            if not checks and name in self._self_supplied:
                captured, origin = self._from_examples.get(name, (None, ""))
                reference = self._bound(function, port, captured)
                checks = list(self._checks(reference, None, captured)) or self._inferred(reference)
                if captured:
                    checks = [replace(check, inputs=f"{origin}, varied") for check in checks]
        except LoadError as error:
            raise Undecided(f"the reference cannot be loaded: {error}") from error
        if not checks:
            raise NotChecked(Omission.NEVER_CALLED if self.settings.script else Omission.NO_INPUTS)
        if facts_of(reference).reads_globals and not captured:
            raise Undecided(
                "it reads global variables: give a --script that sets them and calls it"
            )
        by_script = self.capture.calls.get(name)
        asked = by_script.nargout if by_script else 0
        script = existing(self.settings.script) if self.settings.script else None
        self._notes_on[name] += self.side.remarks_on([function], script)
        extra = getattr(reference.parts[0].function, "extra_seconds", 0.0)
        forms = (form for check in checks for form in in_each_form(check))
        return [replace(form, asked_outputs=asked, extra_seconds=extra) for form in forms]

    def _function(self, name: str, suite: Suite | None = None) -> Function:
        if not self.is_builtin:
            return self.side.find(name)
        suite = suite or self.suite or self.catalogue.having(name)[0]
        return self.side.file_function(suite.signature(name), suite.folders)

    def _bound(self, function: Function, port: Candidate | None, captured: Calls | None) -> Binding:
        signature = function.signature
        if isinstance(function, FileFunction):
            # Cleared before each batch, a function that remembers will disagree with itself.
            function = replace(function, forgetful=CodeFacts(signature).remembers)
            function = in_context(function, captured) if captured else function
        if port and not signature.outputs:
            signature = replace(signature, outputs=port[0][0].signature.outputs)
        vectors = self.settings.for_function(signature.name).vectors
        reference = Binding((Part(function),), signature, Convention(vectors or "1d"))
        if facts_of(reference).may_draw:
            reference = replace(reference, seed=self.seed)
        if "varargout" not in function.signature.outputs:
            return reference
        named = len(signature.outputs) - 1
        return reference.with_outputs(max(captured.nargout if captured else 1, named))

    def _checks(
        self, reference: Binding, suite: Suite | None, captured: Calls | None
    ) -> Iterator[Check]:
        name = reference.signature.name
        contracts = suite.contracts_of(name) if suite else []
        cost = 0
        if captured and not contracts and any(handles_in(call) for call, _ in captured.made):
            handles = self._handles(reference)
            captured, cost = handles.crossing(captured), handles.cost
        calls = [arguments for arguments, _ in captured.made] if captured else []
        left_out = captured.left_out if captured else 0
        if captured and not calls:
            raise Undecided("the script's calls are too large to compare")
        if opaque := first_opaque(value for call in calls for value in call):
            if not contracts:
                raise Undecided(f"it is passed {opaque.what}, which cannot cross to the other side")
            calls, left_out = [], left_out + len(calls)
        if given := self._given.inputs_of(name):
            own = next((c for c in contracts[:1] if not c.agreement.traced), None)
            cases = _Cases("--inputs", given, cost=cost, left_out=left_out)
            if captured and calls:  # The spec says what is valid, so they are not varied.
                reference = reproducing(reference, captured, sample_of(calls))
                usual = next(given.batches(0, 1))[0].roles
                made = [as_made(call, usual) for call in calls]
                cases = replace(cases, origin="script, --inputs", fixed=made)
            yield self._check(reference, cases, suite, own)
            return
        roles = _roles_by_contract([c for c in contracts if self._trusts(c, reference)], calls)
        if captured and calls and roles is None:
            yield self._varied(reference, captured, suite, cost)
        else:
            made = [as_made(call, roles or ()) for call in calls]
            for contract in contracts:
                specs = list(contract.specs)
                if self.suite or self.is_builtin:
                    specs += contract.waived_specs
                cases = _Cases("script, varied" if made else "generated", Drawn(specs), made)
                if contract.data:
                    cases = _Cases(contract.data[0], fixed=contract.data[1]())
                cases = replace(
                    cases, cost=contract.cost, left_out=left_out, waiver=contract.waiver
                )
                yield self._check(reference, cases, suite, contract)

    def _handles(self, reference: Binding) -> PassedHandles:
        function = reference.parts[0].function
        assert isinstance(function, FileFunction)
        own = {file.stem for folder in function.folders for file in folder.glob("*.m")}
        own |= set(self.names())
        script = None
        if self._records and self.settings.script:
            script = syntax.read_source(existing(self.settings.script))
        elif self._records:
            script = "\n".join(examples_of(function.signature).code)
        return PassedHandles(reference, own, partial(self._servers.of, function.folders), script)

    def _points(self, name: str) -> list[Arguments]:
        """Where the script called the handles that a function returned."""
        calls = self.capture.calls.get(name)
        points = {pack(point): point for point in (calls.points if calls else ())}
        return [point for point in points.values() if not first_opaque(point)]

    def _trusts(self, contract: Contract, reference: Binding) -> bool:
        """A plain function of the user's is judged as it would be under any other name."""
        if self.suite or self.is_builtin:
            return True
        if contract.agreement.needs_a_solver:
            return facts_of(reference).reaches_a_solver
        return not isinstance(contract.agreement, Rounding)

    def _varied(self, reference: Binding, captured: Calls, suite: Suite | None, cost: int) -> Check:
        calls = [call for call, _ in captured.made]
        sample = sample_of(calls)
        reference = reproducing(reference, captured, sample)
        probe = partial(_probe, reference)
        layouts = self._layouts(reference.signature)
        facts = facts_of(reference)
        varied = vary(sample, facts, reference.run, probe, layouts, partial(is_long, reference))
        made = [as_made(call, varied.roles) for call in calls]
        cases = _Cases("script, varied", varied.inputs, made, VARIED_CASES, discard=varied.discard)
        cases = replace(cases, cost=cost, left_out=captured.left_out, originals=varied.originals)
        return self._check(reference, cases, suite)

    def _inferred(self, reference: Binding) -> list[Check]:
        facts = facts_of(reference)
        if facts.acts_outside or not (text := answered_spec(facts, partial(_probe, reference))):
            return []
        name, inputs = reference.signature.name, Drawn([parse_spec(text)])
        spec = _quoted(f"{name}({text})")
        self._notes_on[name].append(f"inferred from the code: --inputs {spec}")
        cases = _Cases("inferred", inputs, usual=VARIED_CASES, discard=OutputProfile([]).discard)
        check = self._check(reference, cases)
        return [replace(check, advice=(*check.advice, _INFERRED))]

    def _layouts(self, signature: Signature) -> Layouts:
        """The matrices that the user declared to be unrolled in each argument."""
        texts = self.settings.for_function(signature.name).row_major
        shapes = {k: v for text in texts for k, v in declared(text, signature, {}).items()}
        return {name: parse_blocks(text) for name, text in shapes.items() if text}

    def _check(
        self,
        reference: Binding,
        cases: _Cases,
        suite: Suite | None = None,
        contract: Contract | None = None,
    ) -> Check:
        name, inputs, fixed = reference.signature.name, cases.inputs, cases.fixed
        is_fixed = isinstance(inputs, Drawn) and not inputs.can_vary()
        if is_fixed:
            fixed = fixed or [Case((), ())]
        sample = cache(lambda: [*fixed[:1], *next(inputs.batches(0, _SAMPLE), [])])
        drawing = Seeded(reference)
        if reference.seed is not None or reference.language == "Python":
            drawing = seeded(reference, self.seed, sample())
        reference, kept = drawing.reference, fixed[: drawing.room]
        left_out = cases.left_out + len(fixed) - len(kept)
        if "varargout" in reference.parts[0].function.signature.outputs:
            reference = with_every_output(reference, sample())

        preset = contract.agreement if contract and self._trusts(contract, reference) else None
        is_scripted = any(case.captured for case in kept)
        agreement = fitted_agreement(reference, preset, sample, is_scripted=is_scripted)
        if agreement.random:  # The contract leaves a port free to draw as it likes.
            reference = replace(reference, seed=None)

        count = self.settings.for_function(name).cases
        work = 1 if contract else cost_of_work(reference, sample)
        size = max(cases.cost or cost_of_size(reference, inputs), drawing.cost)
        cost = max(size, work) * cost_of_noise(reference, sample)
        wanted = count or cases.usual
        drawn = max(min(wanted, FEWEST_CASES), math.ceil(wanted / cost))
        if is_fixed:  # Each time that a case comes round, it gets other draws.
            drawn, kept = 0, [*kept] * (math.ceil(drawn / len(kept)) if drawing.room else 1)
        live = Live(
            reference,
            inputs,
            agreement,
            drawn,
            # A function's cases do not depend on which other functions are checked.
            seed=self.seed * 2**32 + zlib.crc32(plain(name).encode()),
            fixed=kept,
            waiver=cases.waiver,
            discard=cases.discard,
            budget=0 if count else SEARCHED_CASES // size,  # It counts its own steps.
            used_points=self._points(name),
            is_slow=work > 1,
            originals=cases.originals,
        )
        known = suite.contracts_of(name)[0] if suite else Contract(name)
        stops_short = isinstance(agreement, Rounding) and facts_of(reference).calls_a_solver
        return Check(
            reference.signature,
            agreement,
            live,
            cases.origin,
            suite.name if suite else "",
            known.labels,
            known.unrolled,
            cost,
            left_out,
            (_SOLVER,) if stops_short else (),
        )


def _quoted(spec: str) -> str:
    """For a shell. The usual way makes a spec with quotes in it hard to read, and so to edit."""
    is_plain = "'" in spec and not set(spec) & set('"$`\\!')
    return f'"{spec}"' if is_plain else shlex.quote(spec)


def _probe(reference: Binding, cases: Sequence[Case]) -> list[Outcome]:
    """Run the reference with little patience, on cases that may well be invalid."""
    function = reference.parts[0].function
    assert isinstance(function, FileFunction)
    with function.session.hurried(_PROBE_SECONDS, seeks_hangs=False):
        return reference.run(cases)


def _roles_by_contract(contracts: Sequence[Contract], calls: Sequence[Arguments]) -> Roles | None:
    """The arguments' roles, if a contract can supply the cases beside these calls."""
    for spec in {id(spec): spec for contract in contracts for spec in contract.specs}.values():
        if all(map(spec.fits, calls)):
            return spec.own_roles
    return None
