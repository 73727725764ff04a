"""What a piece of code reads, binds and changes in place.

In doubt it errs towards more: a statement that runs needlessly can only fail aloud, but one that is
wrongly left out would give a wrong constant.
"""

from __future__ import annotations

import ast
import functools
import inspect
import re
from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

import numpy as np

from .context import (
    ANY_NAME,
    CLOSURES,
    EVERYWHERE,
    PATH,
    QUIET,
    RANDOM,
    SEED,
    SIBLINGS,
    Context,
    Import,
    Summary,
    imports_of,
    outside,
)
from .reading import dotted

if TYPE_CHECKING:
    _Function = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
    _Comprehension = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp

_CHANGING_METHODS = re.compile(
    r"append|extend|insert|remove|pop(item)?|clear|sort|reverse|add|discard|(.*_)?update|fill|put"
    r"|set(default|flags|field)|itemset|resize|partition|byteswap|__(set|del|i).*"
)
_READING_METHODS = {
    *(name for kind in (np.ndarray, str, list, dict, set) for name in dir(kind)),
    *("head", "tail", "describe", "info", "plot", "hist", "predict", "score", "toarray"),
}
_CHANGES_FIRST_ARGUMENT = re.compile(
    r"shuffle|fill_diagonal|put(mask|_along_axis)?|place|copyto|at|(set|del)(attr|item)|next"
    r"|heap(push|pop|ify|replace|pushpop)|insort.*|i(add|sub|mul|truediv|concat|or|and)|readinto"
)
_SHARES_MEMORY = re.compile(
    r"reshape|ravel|view|transpose|squeeze|swapaxes|moveaxis|expand_dims|as.*array|asmatrix"
    r"|atleast_.d|flip(lr|ud)?|.?split|nditer|get(attr)?|setdefault|pop|values|items"
    r"|vars|partial|enumerate|zip|reversed|sorted|iter|list|tuple|dict"
)
_SETTING = re.compile(r"set(_(?!print|opt).*|context|default|recursionlimit)|update|getcontext")
_ONLY_DRAW = {"<matplotlib>", "<pylab>", "<seaborn>"}
_DRAW = re.compile(r"((numpy|scipy)\.)?random\.(?!default_rng)[a-z_]+|.*\.rvs|torch\.(rand|manu).*")
_READS_FILES = re.compile(r"open|load(txt|mat)?|read_.*|genfromtxt|fromfile|imread|listdir|glob")
# Libraries whose functions change an argument only in the ways that are listed here.
_FAMILIAR = re.compile(
    r"numpy|scipy|pandas|sklearn|matplotlib|mpl_toolkits|pylab|seaborn|plotly|IPython|math|random"
    r"|os|sys|time|json|pickle|pprint|logging|warnings"
)


class Mark(Enum):
    """Something that code does, which no name stands for."""

    DRAWS = auto()
    READS_FILES = auto()
    CHANGES_FOLDER = auto()
    MAKES_WARNINGS_ERRORS = auto()
    IMPORTS_BY_TEXT = auto()
    LOOKS_UP_BY_TEXT = auto()


