"""Reading specs such as `theta: n x 1, X: m x n, y: m x 1 in {0,1}, lambda: >= 0`.

docs/inputs.md gives the grammar.
"""

import difflib
import graphlib
import math
import re
import string
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.harness.inputs.domains import Numbers, OneOf, Range
from pyoctave_ml.harness.inputs.handles.smooth import Parameter, Smooth
from pyoctave_ml.harness.inputs.patterns import NEED_SQUARE, PATTERNS
from pyoctave_ml.harness.inputs.sizes import ONE, Formula, Size, constant, named
from pyoctave_ml.harness.inputs.spec import USUAL_SIZE, Argument, Spec

MAX_LENGTH, MAX_NESTING, MAX_ELEMENTS = 10_000, 20, 10**6

CASTS = {"logical": "bool", "single": "float32", "complex": "complex", "sparse": "sparse"} | {
    f"{sign}int{bits}": f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)
}
_WORDS = [*PATTERNS, *CASTS, "integer", "text", "count", "real", "scalar"]
_WORDS += ["function", "convex", "derivative"]
_TOKEN = re.compile(
    r"""(?P<word>(?i:%s)\b(?!\s*:))
      | (?P<number>(?:\d+(?:\.(?!\.)\d*)?|\.\d+)(?:[eE][-+]?\d+)?)
      | (?P<symbol>\.\.|[<>]=?|(?<=\d)x(?=\w)|[-+*:,;=(){}\[\]\n])
      | (?P<name>[^\W\d]\w*)
      | (?P<text>'[^']*'|"[^"]*")
      | (?P<stray>\S)"""  # noqa: UP031
    % "|".join(sorted(map(re.escape, _WORDS), key=len, reverse=True)),
    re.VERBOSE,
)
NO_SIZE_NAMES = ("x", "in")
_FUNCTIONS = Range(constant(1), constant(9999))  # Each number stands for one.
_RESERVED = ("sin", "cos", "abs", "end")  # A drawn function needs these.
_LETTERS = OneOf(tuple(float(ord(letter)) for letter in string.ascii_letters + "     0123456789"))


class _Token(NamedTuple):
    kind: str
    text: str
    at: int


def parse_spec(text: str) -> Spec:
    """Read a spec, or raise an error that points at the mistake."""
    return _Parser(text).spec()


def parse_blocks(text: str) -> list[tuple[Formula, ...]]:
    """Read shapes with semicolons between them: `h x n+1; k x h+1`."""
    parser = _Parser(text)
    blocks = [parser.shape()]
    while parser.take(";"):
        blocks.append(parser.shape())
    parser.expect("", "`;` or the end")
    return blocks


def spec(text: str, **hooks: Any) -> Spec:
    """Read a spec and set its other fields."""
    return replace(parse_spec(text), **hooks)


