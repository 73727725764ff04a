"""What a .m file's names and text suggest about its inputs and outputs."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from pyoctave_ml.worker.signature import Signature

_NEEDS_ORDER = r"search|sorted|bisect|merge|interp|lookup|insert|edges|grid|knots"
_OFFSET = r"delay|lag|shift|offset|pad|margin|skip|trim|decimals|degree|power|lambda"
_AMOUNT = r"wts?|weights|counts|freq\w*|prob\w*|mass(es)?"
_NEEDS_DOMINANCE = r"jacobi|seidel|\bsor|relax|thomas|tridiag|iter|solve"


@dataclass(frozen=True)
class Clues:
    signature: Signature

    @cached_property
    def _code(self) -> str:
        file = self.signature.file
        text = file.read_text("latin-1") if file and file.suffix == ".m" else ""
        return re.sub(r"[%#].*", "", text)

    def _is_named(self, pattern: str) -> bool:
        names = " ".join((self.signature.name, *self.signature.inputs))
        return bool(re.search(pattern, names, re.IGNORECASE))

    @cached_property
    def numbers(self) -> list[float]:
        """The numbers written in the code, where its thresholds may lie."""
        return sorted(
            {float(text) for text in re.findall(r"(?<![\w.])\d*\.?\d+(?:e-?\d\d?)?", self._code)}
        )

    @property
    def needs_order(self) -> bool:
        return self._is_named(_NEEDS_ORDER)

    @property
    def needs_dominance(self) -> bool:
        return self._is_named(_NEEDS_DOMINANCE)

    @property
    def decomposes(self) -> bool:
        """Whether it, or a helper beside it, may call svd, eig or qr."""
        folder = self.signature.file.parent if self._code and self.signature.file else None
        files = [*folder.glob("*.m"), *folder.glob("private/*.m")] if folder else []
        texts = (file.read_text("latin-1") for file in files if file.is_file())
        return any(re.search(r"\b(svd|eig|qr|null|orth)\s*\(", text) for text in texts)

    def says(self, word: str) -> bool:
        return bool(re.search(rf"\b{word}\b", self._code))

    @property
    def reads_globals(self) -> bool:
        return bool(re.search(r"^\s*global\s[^=\n;]*(;|$)", self._code, re.MULTILINE))

    def modes_beside(self, used: Collection[str]) -> list[str]:
        """The strings that the code compares with, if those that were used are among them."""
        tests = " ".join(re.findall(r"\b(?:case\b|strcmpi?\s*\().*", self._code))
        modes = dict.fromkeys(re.findall(r"""['"]([\w -]+)['"]""", tests, re.ASCII))
        return list(modes) if set(used) <= set(modes) else []

    @property
    def cancels_against_one(self) -> bool:
        """As in `1 - normcdf (z)`: however small the result, its terms are of size 1."""
        near_one = r"(exp|cos|erf|tanh|sigmoid|\w*cdf|\w+inc)\s*\("
        pattern = rf"\b1(\.0)?\s*[-+]\s*{near_one}|\b{near_one}[^;\n]*\)\s*-\s*1\b"
        return bool(re.search(pattern, self._code))

    @property
    def loses_digits(self) -> bool:
        """`log (1 - h)` does, as h nears 1."""
        return bool(re.search(r"\blog(2|10)?\s*\(\s*1(\.0)?\s*-", self._code))

    @property
    def calls_a_solver(self) -> bool:
        return bool(re.search(r"\b(fmin\w+|fsolve|sqp|ode\d\w+|lsode)\s*\(", self._code))

    def is_amount(self, name: str) -> bool:
        """Whether an argument cannot be negative. A bare `w` may be a model's coefficients."""
        is_weights = name == "w" and self._is_named("weighted")
        return is_weights or bool(re.fullmatch(_AMOUNT, name, re.IGNORECASE))

    def is_offset(self, count: str) -> bool:
        """Whether a count says how far, not how many, so that zero has a meaning."""
        from_end = rf"\bend\s*-\s*{re.escape(count)}\s*[,)]"
        return bool(re.search(_OFFSET, count, re.IGNORECASE) or re.search(from_end, self._code))

    def expects_excess(self, count: str) -> bool:
        """Whether the code wraps or caps a count, and so expects it to pass an array's size."""
        name = rf"\b{re.escape(count)}\b"
        wraps = rf"\b(mod|rem)\s*\([^;,\n]*{name}|\bcircshift\s*\([^;\n]*{name}"
        caps = rf"\bmin\s*\(\s*{name}\s*,|\bmin\s*\([^;\n]*,\s*{name}\s*\)"
        return bool(re.search(f"{wraps}|{caps}", self._code))
