"""Files. What `load` will define is learnt by reading its file now."""

from dataclasses import replace
from typing import Any

import numpy as np

from pyoctave_ml.compat.load import load as read
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import as_template, is_a_row, without_escapes, word
from pyoctave_ml.translate.code import (
    Code,
    Effect,
    Outputs,
    Result,
    Untranslatable,
    called,
    listed,
    number,
    text_of,
)
from pyoctave_ml.translate.conversions import cast, count, matrix, shaped
from pyoctave_ml.translate.helpers.files import scan_steps
from pyoctave_ml.translate.kinds import (
    COUNT,
    FLAG,
    NUMBER,
    STRUCT,
    TEXT,
    Kind,
    Oddity,
    Of,
    Shape,
    joined,
)

_TABLE = Kind(Shape.MATRIX, Of.DOUBLE)
_OF = {"b": Of.LOGICAL, "c": Of.COMPLEX, "S": Of.TEXT}


def _kind_of(value: Any) -> Kind:
    """That of what `oc.loaded` makes of it."""
    if isinstance(value, str):
        return TEXT
    if isinstance(value, dict):
        return replace(STRUCT, fields=tuple((name, _kind_of(v)) for name, v in value.items()))
    of = _OF.get(value.dtype.kind, Of.DOUBLE)
    if not isinstance(value, np.ndarray):
        return Kind(Shape.MATRIX, of, is_sparse=True)
    shapes = {(1, 1): Shape.SCALAR, (1, 2): Shape.ROW, (2, 1): Shape.COLUMN, (2, 2): Shape.MATRIX}
    shape = shapes.get(
        tuple(np.minimum(value.shape, 2)), Shape.ARRAY if value.size else Shape.EMPTY
    )
    if value.dtype == object:
        items = joined(map(_kind_of, value.flat))
        is_struct = items and items.of is Of.STRUCT and value.size > 1
        return items.shaped(shape) if items and is_struct else Kind(shape, Of.CELL, items=items)
    is_exact = value.dtype.kind in "iu" or value.real.dtype == np.float32
    return Kind(shape, of, value.real.dtype.name if is_exact else "")


def _held(text: str, kind: Kind) -> Code:
    """`load` gives numbers two dimensions."""
    if kind.is_sparse:
        return Code(f"{text}.tocsr()", kind)
    if kind == TEXT or (kind.is_number and kind.shape in (Shape.MATRIX, Shape.ARRAY)):
        return Code(text, kind)
    if not kind.is_number:
        return called("oc.loaded", kind, text)
    return Code(f"{text}[0, 0]" if kind.is_scalar else f"{text}.ravel()", kind)


def _as_seen(call: Call, text: str) -> Code:
    """A table, held as Octave showed it."""
    shape = (joined(call.seen) or _TABLE).shape
    return _held(
        text, _TABLE.shaped(shape if shape.is_vector or shape is Shape.SCALAR else _TABLE.shape)
    )


@rule("load")
def load(call: Call, *arguments: Code) -> Result:
    given = [each for each in arguments if not word(each).startswith("-")]
    if not given or not all(map(word, given[1:])):
        raise call.unsupported()
    name, wanted = word(given[0]), list(map(word, given[1:]))
    text = f"pyoctave_ml.load({given[0]})"
    try:
        content = read(call.folder / name) if name else None
    except (OSError, ValueError):
        content = None
    if content is None:
        if not call.outputs:
            raise Untranslatable("load of variables from a file that could not be read")
        seen = joined(call.seen)
        return (
            called("oc.loaded", seen, text)
            if seen and seen.of is Of.STRUCT
            else _as_seen(call, text)
        )
    if not isinstance(content, dict):
        table, stem = _held(text, _kind_of(content)), (call.folder / name).stem
        if not (call.outputs or stem.isidentifier()):
            raise call.unsupported()
        return table if call.outputs else Effect(assigns={stem: table})
    if not set(wanted) <= set(content) or not all(map(str.isidentifier, content)):
        raise call.unsupported()
    kinds = {key: _kind_of(value) for key, value in content.items() if key in (wanted or content)}
    if call.outputs:
        text = f"{{_name: {text}[_name] for _name in {wanted}}}" if wanted else text
        return called("oc.loaded", replace(STRUCT, fields=tuple(kinds.items())), text)
    source, lines = ("_saved", (f"_saved = {text}",)) if len(kinds) > 1 else (text, ())
    return Effect(lines, {key: _held(f"{source}[{key!r}]", kind) for key, kind in kinds.items()})


@rule("save")
def save(call: Call, *arguments: Code) -> Effect:
    """It writes MATLAB's format, which `load` reads in either language, or with -ascii a table."""
    options = {word(each) for each in arguments if word(each).startswith("-")}
    file, *names = [each for each in arguments if word(each) not in options] or [text_of("")]
    values = {word(name): value for name in names if (value := call.variable(word(name)))}
    is_plain = all(value.kind.is_number or is_a_row(value) for value in values.values())
    if not names or len(values) < len(names) or not is_plain or options & {"-append", "-struct"}:
        raise call.unsupported()
    held = {name: v if is_a_row(v) else matrix(_as_octave_has(v)) for name, v in values.items()}
    if "-ascii" not in options:
        pairs = listed(f"{name!r}: {value}" for name, value in held.items())
        return Effect((f"scipy.io.savemat({file}, {{{pairs}}}, appendmat=False)",))
    if len(held) > 1:
        raise call.unsupported()
    style = "% .16e" if "-double" in options else "% .8e"
    return Effect((f"np.savetxt({file}, {listed(held.values())}, fmt={style!r})",))


