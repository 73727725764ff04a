"""Small Octave programs, drawn at random. Each is valid, since the shape of every part is tracked.

The arguments are a 3 x 4 matrix `A`, a column `u` of 3, a row `r` of 4, and a number `x`.
"""

import random

SCALAR, COLUMN, ROW, MATRIX = (1, 1), (3, 1), (1, 4), (3, 4)
ARGUMENTS = {"A": MATRIX, "u": COLUMN, "r": ROW, "x": SCALAR}
OUTPUTS = {"s": SCALAR, "c": COLUMN, "w": ROW, "M": MATRIX, "grown": None}


class Writer:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.shapes = dict(ARGUMENTS)
        self.counters = []

    def pick(self, *options):
        option = self.rng.choice(options)
        return option() if callable(option) else option

    def place(self, length):
        """One subscript, from 1 to that length."""
        counters = [name for name, most in self.counters if most <= length]
        turned = [f"{length + 1} - {name}" for name in counters]
        return self.pick("1", "2", "end", "end - 1", *counters * 2, *turned)

    def places(self, length, count):
        """So many subscripts."""
        order = self.rng.sample(range(1, length + 1), count)
        options = [str(order), f"1:{count}", f"end - {count - 1}:end", f"{count}:-1:1"]
        return self.pick(*options, *([":", "end:-1:1"] if count == length else []))

    def variable(self, shape):
        return self.pick(*(name for name, own in self.shapes.items() if own == shape))

    def value(self, shape, depth):
        def of(wanted):
            return self.value(wanted, depth - 1)

        if depth == 0:
            return self.part(shape)
        smaller = self.pick(shape, SCALAR, (shape[0], 1), (1, shape[1]))
        symbol = self.pick("+", "-", ".*")
        common = [
            lambda: self.part(shape),
            lambda: f"({of(shape)} {symbol} {of(smaller)})",
            lambda: f"({of(smaller)} {symbol} {of(shape)})",
            lambda: f"({of(shape)} ./ (2 + {of(smaller)} .^ 2))",
            lambda: f"(({of(shape)} > {of(smaller)}) {symbol} ({of(shape)} <= 0.5))",
            lambda: f"(-({of(shape)} > 0 {self.pick('&', '|')} ~({of(smaller)} < 1)))",
            lambda: f"({of(SCALAR)} * {of(shape)} / 4)",
        ]
        own = {
            SCALAR: [
                lambda: f"({of(COLUMN)}' * {of(COLUMN)} / 8)",
                lambda: f"({of(ROW)} * {of(ROW)}' / 8)",
                lambda: f"sum({of(self.pick(ROW, COLUMN))})",
                lambda: f"size({of(self.pick(*ARGUMENTS.values()))}, {self.pick(1, 2)})",
            ],
            COLUMN: [
                lambda: f"({of(MATRIX)} * {of(ROW)}' / 8)",
                lambda: f"[{of(SCALAR)}; {self.variable(COLUMN)}({self.places(3, 2)})]",
                lambda: f"sum({of(MATRIX)}, 2)",
            ],
            ROW: [
                lambda: f"({of(COLUMN)}' * {of(MATRIX)} / 8)",
                lambda: f"[{self.variable(ROW)}({self.places(4, 3)}), {of(SCALAR)}]",
                lambda: self.pick("(1:4)", "(0:0.5:1.7)", "(7:-2:0)"),
            ],
            MATRIX: [
                lambda: f"({of(COLUMN)} * {of(ROW)} / 4)",
                lambda: f"[{of(COLUMN)}, {self.variable(MATRIX)}(:, {self.places(4, 3)})]",
                lambda: f"[{self.variable(MATRIX)}({self.places(3, 2)}, :); {of(ROW)}]",
                lambda: f"reshape({of(MATRIX)}', 3, 4)",
            ],
        }
        return self.pick(*common, *own[shape])

    def part(self, shape):
        """A variable, or part of one, that can also be assigned to."""
        matrix, name = self.variable(MATRIX), self.variable(shape)
        parts = {
            SCALAR: [
                lambda: f"{matrix}({self.place(3)}, {self.place(4)})",
                lambda: f"{matrix}({self.place(12)})",
                lambda: f"{self.variable(COLUMN)}({self.place(3)})",
                lambda: f"{self.variable(ROW)}({self.place(4)})",
            ],
            COLUMN: [lambda: f"{matrix}({self.places(3, 3)}, {self.place(4)})"],
            ROW: [
                lambda: f"{matrix}({self.place(3)}, {self.places(4, 4)})",
                lambda: f"{matrix}({self.places(12, 4)})",
            ],
            MATRIX: [lambda: f"{matrix}({self.places(3, 3)}, {self.places(4, 4)})"],
        }
        return self.pick(name, *parts[shape])

    def statement(self, depth):
        shape = self.pick(*ARGUMENTS.values())
        name, value = self.variable(shape), self.value(shape, self.pick(0, 1, 2))
        simple = [
            lambda: f"{self.part(shape)} = {value};",
            lambda: f"{self.part(shape)} = {self.value(SCALAR, 0)} + {value};",
            lambda: f"{name} = {self.part(shape)};",
            lambda: f"{name} {self.pick('+=', '-=')} {value};",
            lambda: f"{name}({name} > {self.value(SCALAR, 0)}) = 0.25;",
            lambda: f"grown(end + 1) = {self.value(SCALAR, 1)};",
            lambda: f"grown = [grown, {self.value(self.pick(SCALAR, ROW), 1)}];",
            lambda: f"grown({self.pick(2, 5)}) = {self.value(SCALAR, 0)};",
            "grown(grown < -1) = [];",
        ]
        return self.pick(*simple, *[lambda: self.compound(depth - 1)] * (4 if depth else 0))

    def compound(self, depth):
        test = f"{self.value(SCALAR, 1)} > {self.value(SCALAR, 0)}"
        if self.rng.random() < 0.4:
            return f"if {test}\n{self.block(depth)}\nelse\n{self.block(depth)}\nend"
        counter = f"k{len(self.counters)}"
        self.counters.append((counter, 3))
        body, span = self.block(depth), self.pick("1:3", "3:-1:1", "2:3", "[3 1]", "1:2:3")
        self.counters.pop()
        jump = self.pick("", "", f"if {test}, {self.pick('break', 'continue')}; end")
        return f"for {counter} = {span}\n{jump}\n{body}\ns = s + {counter};\nend"

    def block(self, depth, count=2):
        return "\n".join(self.statement(depth) for _ in range(count))

    def program(self):
        lines = ["grown = [];"]
        for name, shape in OUTPUTS.items():
            if shape:
                lines.append(f"{name} = {self.value(shape, self.pick(0, 1))};")
                self.shapes[name] = shape
        return "\n".join([*lines, self.block(2, 5), "M = M + A; c = c + u; w = w + r; s = s + x;"])


def program(seed):
    """The body of a function from `ARGUMENTS` to `OUTPUTS`."""
    return Writer(seed).program()
