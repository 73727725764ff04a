"""Run small pieces of Octave in one real Octave, translate them, and compare the two sides.

    SNIPPETS = ["sum(A, 2)", "[y1, y2] = max(v);", snippet("upper(t)", t="'abc'")]

    @pytest.fixture(scope="module")
    def trial(tmp_path_factory):
        return Trial(SNIPPETS, tmp_path_factory.mktemp("trial"))

    @pytest.mark.parametrize("code", SNIPPETS, ids=str)
    def test_agrees(trial, code):
        trial.check(code)

A snippet is an expression, or statements whose outputs are `y`, `y1`, `y2` ..., or a whole function
file. Its arguments are the names in `GIVEN`, or in its own keywords, that it uses. Each is drawn by
Octave code, seeded, in which `m` and `n` are lengths and `turn` counts the rounds from 1.
Values, shapes, classes and printed text must agree, and Python must hold each as its `Kind` says.
"""

import contextlib
import importlib
import io
import json
import pkgutil
import re
import sys
import types
import warnings
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import scipy

from pyoctave_ml import syntax
from pyoctave_ml.runtime.launch import OCTAVE_SIDE
from pyoctave_ml.runtime.protocol import arithmetic
from pyoctave_ml.syntax import tree
from pyoctave_ml.translate import helpers
from pyoctave_ml.translate.code import Code, Effect, Outputs
from pyoctave_ml.translate.kinds import UNKNOWN, Of, Shape
from pyoctave_ml.translate.names import HELPERS
from pyoctave_ml.translate.observing import OBSERVER, Observer
from pyoctave_ml.translate.program import Module, Program
from tests.support import run_octave

GIVEN = {
    "s": "3 * randn()",
    "k": "randi(m)",  # A subscript of v, c and A's rows.
    "v": "3 * randn(1, m)",
    "w": "3 * randn(1, m)",
    "c": "3 * randn(m, 1)",
    "d": "3 * randn(m, 1)",
    "A": "3 * randn(m, n)",
    "B": "3 * randn(m, n)",
    "S": "randn(m) + m * eye(m)",
    "T": "randn(m, n, 2)",
}


@dataclass(frozen=True)
class Snippet:
    code: str
    given: tuple = ()
    fails: bool = False
    blind: bool = False
    rtol: float = 1e-10

    def __str__(self):
        given = "".join(f" | {name} = {code}" for name, code in self.given)
        return " ".join(self.code.split()) + given + " | blind" * self.blind


def snippet(code, *, fails=False, blind=False, rtol=1e-10, **given):
    """If it `fails`, Octave must raise in some round, and Python in the same ones. A `blind` one is
    translated from the kinds of its arguments alone, as code that never ran is."""
    return Snippet(code, tuple(given.items()), fails, blind, rtol)


def _as_snippet(code):
    return code if isinstance(code, Snippet) else Snippet(code)


def names_in(code):
    """Every name that a snippet uses, for tests that no built-in lacks one."""
    nodes = list(syntax.walk(syntax.parse(_as_snippet(code).code)))
    return {node.name for node in nodes if isinstance(node, tree.Name | tree.Handle)}


@dataclass(frozen=True)
class Value:
    """One of Octave's. `data` is an array of its size."""

    name: str
    is_sparse: bool
    data: np.ndarray

    @property
    def text(self):
        return bytes(self.data.ravel().astype(np.uint8)).decode(errors="replace")


def _read(shown):
    name, size, is_sparse, items = shown
    if name in ("cell", "struct"):
        data = np.empty(len(items), object)
        data[:] = [_read(item) if name == "cell" else _fields(*map(_read, item)) for item in items]
    elif len(items) == 2 * np.prod(size) > 0:
        data = np.array(items, float).view(complex).astype("F" if name == "single" else "D")
    else:
        dtype = {"logical": bool, "char": int}.get(name, name)
        data = np.array(items, float).astype(dtype) if items or 0 in size else np.zeros(size)
    return Value(name, bool(is_sparse), data.reshape(size, order="F"))


def _fields(names, values):
    return {name.text: value for name, value in zip(names.data.flat, values.data.flat, strict=True)}


def _held(value, kind):
    """An argument as Python holds that kind."""
    kind = UNKNOWN if kind.of is Of.UNKNOWN else kind  # Such as the items of a mixed cell.
    data, is_flat = value.data, min(value.data.shape) <= 1 and value.data.ndim == 2
    if value.name == "char":
        rows = [Value("char", False, row).text for row in data]
        return rows if len(rows) > 1 else "".join(rows)
    if value.name in ("cell", "struct"):

        def one(item):
            if value.name == "cell":
                return _held(item, kind.items or UNKNOWN)
            return {name: _held(each, kind.field(name) or UNKNOWN) for name, each in item.items()}

        if value.name == "struct" and data.size == 1 and not kind.is_list:
            return one(data.item())
        is_list = is_flat and kind.shape is not Shape.MATRIX
        return list(map(one, data.flat)) if is_list else [list(map(one, row)) for row in data]
    if kind.is_sparse or (kind is UNKNOWN and value.is_sparse):
        return scipy.sparse.csr_array(data)
    if kind.shape in (Shape.MATRIX, Shape.ARRAY):
        return (np.atleast_3d(data) if kind.shape is Shape.ARRAY else data).copy()
    if data.size == 1 and not kind.shape.is_vector:
        return (
            int(data.item()) if kind.of is Of.WHOLE else data.flat[0] if kind.dtype else data.item()
        )
    return data.flatten() if is_flat else data.copy()


