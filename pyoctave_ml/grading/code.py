"""Questions about the text of one function, in either language."""

import ast
import contextlib
import hashlib
from collections.abc import Iterator
from pathlib import Path

from pyoctave_ml import syntax
from pyoctave_ml.runtime.protocol.problems import LoadError
from pyoctave_ml.runtime.protocol.signature import Signature
from pyoctave_ml.runtime.python.loader.reading import dotted, read, statements

_SEPARATORS = ("\n", ";", ",")
# These call whatever a string names.
_BY_NAME = frozenset(
    {"eval", "evalc", "evalin", "feval", "builtin", "str2func", "inline"}
    | {"exec", "getattr", "__import__", "import_module", "attrgetter", "vars"}
)
_OPERATORS = {"\\": "mldivide"}


def file_of(signature: Signature) -> Path:
    assert signature.file
    return signature.file


def fingerprint(function: Signature) -> str:
    """The same for two texts that differ only in comments, spacing and line ends."""
    if _is_octave(function):
        words = [
            token.symbol or token.text
            for token in syntax.tokenize(syntax.read_source(file_of(function)))
            if token.kind not in (syntax.Kind.COMMENT, syntax.Kind.CONTINUATION)
            if token.depth or token.symbol not in _SEPARATORS
        ]
    else:
        words = [ast.dump(_without_docstrings(node)) for node in _python_code(function)]
    return hashlib.sha256(ascii(words).encode()).hexdigest()[:20] if words else ""


def library_calls(function: Signature) -> set[str]:
    """What it calls from outside its file. Python's names are in full, as they were imported."""
    return _octave_calls(function) if _is_octave(function) else _python_calls(function)


def data_read_from_outside(function: Signature) -> list[str]:
    """The variables of its file that a Python function reads, and that a call gave their values."""
    code = [] if _is_octave(function) or not function.line else _python_code(function)
    nodes = [node for statement in code for node in ast.walk(statement)]
    names = [node for node in nodes if isinstance(node, ast.Name)]
    own = {*function.inputs, *(n.id for n in names if isinstance(n.ctx, ast.Store))}
    data: set[str] = set()
    for statement in python_body(file_of(function)) if code else ():
        parts = list(ast.walk(statement)) if isinstance(statement, ast.Assign) else []
        if any(isinstance(n, ast.Call) or getattr(n, "id", "") in data for n in parts):
            data.update(names_bound(statement))
    called = {id(node.func) for node in nodes if isinstance(node, ast.Call)}
    return sorted({n.id for n in names if id(n) not in called} & data - own)


def closed(function: str) -> str:
    """An Octave function, with the `end` that it may lack at the end of its file."""
    is_open = syntax.split_functions(f"{function}\nx;")[0].text.endswith("\nx;")
    return f"{function}\nend" if is_open else function


def python_body(file: Path) -> list[ast.stmt]:
    with contextlib.suppress(LoadError):
        return [node for cell in read(file) for node in cell.body]
    return []


def _is_octave(function: Signature) -> bool:
    return function.language == "Octave" or file_of(function).suffix == ".mlx"


def _python_code(function: Signature) -> list[ast.stmt]:
    """The last statement that binds its name. A whole script has no line, and has them all."""
    body = python_body(file_of(function))
    if not function.line:
        return body
    nodes = [node for top in body for node in statements(top)]
    return [node for node in nodes if function.name in names_bound(node)][-1:]


def names_bound(node: ast.stmt) -> list[str]:
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    if isinstance(node, ast.Import | ast.ImportFrom):
        return [(each.asname or each.name).split(".")[0] for each in node.names]
    if isinstance(node, ast.Assign | ast.AnnAssign):
        names = (each for each in ast.walk(node) if isinstance(each, ast.Name))
        return [each.id for each in names if isinstance(each.ctx, ast.Store)]
    return []


