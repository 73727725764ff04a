"""Writing a spec as the text that `--inputs` takes."""

import math
import re

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.inputs.domains import Numbers, OneOf, Range
from pyoctave_ml.harness.inputs.language import CASTS, parse_spec
from pyoctave_ml.harness.inputs.sizes import ONE, Formula
from pyoctave_ml.harness.inputs.spec import Argument, Spec

_CAST_WORDS = {cast: word for word, cast in CASTS.items()}


class _Unsayable(Exception):
    pass


def spec_text(spec: Spec) -> str:
    """Text that `parse_spec` reads back, or "" if the language cannot say the spec.

    It has the shapes, bounds, patterns and classes. It lacks where within its bounds a value is
    likely to lie, and whatever `accepts` filters out.
    """
    if spec.assemble or spec.adjust:
        return ""
    try:
        text = _Writer(spec).text()
        parse_spec(text)
    except (_Unsayable, CannotRun):
        return ""
    return text


class _Writer:
    def __init__(self, spec: Spec) -> None:
        self.spec, self.sizes = spec, {size.name: size for size in spec.sizes}
        # A size that cannot vary is written as its value, and one that is passed as its argument.
        self.spelling = {s.name: s.low.text for s in spec.sizes if s.low == s.high}
        self.passed: dict[str, str] = {}
        for argument in spec.arguments:
            domain = argument.domain
            is_scalar = argument.shape == (ONE, ONE)
            if is_scalar and isinstance(domain, Range) and domain.low == domain.high:
                name = domain.low.text
                if name in self.sizes and name not in self.spelling:
                    self.spelling[name], self.passed[argument.name] = argument.name, name

    def text(self) -> str:
        items = [f"{a.name}: {' '.join(self.words(a)) or 'real'}" for a in self.spec.arguments]
        for size in self.spec.sizes:
            if size.high and size.name not in self.spelling:
                items.append(f"{size.name} in {self.span(size.low, size.high)}")
        return ", ".join(items)

    def words(self, argument: Argument) -> list[str]:
        if argument.options:
            return [f"in {{{', '.join(map(_quoted, argument.options))}}}"]
        if argument.name in self.passed:
            size = self.sizes[self.passed[argument.name]]
            return [f"in {self.span(size.low, size.high)}" if size.high else "count"]
        shape = " x ".join(map(self.formula, argument.shape))
        if argument.cast == "text":
            return ["text"] if "length of " in shape else [shape, "text"]
        words = [] if argument.shape == (ONE, ONE) else [shape]
        if argument.cast != "bool":
            words += self.domain(argument)
        if argument.cast:
            words.append(_CAST_WORDS[argument.cast])
        return [*words, *argument.patterns]

    def domain(self, argument: Argument) -> list[str]:
        domain = argument.domain
        if isinstance(domain, OneOf):
            return [f"in {{{', '.join(map(_number, domain.options))}}}"]
        if isinstance(domain, Range) and domain.low == domain.high:
            return [f"= {self.formula(domain.low)}"]
        if isinstance(domain, Range):
            return [f"in {self.span(domain.low, domain.high)}"]
        if not isinstance(domain, Numbers) or domain.oddities:
            raise _Unsayable
        words = ["integer"] if domain.whole else []
        if math.isfinite(domain.low):
            words.append(f"{'>' if domain.open_low else '>='} {_number(domain.low)}")
        if math.isfinite(domain.high):
            words.append(f"{'<' if domain.open_high else '<='} {_number(domain.high)}")
        return words

    def span(self, low: Formula, high: Formula) -> str:
        return f"{self.formula(low)}..{self.formula(high)}"

    def formula(self, formula: Formula) -> str:
        # Each combination has its own brackets, and the outermost say nothing.
        text = formula.text[1:-1] if formula.text.startswith("(") else formula.text
        return re.sub(r"\w+", lambda name: self.spelling.get(name[0], name[0]), text)


def _number(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


def _quoted(option: object) -> str:
    if not isinstance(option, str):
        raise _Unsayable
    return f'"{option}"' if "'" in option else f"'{option}'"