def _compare(got, value, kind, rtol):
    data = value.data
    if value.name == "char":
        assert got == _held(value, kind) or [got] == [_held(value, kind)], (got, _held(value, kind))
    elif value.name in ("cell", "struct"):
        is_grid = kind.shape is Shape.MATRIX or min(data.shape) > 1
        items = [got] if isinstance(got, dict) and value.name == "struct" else got
        assert isinstance(items, list), f"{got!r} is no list"
        items = [item for row in items for item in row] if is_grid else items
        _compare_orientation(data, kind)
        for item, wanted in zip(items, data.flat, strict=True):
            if value.name == "cell":
                _compare(item, wanted, UNKNOWN, rtol)
                continue
            assert list(item) == list(wanted), (list(item), list(wanted))
            for name in wanted:
                _compare(item[name], wanted[name], UNKNOWN, rtol)
    elif value.name in ("double", "single", "logical") or "int" in value.name:
        _compare_numbers(got, value, kind, rtol)


def _compare_orientation(data, kind):
    if kind.shape.is_vector and data.size:
        across = data.shape[int(kind.shape is Shape.COLUMN)]
        assert across == 1, f"it is said to be a {kind.shape.name}, but Octave's is {data.shape}"


def _compare_numbers(got, value, kind, rtol):
    wanted = value.data
    if kind.of is not Of.UNKNOWN:
        assert scipy.sparse.issparse(got) == kind.is_sparse, f"{type(got)} is not held as {kind}"
    assert not isinstance(got, list | tuple | str), f"{got!r} is no array"
    got = got.toarray() if scipy.sparse.issparse(got) else np.asarray(got)
    if kind.of is not Of.UNKNOWN and got.size:
        held = {Of.LOGICAL: "b", Of.WHOLE: "ib", Of.DOUBLE: "fc" if got.ndim else "fcib"}
        assert kind.dtype or got.dtype.kind in held.get(kind.of, "fcib"), f"{got.dtype} for {kind}"
        assert (value.name == "logical") <= (got.dtype == bool), f"{got.dtype} is not logical"
        assert (kind.of is Of.LOGICAL) <= (value.name == "logical"), f"Octave's is {value.name}"
        if value.name not in ("double", "logical"):
            assert got.real.dtype == wanted.real.dtype == kind.dtype, (got.dtype, value.name, kind)
        assert value.name != "double" or not kind.dtype, f"{kind.dtype} is not double"
    dimensions = {Shape.SCALAR: 0, Shape.ROW: 1, Shape.COLUMN: 1, Shape.MATRIX: 2}.get(kind.shape)
    assert dimensions in (None, got.ndim) or not got.size, f"{got.shape} is no {kind.shape.name}"
    _compare_orientation(wanted, kind)
    if got.ndim > 1 and wanted.size:
        assert got.shape == wanted.shape + (1,) * (got.ndim - wanted.ndim), (
            got.shape,
            wanted.shape,
        )
    else:
        assert got.size == wanted.size, f"{got!r}, but Octave's is {wanted.shape}: {wanted}"
        assert wanted.size in (0, max(wanted.shape)), f"{got.shape}, but Octave's is {wanted.shape}"
    rtol = max(rtol, 1e-5) if value.name == "single" else rtol
    scale = np.abs(1.0 * wanted[np.isfinite(wanted)]).max(initial=0)
    got, wanted = (x.astype(complex if x.dtype.kind == "c" else float) for x in (got, wanted))
    np.testing.assert_allclose(got.reshape(wanted.shape), wanted, rtol, rtol * scale)


def helper_module():
    """Every helper, as `octave_helpers` would have them."""
    names = (f"{helpers.__name__}.{each.name}" for each in pkgutil.iter_modules(helpers.__path__))
    module = types.ModuleType(HELPERS)
    for source in (arithmetic, *map(importlib.import_module, names)):
        vars(module).update({k: v for k, v in vars(source).items() if not k.startswith("__")})
    return module


def _function(code, name, given):
    """A snippet as the text of a function file."""
    if code.lstrip().startswith("function"):
        own = syntax.parse(code).body[0].name
        return re.sub(rf"\b{own}\b", name, code)
    body = syntax.parse(code).body
    last = body[0].value if len(body) == 1 and isinstance(body[0], tree.Evaluate) else None
    is_expression = last and not isinstance(last, tree.Assign) and not code.rstrip().endswith(";")
    code = f"y = {code};" if is_expression else code
    names = sorted(names_in(code))
    outputs = ", ".join(each for each in names if re.fullmatch(r"y\d*", each))
    inputs = ", ".join(each for each in names if each in given)
    return f"function [{outputs}] = {name}({inputs})\n{code}\nend\n"