def point_at(text: str, at: int, problem: str) -> CannotRun:
    start = text.rfind("\n", 0, at) + 1
    line = text[start:].partition("\n")[0]
    return CannotRun(f"{problem}\n  {line}\n  {' ' * (at - start)}^")


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise CannotRun(f"a spec may have {MAX_LENGTH} characters at most")
        self.text, self.position, self.nesting = text, 0, 0
        matches = _TOKEN.finditer(text.replace("\N{MULTIPLICATION SIGN}", "x"))
        self.tokens = [_Token(match.lastgroup or "", match[0], match.start()) for match in matches]
        self.tokens.append(_Token("end", "", len(text)))
        self.sizes: dict[str, Size] = {}
        self.places: dict[str, _Token] = {}

    @property
    def next(self) -> _Token:
        return self.tokens[self.position]

    def advance(self) -> _Token:
        token = self.next
        self.position += token.kind != "end"
        return token

    def take(self, *texts: str) -> str:
        return self.advance().text if self.next.text in texts else ""

    def expect(self, text: str, wanted: str = "") -> None:
        if self.next.text != text:
            self.wanted(wanted or f"`{text}`")
        self.advance()

    def fail(self, token: _Token, problem: str) -> NoReturn:
        raise point_at(self.text, token.at, f"mistake in the spec: {problem}")

    def wanted(self, what: str) -> NoReturn:
        found = f"`{self.next.text}`" if self.next.text.strip() else "the end"
        close = difflib.get_close_matches(self.next.text, _WORDS, 1, 0.7)
        advice = f"; did you mean `{close[0]}`?" if close else ""
        self.fail(self.next, f"expected {what}, not {found}{advice}")

    def spec(self) -> Spec:
        arguments: dict[str, Argument] = {}
        while self.next.kind != "end":
            if self.take(",", ";", "\n"):
                continue
            if self.next.kind != "name":
                self.wanted("a name")
            name = self.advance()
            self.places.setdefault(name.text, name)
            if self.take("in"):
                self.sizes[name.text] = Size(name.text, *self.range())
            elif self.take("="):
                value = self.formula()
                self.sizes[name.text] = Size(name.text, value, value)
            elif name.text in arguments:
                self.fail(name, f"`{name.text}` is given twice")
            else:
                self.expect(":", f"`:` after `{name.text}`")
                arguments[name.text] = self.argument(name)
            if self.next.text not in (",", ";", "\n", ""):
                self.wanted("a domain such as `>= 0` or `in {0,1}`, or a comma")
        for argument in list(arguments.values()):
            if argument.function and argument.function.derived_from:
                arguments[argument.name] = self.derivative(argument, arguments)
        return Spec(tuple(arguments.values()), self.ordered_sizes(list(arguments.values())))

    def argument(self, name: _Token) -> Argument:
        argument, numbers = Argument(name.text), Numbers()
        following = self.tokens[min(self.position + 1, len(self.tokens) - 1)]
        if self.next.text == "(" or self.next.kind == "number" or (
            self.next.kind == "name" and self.next.text != "in" and following.text not in ",;\n"
        ):  # fmt: skip
            argument = replace(argument, shape=self.shape())
        if self.next.text.lower() in ("function", "convex", "derivative"):
            return self.function(argument)
        while True:
            token = self.next
            if token.text.lower() in ("function", "convex", "derivative"):
                self.fail(token, "only a shape may come before a function")
            if token.kind == "word":
                argument, numbers = self.word(self.advance(), argument, numbers)
            elif self.take(">", ">="):
                numbers = replace(numbers, low=self.number(), open_low=token.text == ">")
            elif self.take("<", "<="):
                numbers = replace(numbers, high=self.number(), open_high=token.text == "<")
            elif self.take("="):
                argument = self.equal_to(argument)
            elif not self.take("in"):
                break
            elif self.take("{"):
                argument = self.options(argument)
            elif opening := self.take("[", "("):
                numbers = self.interval(numbers, opening)
            else:
                argument = replace(argument, domain=Range(*self.range()))
            if numbers.low >= numbers.high:
                self.fail(token, "the lower bound must be below the upper")
        return self.settle(argument, numbers)

    def function(self, argument: Argument) -> Argument:
        """`n x 1 function of (t, y: n x 1)`, `convex function of x`, or `derivative of f`."""
        start = self.next
        word, shape = self.advance().text.lower(), argument.shape
        if word == "convex" and self.advance().text.lower() != "function":
            self.fail(start, "expected `convex function of x`")
        self.expect("of")
        if word == "derivative":
            self.places[f"{argument.name}'"] = self.next
            function = Smooth((), derived_from=self.advance().text or "?")
        else:
            function = Smooth(self.parameters(), shape, word == "convex")
        shapes = (shape, *(parameter.shape for parameter in function.parameters))
        if any(len(each) > 2 or ONE not in each for each in shapes):
            self.fail(start, "a function takes and gives numbers and vectors")
        if word != "function" and shape != (ONE, ONE):
            self.fail(start, f"`{word}` takes no shape")
        return Argument(argument.name, domain=_FUNCTIONS, function=function)

    def parameters(self) -> tuple[Parameter, ...]:
        is_list, found = bool(self.take("(")), dict[str, Parameter]()
        while not found or (is_list and self.take(",")):
            name = self.next.text
            if not (name.isascii() and name.isidentifier()) or name in (*found, *_RESERVED):
                self.wanted("the name of a parameter")
            self.advance()
            found[name] = Parameter(name, self.shape()) if self.take(":") else Parameter(name)
        if is_list:
            self.expect(")", "`,` or `)`")
        return tuple(found.values())

    def derivative(self, argument: Argument, arguments: dict[str, Argument]) -> Argument:
        assert argument.function
        name = argument.function.derived_from
        source = arguments[name].function if name in arguments else None
        if source is None or source.derived_from:
            self.fail(self.places[f"{argument.name}'"], "expected an argument that is a function")
        return replace(argument, function=replace(source, derived_from=name))

    def settle(self, argument: Argument, numbers: Numbers) -> Argument:
        domain = argument.domain
        if isinstance(domain, Numbers):
            width = numbers.high - numbers.low
            spread = width / 4 if math.isfinite(width) else 4.0 if numbers.whole else 1.0
            centre = min(max(0.0, numbers.low + spread), numbers.high - spread)
            return replace(argument, domain=replace(numbers, centre=centre, spread=spread))
        if isinstance(domain, Range) and argument.shape == (ONE, ONE) and domain.low != domain.high:
            self.sizes[argument.name] = Size(argument.name, domain.low, domain.high)
            return replace(argument, domain=Range(named(argument.name), named(argument.name)))
        return argument

    def word(self, token: _Token, argument: Argument, numbers: Numbers) -> tuple[Argument, Numbers]:
        word = token.text.lower()
        if word in PATTERNS:
            if word in NEED_SQUARE and argument.shape[0] != argument.shape[1]:
                self.fail(token, f"`{word}` does not suit this shape")
            argument = replace(argument, patterns=(*argument.patterns, word))
        elif word == "count":
            self.sizes.setdefault(argument.name, Size(argument.name))
            argument = replace(argument, domain=Range(named(argument.name), named(argument.name)))
        elif word == "text":
            own_length = (ONE, named(f"length of {argument.name}"))
            shape = own_length if argument.shape == (ONE, ONE) else argument.shape
            argument = replace(argument, shape=shape, domain=_LETTERS, cast="text")
        elif word == "logical":
            argument = replace(argument, domain=OneOf((0.0, 1.0)))
        if word in CASTS:
            argument = replace(argument, cast=CASTS[word])
        if bits := re.fullmatch(r"(u?)int(8|16)", word):
            count = 2 ** int(bits[2])
            low = 0 if bits[1] else -count // 2
            numbers = replace(numbers, low=max(low, numbers.low))
            numbers = replace(numbers, high=min(low + count - 1, numbers.high))
        return argument, replace(numbers, whole=True) if re.match("u?int", word) else numbers

    def equal_to(self, argument: Argument) -> Argument:
        if self.next.text == "-" or (self.next.kind == "number" and not self.next.text.isdigit()):
            return replace(argument, domain=OneOf((self.number(),)))
        if self.next.kind == "text":
            return replace(argument, options=(self.advance().text[1:-1],))
        value = self.formula()
        return replace(argument, domain=Range(value, value))

    def options(self, argument: Argument) -> Argument:
        is_text = self.next.kind == "text"
        options: list[Any] = []
        while not options or self.take(","):
            if is_text and self.next.kind != "text":
                self.wanted("a quoted string")
            options.append(self.advance().text[1:-1] if is_text else self.number())
        self.expect("}", "`,` or `}`")
        if is_text:
            return replace(argument, options=tuple(options))
        return replace(argument, domain=OneOf(tuple(options)))

    def interval(self, numbers: Numbers, opening: str) -> Numbers:
        low = self.number()
        self.expect(",")
        high = self.number()
        closing = self.take("]", ")") or self.wanted("`]` or `)`")
        return replace(
            numbers, low=low, high=high, open_low=opening == "(", open_high=closing == ")"
        )

    def range(self) -> tuple[Formula, Formula]:
        start, low = self.next, self.formula()
        if not self.take("..", ":"):
            self.wanted("`..`, as in `1..k`")
        high = self.formula()
        if not low.names | high.names and low({}) > high({}):
            self.fail(start, "this range is empty")
        return low, high

    def shape(self) -> tuple[Formula, ...]:
        shape = [self.formula()]
        self.expect("x", "`x`, as in `m x 1`")
        while len(shape) == 1 or self.take("x"):
            shape.append(self.formula())
        return tuple(shape)

    def number(self) -> float:
        sign = -1.0 if self.take("-", "+") == "-" else 1.0
        if self.next.kind != "number":
            self.wanted("a number")
        return sign * float(self.advance().text)

    def formula(self) -> Formula:
        formula = self.term()
        while symbol := self.take("+", "-"):
            formula = formula.combine(symbol, self.term())
        return formula

    def term(self) -> Formula:
        formula = self.factor()
        while self.take("*"):
            formula = formula.combine("*", self.factor())
        return formula

    def factor(self) -> Formula:
        token = self.next
        if self.take("("):
            self.nesting += 1
            if self.nesting > MAX_NESTING:
                self.fail(token, f"brackets may nest {MAX_NESTING} deep at most")
            formula = self.formula()
            self.expect(")")
            self.nesting -= 1
            return formula
        sign = -1 if self.take("-") else 1
        if self.next.text.isdecimal():
            return constant(sign * int(self.advance().text))
        if sign < 0 or token.kind != "name" or token.text in NO_SIZE_NAMES:
            self.wanted("a size, such as `m` or `3`")
        self.places.setdefault(token.text, token)
        return named(self.advance().text)

    def ordered_sizes(self, arguments: list[Argument]) -> tuple[Size, ...]:
        """Declare the sizes that were only used, and put each after those that bound it."""
        formulas = [formula for argument in arguments for formula in argument.formulas]
        for bounded in (*(argument.domain for argument in arguments), *self.sizes.values()):
            if isinstance(bounded, Range | Size):
                formulas += [bounded.low, bounded.high or ONE]
        for name in sorted({name for formula in formulas for name in formula.names}):
            if name not in self.sizes and any(argument.name == name for argument in arguments):
                self.fail(
                    self.places[name], f"`{name}` is used as a size, so write `{name}: count`"
                )
            self.sizes.setdefault(name, Size(name))
        needs = {n: sorted(s.low.names | (s.high or ONE).names) for n, s in self.sizes.items()}
        try:
            ordered = [
                self.sizes[name] for name in graphlib.TopologicalSorter(needs).static_order()
            ]
        except graphlib.CycleError as error:
            self.fail(self.places[error.args[1][0]], "this size depends on itself")
        largest: dict[str, int] = {}
        for size in ordered:
            largest[size.name] = size.high(largest) if size.high else USUAL_SIZE
        for argument in arguments:
            if math.prod(argument.shape_at(largest)) > MAX_ELEMENTS:
                self.fail(self.places[argument.name], f"more than {MAX_ELEMENTS:,} elements")
        return tuple(ordered)
