"""The options that a project keeps in `[tool.pyoctave-ml]` of its pyproject.toml."""

import tomllib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from pyoctave_ml.errors import CannotRun

Value = bool | int | float | str | Path | tuple[str, ...] | tuple[Path, ...]
Options = dict[str, Value]

_TABLE = "pyoctave-ml"
_FUNCTIONS = "functions"


@dataclass(frozen=True)
class Configuration:
    """Only the options that are written, each under its name in `Settings`.

    `functions` is by each name as written. A function's `mapping` and `inputs` name it, as they
    would on the command line, so they can be added to the whole run's.
    """

    file: Path | None = None
    whole_run: Options = field(default_factory=dict)
    functions: dict[str, Options] = field(default_factory=dict)


class _Kind(Enum):
    FLAG = "true or false"
    WHOLE = "a whole number"
    NUMBER = "a number"
    TEXT = "a string"
    TEXTS = "a string or a list of strings"
    PATH = "a file's path, as a string"
    PATHS = "a folder's path or a list of them, as strings"


class _Option(NamedTuple):
    setting: str
    kind: _Kind
    suits_one_function: bool = True


_OPTIONS = {
    "script": _Option("script", _Kind.PATH, suits_one_function=False),
    "suite": _Option("suite", _Kind.TEXT, suits_one_function=False),
    "only": _Option("only", _Kind.TEXTS, suits_one_function=False),
    "skip": _Option("skip", _Kind.TEXTS, suits_one_function=False),
    "path": _Option("path", _Kind.PATHS, suits_one_function=False),
    "pkg": _Option("pkg", _Kind.TEXTS, suits_one_function=False),
    "seed": _Option("seed", _Kind.WHOLE, suits_one_function=False),
    "timeout": _Option("timeout", _Kind.NUMBER, suits_one_function=False),
    "inputs": _Option("inputs", _Kind.TEXTS),
    "cases": _Option("cases", _Kind.WHOLE),
    "map": _Option("mapping", _Kind.TEXTS),
    "vectors": _Option("vectors", _Kind.TEXT),
    "zero-based": _Option("zero_based", _Kind.TEXTS),
    "row-major": _Option("row_major", _Kind.TEXTS),
    "strict": _Option("strict", _Kind.FLAG),
    "rtol": _Option("rtol", _Kind.NUMBER),
    "atol": _Option("atol", _Kind.NUMBER),
}


def read_configuration(folder: Path, validate: Callable[..., object] = dict) -> Configuration:
    """Read the nearest pyproject.toml at or above a folder.

    `validate`, such as `Settings`, is called with each option as a keyword. If it raises
    `CannotRun`, the message gains the file and the key.
    """
    start = folder.resolve()
    for parent in (start, *start.parents):
        file = parent / "pyproject.toml"
        try:
            if file.is_file():
                document = tomllib.loads(file.read_text("utf-8-sig"))
                return _Reader(file, validate).read(document)
        except OSError as error:
            raise CannotRun(f"cannot read {file}: {error.strerror}") from error
        except (tomllib.TOMLDecodeError, UnicodeDecodeError, RecursionError) as error:
            raise CannotRun(f"{file} is not TOML in UTF-8: {error}") from error
    return Configuration()


@dataclass(frozen=True)
class _Reader:
    file: Path
    validate: Callable[..., object]

    def read(self, document: Mapping[str, object]) -> Configuration:
        tools = self._table("tool", document.get("tool", {}))
        for name in tools:
            if name != _TABLE and name.lower().replace("_", "-") in (_TABLE, "pyoctave"):
                raise self._mistake(f"tool.{name}", f"must be spelt tool.{_TABLE}")
        top = f"tool.{_TABLE}"
        table = self._table(top, tools.get(_TABLE, {}))
        functions = self._table(f"{top}.{_FUNCTIONS}", table.pop(_FUNCTIONS, {}))
        return Configuration(
            self.file,
            self._options(top, table),
            {
                name: self._options(f"{top}.{_FUNCTIONS}.{name}", own, name)
                for name, own in functions.items()
            },
        )

    def _table(self, where: str, given: object) -> dict[str, object]:
        if not isinstance(given, dict):
            raise self._mistake(where, f"must be a table, not {given!r}")
        return dict(given)

    def _options(self, table: str, written: object, function: str | None = None) -> Options:
        options: Options = {}
        for key, given in self._table(table, written).items():
            where = f"{table}.{key}"
            if (option := _OPTIONS.get(key)) is None:
                raise self._mistake(where, f"is no option: {_advice(key, given)}")
            if function and not option.suits_one_function:
                raise self._mistake(where, f"is for the whole run: move it to [tool.{_TABLE}]")
            value = self._value(where, option.kind, given)
            if function and isinstance(value, tuple):
                value = tuple(_naming(function, key, str(text)) for text in value)
            try:
                self.validate(**{option.setting: value})
            except CannotRun as error:
                raise self._mistake(where, f"cannot be {given!r}: {error}") from error
            options[option.setting] = value
        return options

    def _value(self, where: str, kind: _Kind, given: object) -> Value:
        match kind, given:
            case _Kind.FLAG, bool(flag):
                return flag
            case _Kind.WHOLE | _Kind.NUMBER, int(whole) if not isinstance(whole, bool):
                return whole
            case _Kind.NUMBER, float(number):
                return number
            case _Kind.TEXT, str(text):
                return text
            case _Kind.PATH, str(text):
                return self._path(where, text)
            case _Kind.TEXTS | _Kind.PATHS, str(text):
                return self._value(where, kind, [text])
            case _Kind.TEXTS, list(texts) if all(isinstance(text, str) for text in texts):
                return tuple(texts)
            case _Kind.PATHS, list(texts) if all(isinstance(text, str) for text in texts):
                return tuple(self._path(where, text) for text in texts)
        raise self._mistake(where, f"must be {kind.value}, not {given!r}")

    def _path(self, where: str, text: str) -> Path:
        path = self.file.parent / text
        if not path.exists():
            raise self._mistake(where, f"names {text!r}, but there is no {path}")
        return path

    def _mistake(self, where: str, what: str) -> CannotRun:
        return CannotRun(f"{self.file}: {where} {what}")


def _naming(function: str, key: str, text: str) -> str:
    """Put the function's name into a mapping or a spec, unless it is there."""
    if key == "map" and "=" not in text:
        return f"{function}={text}"
    if key == "inputs" and text.partition("(")[0].strip() != function:
        return f"{function}({text})"
    return text


def _advice(key: str, given: object) -> str:
    if isinstance(given, dict):
        return f"a function's options go in [tool.{_TABLE}.{_FUNCTIONS}.NAME]"
    if close := get_close_matches(key.lower(), _OPTIONS, n=1):
        return f"did you mean {close[0]}?"
    return f"the options are {', '.join(_OPTIONS)}"