def _without_docstrings(node: ast.stmt) -> ast.stmt:
    for each in ast.walk(node):
        if isinstance(each, ast.FunctionDef) and ast.get_docstring(each) is not None:
            each.body = each.body[1:]
    return node


def _octave_calls(function: Signature) -> set[str]:
    """Of a file of several functions, only those count that the first may reach."""
    text = syntax.read_source(file_of(function))
    inner = {each.header.name: each.text for each in syntax.split_functions(text)}
    is_script = syntax.file_kind(text) is syntax.FileKind.SCRIPT
    texts, calls = [text] if is_script else list(inner.values())[:1], set[str]()
    for each in texts:
        names = set(syntax.names_called(each))
        tokens = list(syntax.tokenize(each))
        names |= {_OPERATORS[token.symbol] for token in tokens if token.symbol in _OPERATORS}
        for code in syntax.strings_written(each) if names & _BY_NAME else ():
            called = syntax.names_called(code)
            # That reaches past a function of the student's with the same name.
            names |= {f"builtin.{name}" for name in called} if "builtin" in names else called
        texts += [inner[name] for name in sorted(names - calls) if name in inner]
        calls |= names
    return calls - inner.keys()


def _python_calls(function: Signature) -> set[str]:
    body = python_body(file_of(function))
    everything = [node for top in body for node in ast.walk(top)]
    imports = dict(pair for node in everything for pair in _imports(node))
    starred = [source.removesuffix("*") for name, source in imports.items() if name[0] == "*"]
    # `factor = scipy.linalg.lu` is as good as a call, wherever `factor` is used.
    aliases = [node for top in body for node in statements(top) if isinstance(node, ast.Assign)]
    code = _python_code(function)
    for statement in code:
        used = {each.id for each in ast.walk(statement) if isinstance(each, ast.Name)}
        code += [
            a for a in aliases if dotted(a.value) and used & {*names_bound(a)} and a not in code
        ]
    nodes = [each for node in code for each in ast.walk(node)]
    own = {name for node in everything if isinstance(node, ast.stmt) for name in names_bound(node)}
    local = {each.arg for each in nodes if isinstance(each, ast.arg)}
    local |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    # `lu = lu` at the top of a file, or beside an import inside the function, hides nothing.
    local -= {name for node in nodes for name, _ in _imports(node)}
    local -= {name for node in code for name in names_bound(node)}
    own |= local
    called = {id(each.func) for each in nodes if isinstance(each, ast.Call)}
    calls = {imports[name] for node in code[:1] for name in names_bound(node) if name in imports}
    for node in nodes:
        if not isinstance(node, ast.Name | ast.Attribute):
            continue
        first, dot, rest = dotted(node).partition(".")
        if first in imports and first not in local:
            calls.add(imports[first] + dot + rest)
        elif first and first not in own:
            calls.update(source + first + dot + rest for source in ("", *starred))
        elif isinstance(node, ast.Attribute) and id(node) in called:  # A method.
            calls.add(node.attr)
    if any(name.rpartition(".")[2] in _BY_NAME for name in calls):
        strings = (each.value for each in nodes if isinstance(each, ast.Constant))
        calls.update(name for text in strings if isinstance(text, str) for name in _names_in(text))
    return calls


def _names_in(text: str) -> list[str]:
    with contextlib.suppress(SyntaxError, ValueError, RecursionError):
        return list(filter(None, map(dotted, ast.walk(ast.parse(text)))))
    return []


def _imports(node: ast.AST) -> Iterator[tuple[str, str]]:
    """Each name that a statement imports, with its source. A star's name starts with `*`."""
    if isinstance(node, ast.Import):
        for each in node.names:
            top = each.name.split(".")[0]
            yield (each.asname, each.name) if each.asname else (top, top)
    elif isinstance(node, ast.ImportFrom):
        for each in node.names:
            source = f"{node.module or ''}.{each.name}"
            yield f"*{source}" if each.name == "*" else each.asname or each.name, source
