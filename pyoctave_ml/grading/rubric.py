"""Points: for each function, for each of its outputs, and for being wrong only at an edge."""

import contextlib
import hashlib
import json
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.grading.marks import Mark, Sheet, Status
from pyoctave_ml.harness import place_of


@dataclass(frozen=True)
class Rubric:
    """A function is worth 1 unless `points` says otherwise, shared evenly among its outputs."""

    points: dict[str, float | dict[str, float]] = field(default_factory=dict)
    edge_credit: float = 1.0

    def maximum(self, function: str) -> float:
        worth = self.points.get(function, 1.0)
        return sum(worth.values()) if isinstance(worth, dict) else worth

    def earned(self, mark: Mark) -> float | None:
        """None if the mark is undecided."""
        if mark.given is not None:
            return mark.given
        if not mark.status.is_decided:
            return None
        if mark.status is Status.RIGHT:
            return self.maximum(mark.function)
        worth = self.points.get(mark.function, 1.0)
        if not isinstance(worth, dict):
            worth = {name: worth / len(mark.outputs) for name in mark.outputs}
        credit = {"right": 1.0, "edge": self.edge_credit, "wrong": 0.0}
        return round(sum(worth.get(name, 0) * credit[how] for name, how in mark.outputs.items()), 4)

    def score(self, sheet: Sheet) -> float | None:
        """None while anything that carries points is undecided: a sum would count it as zero."""
        earned = [self.earned(mark) for mark in sheet.marks if self.maximum(mark.function)]
        is_given = sheet.override and sheet.override.score is not None
        return None if None in earned and not is_given else self.score_so_far(sheet)

    def score_so_far(self, sheet: Sheet) -> float:
        if sheet.override and sheet.override.score is not None:
            return sheet.override.score
        return round(sum(filter(None, map(self.earned, sheet.marks))), 4)

    def out_of(self, sheet: Sheet) -> float:
        return self.max_score([mark.function for mark in sheet.marks if not mark.is_skipped])

    def scaled(self, sheet: Sheet, total: float) -> float:
        """The score so far, where everyone's must be out of one `total`."""
        score, most = self.score_so_far(sheet), self.out_of(sheet)
        return round(score * total / most, 4) if most else score

    def digest(self) -> str:
        return hashlib.sha256(json.dumps(asdict(self), sort_keys=True).encode()).hexdigest()

    def max_score(self, functions: Sequence[str]) -> float:
        return round(sum(map(self.maximum, functions)), 4)

    def warnings(self, functions: Sequence[str]) -> list[str]:
        unlisted = [name for name in functions if self.points and name not in self.points]
        return [f"{name} is not in the file of points, so it is worth 1." for name in unlisted]

    @classmethod
    def read(cls, path: Path | None, outputs: Mapping[str, Sequence[str]]) -> Self:
        """`outputs` names those of each function of the assignment."""
        if path is None:
            return cls()
        try:
            table = _table(path)
            Rules.taken_from(table)
            edge_credit = number("edge_credit", table.pop("edge_credit", cls.edge_credit), 1)
            for name, own in outputs.items() if len(outputs) == 1 and table else ():
                if all(place_of(given, own) is not None for given in table):
                    table = {name: table}  # A script's variables need no heading.
            points: dict[str, float | dict[str, float]] = {}
            for given, worth in table.items():
                name = among(given, list(outputs), "the assignment")
                if name in points:
                    raise ValueError(f"it gives {name} twice")
                if not isinstance(worth, dict):
                    points[name] = number(name, worth)
                    continue
                parts = {among(k, outputs[name], name): number(k, v) for k, v in worth.items()}
                if left_out := [output for output in outputs[name] if output not in parts]:
                    raise ValueError(f"{name} needs points for {' and '.join(left_out)} too")
                points[name] = parts
        except OSError as error:
            raise CannotRun(f"cannot read {path}: {error.strerror}") from error
        except tomllib.TOMLDecodeError as error:
            raise CannotRun(
                f"{path} is not TOML in UTF-8, as in `sigmoid = 2.5`: {error}"
            ) from error
        except (ValueError, RecursionError) as error:
            raise CannotRun(f"{path}: {error}") from error
        return cls(points, edge_credit)


def _table(path: Path) -> dict[str, Any]:
    table = tomllib.loads(path.read_text("utf-8-sig", "replace"))
    if not table:
        raise ValueError("it is empty")
    if isinstance(table.get("points"), dict):
        table |= table.pop("points")
    return table


class Rules(NamedTuple):
    """What a file of points says of the assignment itself. A list that it has replaces the usual.

    `functions` are those that it gives points to, and `parts` has their outputs in their place.
    """

    harmless: list[str] | None = None
    optional: list[str] | None = None
    handed_out: list[str] | None = None
    own_conventions: bool = True
    functions: Sequence[str] = ()
    parts: Sequence[str] = ()

    @classmethod
    def read(cls, path: Path | None) -> Self:
        """`Rubric.read` says what is wrong with the file."""
        with contextlib.suppress(OSError, ValueError, RecursionError):
            table = _table(path) if path else {}
            table.pop("edge_credit", None)
            rules = cls.taken_from(table)
            parts = [n for k, own in table.items() for n in (own if isinstance(own, dict) else [k])]
            return rules._replace(functions=list(table), parts=parts)
        return cls()

    @classmethod
    def taken_from(cls, table: dict[str, Any]) -> Self:
        """A function may have the name of a list, but then it has a number."""
        lists = {}
        for key in ("harmless", "optional", "handed_out"):
            if isinstance(table.get(key), str | list):
                lists[key] = [given] if isinstance(given := table.pop(key), str) else given
                if not all(isinstance(each, str) for each in lists[key]):
                    raise ValueError(f"{key} must be a list of names in quotes")
        is_allowed = table.pop("own_conventions", True)
        if not isinstance(is_allowed, bool):
            raise ValueError("own_conventions must be true or false")
        return cls(**lists, own_conventions=is_allowed)


def among(name: str, names: Sequence[str], owner: str) -> str:
    if (place := place_of(name, names)) is None:
        raise ValueError(f"{owner} has no {name}, only {', '.join(names)}")
    return names[place]


def number(name: str, value: object, most: float = 1e6) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= most:
        raise ValueError(f"{name} must be a number from 0 to {most:,.0f}, not {value!r}")
    return float(value)


def figure(points: float | None, undecided: str = "undecided") -> str:
    return undecided if points is None else f"{points:.12g}"
