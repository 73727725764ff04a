"""Choosing the top-level statements that a name needs."""

from __future__ import annotations

import ast
import bisect
import builtins
import copy
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .context import ANY_NAME, EVERYWHERE, QUIET, RANDOM, SEED, SIBLINGS, Context, Import, outside
from .effects import Effects, Mark
from .errors import place
from .listing import DEFINITION, Functions
from .reading import Cell, dotted

_MAIN = re.compile(r"__name__ == '__main__'|'__main__' == __name__")
_WRITE = re.compile(r"^\s*((?:\w+ *, *)*\w+) *(?:(?:\[.*\]|\.\w+)* *[-+*/]?=(?!=)|\.\w+\()", re.M)
_IMPORT_OR_CLASS = re.compile(r"^(?:class|(?:from .*)?import) +([\w ,]+)", re.M)
_LITERAL = (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


@dataclass(eq=False)
class Step:
    """One top-level statement, or a whole cell that does not parse."""

    cell: Cell
    node: ast.stmt
    only_as_script: bool
    effects: Effects
    reads: set[str] = field(default_factory=set)
    changes: set[str] = field(default_factory=set)
    # The globals that its functions, and those that it may have kept hold of, read when called.
    later_reads: set[str] = field(default_factory=set)
    may_change: set[str] = field(default_factory=set)
    imports: set[Import] = field(default_factory=set)
    marks: set[Mark] = field(default_factory=set)
    is_library_call: bool = False

    @property
    def place(self) -> str:
        return place(self.cell.filename, getattr(self.node, "lineno", None))

    @property
    def later_marks(self) -> set[Mark]:
        """A function that sets its own seed does not depend on the script's."""
        marks = self.effects.later_marks
        return marks - {Mark.DRAWS} if SEED in self.effects.later_changes else marks

    @cached_property
    def reads_outside(self) -> set[str]:
        return outside(self.reads | self.later_reads)

    @cached_property
    def changes_outside(self) -> set[str]:
        return outside(self.changes)

    @cached_property
    def only_defines(self) -> bool:
        return isinstance(self.node, (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef))

    @cached_property
    def words(self) -> set[str]:
        """The attributes that it takes from modules."""
        imported = {each.name.split(".")[-1] for each in self.imports | self.effects.later_imports}
        return imported.union(*(name.split(".")[1:] for name in self.effects.attributes))

    @cached_property
    def assigned(self) -> set[str]:
        """The attributes that it assigns."""
        nodes = (each for each in ast.walk(self.node) if isinstance(each, ast.Attribute))
        return {each.attr for each in nodes if not isinstance(each.ctx, ast.Load)}


@dataclass
class Slice:
    """The steps to run, in order, with what is asked of each, and the names left final."""

    steps: dict[Step, set[str]] = field(default_factory=dict)
    final: set[str] = field(default_factory=set)
    departures: list[str] = field(default_factory=list)
    # What the functions that it leaves do when they are called.
    later_marks: set[Mark] = field(default_factory=set)

    @property
    def names(self) -> set[str]:
        return {name for asked in self.steps.values() for name in asked}


class Program:
    """A file's steps, with what each one reads and writes."""

    def __init__(self, file: Path, cells: list[Cell], context: Context) -> None:
        self.steps: list[Step] = []
        self._changed: set[str] = set()
        self._context = context
        self._shadowed = Functions(file, cells).shadowed
        self._writers: dict[str, list[int]] = defaultdict(list)
        self._bound_on_import: set[str] = set()
        self._bound_as_script: set[str] = set()
        # As of the latest step: the objects that each name may hold, and the code that it may run.
        self._objects: dict[str, set[object]] = {}
        self._holders: dict[object, set[str]] = defaultdict(set)
        self._code: dict[str, set[Effects]] = defaultdict(set)
        # Plain second names, as in `B = A`. Both are loaded together, so that they stay one object.
        self._synonyms: dict[str, set[str]] = defaultdict(set)
        self._may_raise = False
        is_notebook = file.suffix.lower() == ".ipynb"
        for cell in cells:
            if cell.error:
                self._add(Step(cell, ast.Pass(), False, _guess(cell.text, context)))
            for node, only_as_script in _split(cell.body, is_notebook):
                effects = Effects(context)
                effects.visit(node)
                self._add(Step(cell, node, only_as_script, effects))

    @property
    def script_names(self) -> set[str]:
        """The names that are bound only under the `__main__` guard."""
        return self._bound_as_script - self._bound_on_import

    def runs_once(self, step: Step) -> bool:
        """Whether what a step binds can serve again, when a later name needs the step too."""
        names = {name for name in step.changes if not name.startswith("<")}
        if step.changes_outside or step.imports:
            names = {name for name in names if not self._context.is_from_sibling(name)}
            names -= {*self._context.owners}
        elif names != step.changes:
            return False
        return ANY_NAME not in step.changes and not names & self._changed

    def needs(self, names: Iterable[str], also: Iterable[Step] = ()) -> Slice:
        """The steps that give these names their last values, and that let `also` run."""
        end, found = len(self.steps), Slice()
        chosen: dict[int, set[str]] = defaultdict(set)
        seen: set[tuple[str, int]] = set()
        pending = [(name, end) for name in sorted(names)]
        extra = set(also)
        for index, step in enumerate(self.steps if extra else []):
            if step in extra:
                chosen[index] = set()
                pending += [(each, index) for each in step.reads]
                if step.changes_outside:  # Another file may keep hold of its functions.
                    pending += [(each, end) for each in step.later_reads]
        while pending:
            name, before = pending.pop()
            if before == end:
                if name in found.final:
                    continue
                found.final.add(name)
                pending += [(each, end) for each in self._synonyms.get(name, ())]
            for index in self._sources(name, before, found.departures):
                step = self.steps[index]
                if before == end:
                    pending += [(each, end) for each in step.later_reads - found.final]
                    found.later_marks |= step.later_marks
                elif (name, index) in seen:
                    break  # An earlier search went on from here.
                seen.add((name, index))
                if index not in chosen:
                    pending += [(each, index) for each in step.reads]
                chosen[index].add(name)
        found.steps = {self.steps[index]: chosen[index] for index in sorted(chosen)}
        found.departures.sort()
        for step in found.steps:
            if Mark.LOOKS_UP_BY_TEXT in step.marks | step.effects.later_marks:
                found.departures.append(
                    f"it may look up a name by its text ({step.place}), and miss it"
                )
        return found

    def _sources(self, name: str, before: int, departures: list[str]) -> Iterator[int]:
        """The steps that make a name's value before a step, last first."""
        at_end = before == len(self.steps)
        in_script = not at_end and self.steps[before].only_as_script
        only_in_script = (
            name in self._bound_as_script
            and name not in self._bound_on_import
            and name not in vars(builtins)
            and not name.startswith("<")
        )
        writers = self._writers[name]
        if self._writers[ANY_NAME] and not name.startswith("<"):
            writers = sorted({*writers, *self._writers[ANY_NAME]})
        for position in reversed(range(bisect.bisect_left(writers, before))):
            step = self.steps[writers[position]]
            if step.only_as_script and not in_script:
                if not only_in_script:
                    continue
                departures.append(
                    f'it takes {name} from under `if __name__ == "__main__"` '
                    f"({place(step.cell.filename)}), which an import skips"
                )
            if at_end and name in self._shadowed.get(step.node, ()):
                departures.append(f"it takes {name} for a function, but {step.place} rebinds it")
                continue
            yield writers[position]
            if name in step.effects.always_binds:
                return

    def _add(self, step: Step) -> None:
        own, owners = step.effects, self._context.owners
        reads, binds, changes = set(own.reads), set(own.binds), set(own.changes)
        held = {code for name in own.reads for code in self._code[name]}
        called = self._reachable(held if _only_defines(step.node) else held | {own})
        for code in called:
            reads |= code.later_reads
            binds |= code.later_binds
            changes |= code.later_changes
        changes = {alias for name in changes for alias in self._aliases(name)}
        if ANY_NAME in changes:
            binds.add(ANY_NAME)
        elif own.reads & {"eval", "globals", "locals"}:
            reads |= self._bound_on_import
        if any(map(self._context.is_from_sibling, changes)):
            changes.add(SIBLINGS)
        step.imports = own.imports.union(*(code.later_imports for code in called))
        step.marks = own.marks.union(*(code.later_marks for code in called))
        step.may_change = {alias for name in own.may_change for alias in self._aliases(name)}
        is_library = all(map(self._context.is_library, reads & owners.keys()))
        step.is_library_call = isinstance(step.node, ast.Expr) and is_library and not held
        # A whole driver is not worth running only because it silences warnings.
        self._may_raise |= EVERYWHERE in changes and not step.only_as_script
        if QUIET in changes and (not held or self._may_raise):
            changes.add(EVERYWHERE)
        changes.discard(QUIET)
        if not self._writers[RANDOM] and SEED not in changes:
            changes.discard(RANDOM)  # Until a seed is set, the order of draws does not matter.
        self._changed |= changes | own.later_changes

        kept = {own} | {code for code in called if code.has_inner_functions}
        kept |= {
            code for user in called | {own} for name in user.values for code in self._code[name]
        } & called
        step.changes = changes | binds
        step.reads = reads | (changes - own.always_binds)
        step.reads |= {owners[name] for name in reads if name in owners}
        step.later_reads = {
            name for code in self._reachable(kept - {own}) | {own} for name in code.later_reads
        }
        step.later_reads |= {owners[name] for name in step.later_reads | binds if name in owners}
        for name in step.changes:
            self._writers[name].append(len(self.steps))
        self.steps.append(step)
        (self._bound_as_script if step.only_as_script else self._bound_on_import).update(binds)
        self._track(step, binds, {code for code in kept if code.has_code})

    def _reachable(self, start: set[Effects]) -> set[Effects]:
        found, pending = set(start), list(start)
        while pending:
            new = {code for name in pending.pop().later_reads for code in self._code[name]} - found
            found |= new
            pending += new
        return found

    def _aliases(self, name: str) -> set[str]:
        if name not in self._objects:
            return {name}
        objects = self._objects[name]
        holders = {holder for each in objects for holder in self._holders[each]}
        states = {each for each in objects if isinstance(each, str)}
        return states | {holder for holder in holders if self._objects[holder] & objects}

    def _track(self, step: Step, binds: set[str], code: set[Effects]) -> None:
        """Note what the names hold after this step. A literal number or text cannot change."""
        own, node = step.effects, step.node
        is_literal = isinstance(node, ast.Assign) and all(
            isinstance(each, _LITERAL) for each in ast.walk(node.value)
        )
        is_chain = isinstance(node, ast.Assign) and len(node.targets) > 1
        after = {}
        for name in binds | set(own.shares):
            kept = set() if name in own.always_binds else {name}
            # A table that holds a function does not change that function.
            shared = own.shares.get(name, set())
            origins = {each for each in shared if not self._context.summaries(each)} | kept
            objects = {each for origin in origins for each in self._objects.get(origin, ())}
            objects |= outside(shared) | (shared & {ANY_NAME})
            is_new = (name in binds and not is_literal) or name in kept - set(self._objects)
            after[name] = objects | ({(step, is_chain or name)} if is_new else set())
        self._objects.update(after)
        for name in binds:
            for other in self._synonyms.pop(name, ()):
                self._synonyms[other].discard(name)
        if isinstance(node, ast.Assign) and not step.only_as_script:
            first, second = dotted(node.value), dotted(node.targets[0])
            if first.isidentifier() and second.isidentifier() and not self._context.defines(first):
                self._synonyms[first].add(second)
                self._synonyms[second].add(first)
        for name, objects in after.items():
            for each in objects:
                self._holders[each].add(name)
        for name in step.changes:
            self._code[name] = code | (set() if name in own.always_binds else self._code[name])


def _only_defines(node: ast.AST) -> bool:
    """Whether the statement leaves its own functions uncalled."""
    if isinstance(node, (ast.If, ast.Try, ast.ExceptHandler)):
        return all(
            _only_defines(each) or not _has_function(each) for each in ast.iter_child_nodes(node)
        )
    value = getattr(node, "value", None)
    return isinstance(node, (ast.FunctionDef, ast.ClassDef)) or isinstance(value, ast.Lambda)


def _has_function(node: ast.AST) -> bool:
    return any(isinstance(each, (ast.FunctionDef, ast.Lambda)) for each in ast.walk(node))


def _split(body: list[ast.stmt], is_script: bool) -> Iterator[tuple[ast.stmt, bool]]:
    """Cut statements into parts that can run apart, and mark those under the `__main__` guard."""
    for node in body:
        if isinstance(node, (ast.Import, ast.ImportFrom)):
            for alias in node.names:
                single = copy.copy(node)
                single.names = [alias]
                yield single, False
        elif isinstance(node, ast.If) and _MAIN.fullmatch(ast.unparse(node.test)):
            yield from ((part, not is_script) for part, _ in _split(node.body, is_script))
            if not is_script:
                yield from _split(node.orelse, is_script)
        elif isinstance(node, ast.If):
            name = f"if {id(node)}"
            negated = ast.UnaryOp(ast.Not(), node.test)
            yield _located(ast.Assign([ast.Name(name, ast.Store())], negated), node), False
            failed = ast.Name(name, ast.Load())
            for test, branch in (ast.UnaryOp(ast.Not(), failed), node.body), (failed, node.orelse):
                for part, only_as_script in _split(branch, is_script):
                    yield _located(ast.If(test, [part], []), part), only_as_script
        else:
            yield node, False


def _located(node: ast.stmt, original: ast.stmt) -> ast.stmt:
    return ast.fix_missing_locations(ast.copy_location(node, original))


def _guess(text: str, context: Context) -> Effects:
    """What a cell that does not parse was meant to write."""
    outside_functions = re.sub(r"^(def|class) .*(\n([ \t#].*)?$)*", "", text, flags=re.M)
    effects = Effects(context)
    targets = re.findall(r"\w+", " ".join(_WRITE.findall(outside_functions)))
    defined = re.findall(r"\w+", " ".join(_IMPORT_OR_CLASS.findall(text)))
    effects.binds = {name for name in targets + defined if name not in context.owners}
    effects.binds |= set(DEFINITION.findall(text))
    return effects