@contextlib.contextmanager
def _noting(note):
    try:
        yield
    except Exception as problem:
        problem.add_note(note)
        raise


class Trial:
    """Octave runs every snippet at once, in `folder`. `given` adds to `GIVEN` for all of them."""

    def __init__(self, snippets, folder, *, given=None, rounds=3):
        self.folder, self._modules, self._rounds = Path(folder), {}, defaultdict(list)
        observer, calls = Observer(), []
        for number, each in enumerate(dict.fromkeys(map(_as_snippet, snippets))):
            name, draws = f"snippet{number}", GIVEN | (given or {}) | dict(each.given)
            module = self._modules[each] = Module(name, name, _function(each.code, name, draws))
            watched = observer.watched(module.text, module.observed)
            (self.folder / f"{name}.m").write_text(module.text)
            (self.folder / f"watched_{name}.m").write_text(watched.replace(name, f"watched_{name}"))
            function = module.functions[0]
            drawn = ", ".join(f"({draws[p.name]})" for p in function.inputs if p.name in draws)
            calls.append(
                f"run_snippet(log, '{name}', {len(function.outputs)}, {rounds}, "
                f"@(m, n, turn) {{{drawn}}});"
            )
        self._run(calls)
        observer.read(self.folder / "kinds.log")
        self._helpers = helper_module()

    def _run(self, calls):
        (self.folder / "pyoctave_log_file.m").write_text(
            "function name = pyoctave_log_file()\n  name = 'kinds.log';\nend\n"
        )
        (self.folder / "every_snippet.m").write_text("\n".join(calls))
        run_octave(
            f"addpath('{OBSERVER}', '{OCTAVE_SIDE}', '{Path(__file__).parent}'); pyoctave_setup();"
            "warning('off', 'all'); log = fopen('values.log', 'w'); every_snippet; fclose(log);",
            self.folder,
            timeout=600,
        )
        for line in (self.folder / "values.log").read_text().splitlines():
            name, shown = json.loads(line)
            self._rounds[name].append(_read(shown).data.ravel())

    def _program(self, code):
        each = _as_snippet(code)
        module = self._modules[each]
        if each.blind:
            start, kinds = module.functions[0].start, module.observed.kinds
            module.observed.kinds = {k: v for k, v in kinds.items() if k[0] == start and k[2]}
        return Program(self.folder, [module]), module

    def source(self, code):
        """Its translation: a `Source`, with `text` and `gaps`."""
        program, module = self._program(code)
        return program.source(module)

    def check(self, code):
        """Assert that the translation has no gap, and agrees with Octave in every round."""
        program, module = self._program(code)
        source = program.source(module)
        with _noting(f"{module.text}\n{source.text}"):
            assert not source.gaps, f"not translated: {source.gaps}"
            self._check(_as_snippet(code), program, module, source.text)

    def _check(self, each, program, module, text):
        rounds, namespace = self._rounds[module.name], {}
        failures = [failure.text for *_, failure in rounds if failure.text]
        assert rounds and bool(failures) == each.fails, failures or "Octave did not fail"
        function = module.functions[0]
        kinds = module.parameter_kinds(function)[: rounds[0][0].data.size]
        codes = [Code(f"_given[{place}]", kind) for place, kind in enumerate(kinds)]
        match program.call(module.name, module.name, module, codes):
            case Effect((call,)):
                outputs = ()
            case Outputs(call, outputs):
                pass
            case result:
                call, outputs = str(result), (result.kind,)
        sys.modules[HELPERS] = self._helpers
        try:
            exec(text, namespace)
        finally:
            del sys.modules[HELPERS]
        for given, results, printed, failure in rounds:
            held = list(map(_held, given.data.flat, kinds))
            try:
                got, said = self._called(call, namespace | {"np": np, "_given": held})
            except Exception:
                if failure.text:
                    continue
                raise
            assert not failure.text, f"Python gave {got!r} for Octave's {failure.text}"
            assert said == printed.text, f"printed {said!r}, but Octave {printed.text!r}"
            got = got if len(outputs) > 1 else [got][: len(outputs)]
            for output, *compared in zip(
                function.outputs, got, results.data.flat, outputs, strict=True
            ):
                with _noting(f"in {output.name}, for {held}"):
                    _compare(*compared, each.rtol)
            for one, before in zip(held, given.data.flat, strict=True):
                _compare(one, before, UNKNOWN, 0)  # A function never changes its arguments.

    def _called(self, call, namespace):
        with (
            contextlib.redirect_stdout(io.StringIO()) as said,
            contextlib.chdir(self.folder),
            warnings.catch_warnings(action="ignore"),
        ):
            return eval(call, namespace), said.getvalue()