class Effects(ast.NodeVisitor):
    """Collects the effects of the code that it visits on the names around that code."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.reads: set[str] = set()
        self.binds: set[str] = set()
        self.always_binds: set[str] = set()
        self.changes: set[str] = set()
        # What it hands to a function of which nothing is known, for no result.
        self.may_change: set[str] = set()
        self.imports: set[Import] = set()
        self.marks: set[Mark] = set()
        # What the functions that it defines do once they are called.
        self.later_imports: set[Import] = set()
        self.later_marks: set[Mark] = set()
        self.later_reads: set[str] = set()
        self.later_binds: set[str] = set()
        self.later_changes: set[str] = set()
        self.attributes: set[str] = set()
        # A function can be kept for later only if it is a method, is nested or is used as a value.
        self.values: set[str] = set()
        self.has_inner_functions = False
        # The outer names whose objects each name may share memory with.
        self.shares: dict[str, set[str]] = {}
        self._globals: set[str] = set()
        self._returns: set[str] = set()
        self._keeps_state = False
        self._in_function = False

    @property
    def has_code(self) -> bool:
        return bool(
            self.later_reads or self.later_binds or self.later_changes or self.later_imports
        )

    def visit_all(self, nodes: Iterable[ast.AST | None]) -> None:
        for node in filter(None, nodes):
            self.visit(node)

    def summarise(self, node: _Function) -> Summary:
        self._in_function = True
        parameters = [each.arg for each in node.args.posonlyargs + node.args.args]
        for name, default in zip(parameters[::-1], node.args.defaults[::-1]):
            self.shares[name] = self._origins(default)
        self.visit_all(node.body if isinstance(node.body, list) else [ast.Return(node.body)])
        if getattr(node, "name", "") == "__init__":
            self._returns |= self.shares.get("self", set())
        outer = {name for name in self.changes - self._locals(node) if not name.startswith("<")}
        keeps_state = self._keeps_state or bool(outer or self.binds & self._globals)
        return Summary(parameters, self.changes, self._returns, keeps_state)

    def _locals(self, node: _Function) -> set[str]:
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        return (parameters | self.binds) - self._globals

    def _bind(self, name: str) -> None:
        self.binds.add(name)
        self.always_binds.add(name)

    def _assign(self, target: ast.expr, origins: set[str]) -> None:
        self.visit(target)
        if isinstance(target, (ast.Tuple, ast.List)):
            for part in target.elts:
                self._assign(part, origins)
        else:
            self.shares.setdefault(_root(target), set()).update(origins)

    def _branches(self, *branches: Sequence[ast.AST | None]) -> None:
        """Visit alternatives, of which one runs."""
        before, after = self.always_binds, []
        for branch in branches:
            self.always_binds = set(before)
            self.visit_all(branch)
            after.append(self.always_binds)
        self.always_binds = set.intersection(*after)

    def _merge(self, inner: Effects, local: set[str]) -> None:
        self.later_reads |= inner.later_reads - local
        self.values |= inner.values - local
        self.later_binds |= inner.later_binds
        self.later_imports |= inner.later_imports
        self.later_marks |= inner.later_marks
        self.later_changes |= inner.later_changes - local
        self.attributes |= {name for name in inner.attributes if name.split(".")[0] not in local}

    def _origins(self, node: ast.AST) -> set[str]:
        """The outer names whose objects this expression's value may share memory with."""
        parts: Iterable[ast.AST] = ()
        if self._is_globals(node):
            return {ANY_NAME}
        if isinstance(node, ast.Name):
            if node.id not in self.always_binds and (library := self._library(node)):
                return {library}
            is_outer = node.id not in self.always_binds and not self.context.is_library(node.id)
            return self.shares.get(node.id, set()) | ({node.id} if is_outer else set())
        if isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred, ast.keyword)):
            is_number = getattr(node, "attr", "") in ("shape", "size", "ndim")
            is_in_library = isinstance(node, ast.Attribute) and self._library(node.value)
            parts = [] if is_number or is_in_library else [node.value]
        elif isinstance(node, (ast.Tuple, ast.List, ast.Dict, ast.IfExp, ast.BoolOp)):
            parts = ast.iter_child_nodes(node)
        elif isinstance(node, (ast.ListComp, ast.DictComp)):
            item = node.elt if isinstance(node, ast.ListComp) else node.value
            return self._comprehension(node)._origins(item)
        elif isinstance(node, ast.Call):
            callee = dotted(node.func)
            if summaries := self.context.summaries(callee):
                return {name for each in summaries for name in self._at(node, each, each.returns)}
            if _SHARES_MEMORY.fullmatch(callee.split(".")[-1]) or _works_in_place(node):
                parts = [*node.args, *node.keywords, *([node.func] if "." in callee else [])]
            elif callee.split(".")[-1] == "copy":
                copied = [node.func, *node.args]
                parts = [each for each in copied if self.context.is_nested(_root(each))]
        return {name for part in parts for name in self._origins(part)}

    def _is_globals(self, node: ast.AST) -> bool:
        if isinstance(node, ast.Subscript):
            return self.context.full_name(dotted(node.value)) == "sys.modules"
        if not isinstance(node, ast.Call) or node.args:
            return False
        return dotted(node.func) in (
            ("globals",) if self._in_function else ("globals", "locals", "vars")
        )

    def _library(self, node: ast.expr) -> str | None:
        """The state of the library that a name such as `np` stands for."""
        name = dotted(node)
        if not (self.context.is_module(name) and self.context.is_library(name)):
            return None
        return None if self.context.owners[name] in _ONLY_DRAW else self.context.owners[name]

    def _at(self, call: ast.Call, summary: Summary, names: set[str]) -> set[str]:
        """Translate names inside a function into the names of its caller."""
        given = list(call.args)
        if summary.parameters[:1] in (["self"], ["cls"]):
            is_method = isinstance(call.func, ast.Attribute)
            given.insert(0, call.func if is_method else ast.Constant(None))
        passed: list[ast.AST] = [each for each in call.keywords if each.arg in names]
        for index, argument in enumerate(given):
            known = index < len(summary.parameters) and not isinstance(argument, ast.Starred)
            if summary.parameters[index] in names if known else names:
                passed.append(argument)
        own = names - set(summary.parameters) if self.context.defines(dotted(call.func)) else set()
        return own.union(*map(self._origins, passed))

    def _change(self, node: ast.expr) -> None:
        self.changes |= self._origins(node)
        if self.context.full_name(dotted(node)) == "sys.path":
            self.changes.add(PATH)
        elif _root(node) == "__builtins__":
            self.changes.add(EVERYWHERE)
        elif self.context.is_library(first := dotted(node).split(".")[0]):
            # A library that came by a star import is known only to the file that it came from.
            owner = self.context.owners.get(first) or self.context.owners.get(ANY_NAME)
            if (
                owner
                and owner not in _ONLY_DRAW
                and first not in self.binds - self.context.owners.keys()
            ):
                self.changes.add(owner)

    def visit_Name(self, node: ast.Name, is_called: bool = False) -> None:
        if not isinstance(node.ctx, ast.Store) and node.id not in self.always_binds:
            self.reads.add(node.id)
            if not is_called:
                self.values.add(node.id)
            if self.context.is_iterator(node.id):
                self.changes.add(node.id)
        if not isinstance(node.ctx, ast.Load):
            self._bind(node.id)

    def visit_Attribute(self, node: ast.Attribute | ast.Subscript) -> None:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            self.attributes.add(dotted(node))
            if dotted(node).endswith(".__dict__") and self.context.is_from_sibling(_root(node)):
                self.marks.add(Mark.LOOKS_UP_BY_TEXT)
        else:
            self._change(node if dotted(node).endswith(".path") else node.value)

    visit_Subscript = visit_Attribute

    def visit_Assign(self, node: ast.Assign) -> None:
        self.visit(node.value)
        origins = self._origins(node.value)
        for target in node.targets:
            self._assign(target, origins)

    def visit_AnnAssign(self, node: ast.AnnAssign | ast.NamedExpr) -> None:
        if node.value:
            self.visit_Assign(ast.Assign([node.target], node.value))

    visit_NamedExpr = visit_AnnAssign

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        self.visit(node.value)
        self.reads |= {_root(node.target)} - self.always_binds
        self._change(node.target)
        self._assign(node.target, self._origins(node.target))

    def visit_Expr(self, node: ast.Expr) -> None:
        self.generic_visit(node)
        if isinstance(node.value, ast.Call) and self._is_unfamiliar(node.value.func):
            self.may_change.update(*map(self._origins, ast.iter_child_nodes(node.value)))

    def _is_unfamiliar(self, callee: ast.expr) -> bool:
        first = _root(callee)
        if self.context.summaries(dotted(callee)):
            return False
        if self.context.is_library(first) and first in self.context.owners:
            package = self.context.full_name(first).split(".")[0]
            return not (_FAMILIAR.fullmatch(package) or self.context.is_from_sibling(first))
        is_own = first not in self.context.owners and not self.context.is_library(first)
        return is_own and not isinstance(callee, ast.Attribute)

    def visit_Return(self, node: ast.Return) -> None:
        self.generic_visit(node)
        self._returns |= self._origins(node.value) if node.value else set()

    def visit_Global(self, node: ast.Global) -> None:
        self._globals.update(node.names)

    def visit_Nonlocal(self, node: ast.Nonlocal) -> None:
        self.changes.add(CLOSURES)

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.imports.update(imports_of(node))
        for each in node.names:
            if each.asname or isinstance(node, ast.ImportFrom):
                self._bind(each.asname or each.name)
            else:  # `import a.b` adds to an earlier `import a.c`.
                self.binds.add(each.name.split(".")[0])

    visit_ImportFrom = visit_Import

    def visit_If(self, node: ast.If | ast.While) -> None:
        self.visit(node.test)
        self._branches(node.body, node.orelse)

    visit_While = visit_If

    def visit_For(self, node: ast.For) -> None:
        self.visit(node.iter)
        self._branches([ast.Assign([node.target], node.iter), *node.body], node.orelse)

    def visit_Try(self, node: ast.Try) -> None:
        self._branches(node.body + node.orelse, *([handler] for handler in node.handlers))
        self.visit_all(node.finalbody)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        if node.name:
            self._bind(node.name)
        self.generic_visit(node)

    def visit_match_case(self, node: ast.AST) -> None:
        self.binds |= {getattr(each, "name", None) or "" for each in ast.walk(node)} - {""}
        self._branches(list(ast.iter_child_nodes(node)), [])

    def _comprehension(self, node: _Comprehension) -> Effects:
        """The scope in which a comprehension computes its items."""
        inner = Effects(self.context)
        inner.always_binds, inner.shares = set(self.always_binds), dict(self.shares)
        for loop in node.generators:
            inner.visit_all([ast.Assign([loop.target], loop.iter), *loop.ifs])
        return inner

    def visit_ListComp(self, node: _Comprehension) -> None:
        inner = self._comprehension(node)
        inner.visit_all([node.key, node.value] if isinstance(node, ast.DictComp) else [node.elt])
        self.reads |= inner.reads
        self.changes |= inner.changes
        self.marks |= inner.marks
        local = {
            name.id
            for loop in node.generators
            for name in ast.walk(loop.target)
            if isinstance(name, ast.Name)
        }
        self.binds |= inner.binds - local
        self._merge(inner, local)

    visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_ListComp

    def visit_FunctionDef(self, node: _Function) -> None:
        self.visit_all([*node.args.defaults, *node.args.kw_defaults])
        inner = Effects(self.context)
        inner.summarise(node)
        local = inner._locals(node)
        self.later_reads |= inner.reads - local
        self.later_binds |= inner.binds & inner._globals
        self.later_changes |= inner.changes - local
        self.later_imports |= inner.imports
        self.later_marks |= inner.marks
        if inner.later_changes & local:
            self.later_changes.add(CLOSURES)
        self.has_inner_functions |= inner.has_code
        self._merge(inner, local)
        if not isinstance(node, ast.Lambda):
            self._define(node)

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        inner = Effects(self.context)
        fields = [each.annotation for each in node.body if isinstance(each, ast.AnnAssign)]
        inner.visit_all([*node.bases, *node.keywords, *fields, *node.body])
        self.reads |= inner.reads - self.always_binds
        self.changes |= inner.changes
        for base in node.bases:
            if self.context.sees_subclasses(_root(base)) and not self.context.is_library(
                _root(base)
            ):
                self._change(base)
        self.has_inner_functions = True
        self._merge(inner, set())
        self._define(node)

    def _define(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> None:
        self.visit_all(ast.Call(each, [], []) for each in node.decorator_list)
        self._bind(node.name)

    def visit_Call(self, node: ast.Call) -> None:
        if isinstance(node.func, ast.Name):
            self.visit_Name(node.func, is_called=True)
        else:
            self.visit(node.func)
        self.visit_all([*node.args, *node.keywords])
        if dotted(node.func) == "exec":
            self.reads.update(re.findall(r"\w+", " ".join(_texts(node))))
            if not self._in_function or any(map(self._is_globals, node.args)):
                self.changes.add(ANY_NAME)
        if dotted(node.func) == "map" and node.args:
            self._call(ast.Call(node.args[0], node.args[1:], []))
        self._call(ast.Call(self.context.unaliased(node.func), node.args, node.keywords))

    def _call(self, node: ast.Call) -> None:
        """Note what a call changes: by its summaries if it is the user's, else by its name."""
        callee = dotted(node.func)
        first, last = callee.split(".")[0], callee.split(".")[-1]
        summaries = self.context.summaries(callee)
        for summary in summaries:
            self.changes |= self._at(node, summary, summary.changes)
            self.changes |= (summary.changes & {RANDOM, SEED}) | outside(summary.changes)
            self._keeps_state |= summary.keeps_state
            if summary.keeps_state and not self.context.defines(callee):
                self.changes.add(SIBLINGS)
        if not summaries:
            for argument in _written_by_library(node, callee):
                self._change(argument)
        full = self.context.full_name(callee)
        if not summaries and (mark := self._mark(node, full)):
            self.marks.add(mark)
        if RANDOM in self.changes or _DRAW.fullmatch(full):
            self.marks.add(Mark.DRAWS)
        if _DRAW.fullmatch(full):
            if last.endswith("seed"):
                self._bind(RANDOM)
                self.changes.add(SEED)
            self.changes.add(RANDOM)
        elif self.context.is_library(first) and not full.startswith("sys.path."):
            if last == "seterr":
                values = [*node.args, *(each.value for each in node.keywords)]
                is_quiet = all(_texts(each) in (["ignore"], ["warn"]) for each in values)
                self.changes.add(QUIET if is_quiet else EVERYWHERE)
            elif _SETTING.fullmatch(last) or (_CHANGING_METHODS.fullmatch(last) and first == "os"):
                self._change(node.func)
        elif isinstance(node.func, ast.Attribute):
            is_unknown = not summaries and last not in _READING_METHODS
            is_function = self.context.is_module(dotted(node.func.value))
            if (
                _CHANGING_METHODS.fullmatch(last) or is_unknown or _works_in_place(node)
            ) and not is_function:
                self._change(node.func.value)
            if last in ("append", "insert", "extend", "update"):
                held = self.shares.setdefault(_root(node.func), set())
                held.update(*map(self._origins, node.args))

    def _mark(self, call: ast.Call, name: str) -> Mark | None:
        if name == "os.chdir":
            return Mark.CHANGES_FOLDER
        if name in ("warnings.simplefilter", "warnings.filterwarnings") and "error" in _texts(call):
            return None if self._in_function else Mark.MAKES_WARNINGS_ERRORS
        if name in ("importlib.import_module", "__import__", "runpy.run_path", "runpy.run_module"):
            return Mark.IMPORTS_BY_TEXT
        if name in ("vars", "dir", "inspect.getmembers") and call.args:
            is_file = self.context.is_from_sibling(dotted(call.args[0]))
            return Mark.LOOKS_UP_BY_TEXT if is_file else None
        if name in ("eval", "exec", "globals") and self._in_function:
            return Mark.LOOKS_UP_BY_TEXT
        return Mark.READS_FILES if _READS_FILES.fullmatch(name.split(".")[-1]) else None


def summarise(context: Context, node: _Function) -> Summary:
    return Effects(context).summarise(node)


def _written_by_library(call: ast.Call, callee: str) -> list[ast.expr]:
    owner, _, name = callee.rpartition(".")
    function = vars(np).get(name)
    written = [keyword.value for keyword in call.keywords if keyword.arg == "out"]
    if isinstance(function, np.ufunc):
        return written + call.args[function.nin :]
    if _works_in_place(call):
        return written + call.args
    if owner in ("np", "numpy") and (position := _position_of_out(name)):
        written += call.args[position:]
    is_method = owner.split(".")[-1] in ("list", "dict", "set", "ndarray")
    if _CHANGES_FIRST_ARGUMENT.fullmatch(name) or (is_method and _CHANGING_METHODS.fullmatch(name)):
        written += call.args[:1]
    return written


@functools.cache
def _position_of_out(name: str) -> int | None:
    try:
        return list(inspect.signature(vars(np)[name]).parameters).index("out")
    except (KeyError, TypeError, ValueError):
        return None


def _works_in_place(call: ast.Call) -> bool:
    options = {each.arg or "": getattr(each.value, "value", None) for each in call.keywords}
    overwrites = any(value for name, value in options.items() if name.startswith("overwrite_"))
    return overwrites or options.get("copy") is False or options.get("inplace") is True


def _texts(node: ast.AST) -> list[str]:
    constants = (each.value for each in ast.walk(node) if isinstance(each, ast.Constant))
    return [each for each in constants if isinstance(each, str)]


def _root(node: ast.AST) -> str:
    """The name that `a.b[0].c()` starts with."""
    while isinstance(node, (ast.Attribute, ast.Subscript, ast.Starred, ast.Call)):
        node = node.func if isinstance(node, ast.Call) else node.value
    return dotted(node)