def _as_octave_has(value: Code) -> Code:
    return cast(value, Of.DOUBLE) if value.of is Of.WHOLE else value


@rule("csvwrite dlmwrite")
def dlmwrite(call: Call, file: Code, table: Code, separator: Code | None = None) -> Effect:
    if (
        not table.kind.is_number
        or (separator and call.name == "csvwrite")
        or word(separator)[:2] == "-a"
    ):
        raise call.unsupported()
    between = without_escapes(separator or text_of(","))
    return Effect((f'np.savetxt({file}, {matrix(table)}, fmt="%.16g", delimiter={between})',))


@rule("csvread dlmread")
def dlmread(call: Call, name: Code, *others: Code) -> Code:
    rest = [text_of(","), *others] if call.name == "csvread" else list(others)
    if len(rest) not in (0, 1, 3) or not is_a_row(name):
        raise call.unsupported()
    return _as_seen(call, f"oc.dlmread({listed([name, *rest[:1], *map(count, rest[1:])])})")


@rule("imread")
def imread(call: Call, name: Code, extension: Code | None = None) -> Code:
    """Octave must have shown whether it has colours, since an image of grays has no third axis."""
    seen = joined(call.seen) or Kind(Shape.ARRAY, Of.DOUBLE, "uint8")
    if call.outputs > 1 or seen.dtype != "uint8":
        raise call.unsupported()
    pixels = f"oc.imread({name})"
    return Code(pixels if seen.shape is Shape.ARRAY else f"np.atleast_3d({pixels})[:, :, 0]", seen)


@rule("fileread")
def fileread(call: Call, name: Code) -> Code:
    return called("oc.fileread", TEXT, name)


@rule("fopen")
def fopen(call: Call, name: Code, mode: Code | None = None) -> Code:
    if call.outputs > 1 or (mode and word(mode).rstrip("tb") not in ("r", "w", "a")):
        raise call.unsupported()
    return called("oc.fopen", COUNT, *call.arguments)


@rule("fclose feof fgetl fgets")
def of_a_file(call: Call, file: Code) -> Code:
    """At the end of a file, a line is -1."""
    return called(f"oc.{call.name}", {"fclose": COUNT, "feof": FLAG}.get(call.name, TEXT), file)


@rule("frewind")
def frewind(call: Call, file: Code) -> Effect:
    return Effect((f"oc.stream({file}).seek(0)",))


@rule("sscanf fscanf")
def scanf(call: Call, source: Code, template: Code, size: Code | None = None) -> Code:
    template = as_template(template)
    try:
        letters = {letter for _, letter in scan_steps(word(template))} - {""}
    except ValueError:
        raise call.unsupported() from None
    is_grid = size and not size.kind.is_scalar
    if call.outputs > 1 or not letters or word(size) or (is_grid and "f" not in letters):
        raise call.unsupported()
    kind = NUMBER.shaped(Shape.MATRIX if is_grid else Shape.COLUMN) if "f" in letters else TEXT
    found = called(f"oc.{call.name}", kind, source, template, *([size] if size else []))
    is_one = bool(call.seen) and all(each.is_scalar for each in call.seen)
    return shaped(found, Shape.SCALAR) if is_one and call.outputs and kind.is_number else found


@rule("exist")
def exist(call: Call, name: Code, what: Code | None = None) -> Code:
    """The core answers for variables. Code that asks whether it is in Octave is told that it is."""
    if word(name) == "OCTAVE_VERSION":
        return number(5)
    if word(what) == "dir":
        return Code(f"(7 * os.path.isdir({name}))", COUNT)
    is_no_function = call.seen and all(kind.oddity is Oddity.ZERO for kind in call.seen)
    if word(what) == "file" or (not what and (is_no_function or not word(name).isidentifier())):
        return called("oc.exist", COUNT, name)
    raise call.unsupported()


@rule("isfile isfolder")
def is_there(call: Call, name: Code) -> Code:
    return called("os.path.isfile" if call.name == "isfile" else "os.path.isdir", FLAG, name)


@rule("fullfile")
def fullfile(call: Call, first: Code, *others: Code) -> Code:
    if not all(map(is_a_row, call.arguments)):
        raise call.unsupported()
    rest = (text_of(word(each).lstrip("/")) if word(each) else each for each in others)
    return called("os.path.join", TEXT, first, *rest)


@rule("fileparts")
def fileparts(call: Call, path: Code) -> Outputs:
    return Outputs(f"oc.fileparts({path})", (TEXT, TEXT, TEXT))


@rule("filesep pwd")
def place(call: Call) -> Code:
    return Code("os.sep" if call.name == "filesep" else "os.getcwd()", TEXT)
