"""Fourier transforms, convolution and filters."""

from pyoctave_ml.translate.builtins.numbers import (
    as_seen,
    computed,
    inexact,
    is_blank,
    narrowed_to_real,
    numbers,
    option,
    vector,
    way_of,
)
from pyoctave_ml.translate.builtins.reductions import along
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, called, plus
from pyoctave_ml.translate.conversions import count, floating, matrix
from pyoctave_ml.translate.kinds import Of, Shape


def _transformed(call: Call, result: Code) -> Code:
    """An inverse transform is real if its input has the symmetry of a real signal's."""
    if call.name.startswith("i"):
        return narrowed_to_real(call, result)
    return Code(result.base, result.kind.made_of(Of.COMPLEX))


@rule("fft ifft")
def fft(call: Call, x: Code, length: Code | None = None, dimension: Code | None = None) -> Code:
    x, options = inexact(call, x), [f"n={count(length)}"] if length and not is_blank(length) else []
    text, shape = along(call, f"np.fft.{call.name}", x, dimension, *options, reduces=False)
    return _transformed(call, Code(text, computed(shape, x)))


@rule("fft2 ifft2")
def fft2(call: Call, x: Code, height: Code | None = None, width: Code | None = None) -> Code:
    x = matrix(inexact(call, x))
    options = [f"({count(height)}, {count(width or height)})"] if height else []
    options += ["axes=(0, 1)"] * (x.shape is Shape.ARRAY)
    return _transformed(call, called(f"np.fft.{call.name}", computed(x.shape, x), x, *options))


@rule("fftn ifftn")
def fftn(call: Call, x: Code) -> Code:
    x = matrix(inexact(call, x))
    return _transformed(call, called(f"np.fft.{call.name}", computed(x.shape, x), x))


@rule("fftshift ifftshift")
def fftshift(call: Call, x: Code, dimension: Code | None = None) -> Code:
    x = numbers(call, x)
    if dimension:
        return called(
            f"np.fft.{call.name}", matrix(x).kind, matrix(x), f"axes={plus(count(dimension), -1)}"
        )
    return x if x.kind.is_scalar else called(f"np.fft.{call.name}", x.kind, x)


def _part(call: Call, word: Code | None) -> list[str]:
    name = option(call, word, "full same valid") if word else "full"
    return [repr(name)] * (name != "full")


@rule("conv")
def conv(call: Call, a: Code, b: Code, word: Code | None = None) -> Code:
    first, second, part = floating(vector(call, a)), vector(call, b), _part(call, word)
    ways = [way_of(x) for x in (a, b) if not x.kind.is_scalar] or [Shape.ROW]
    # The whole convolution lies as the longer vector does, which only Octave can have shown.
    shown = [kind.shape for kind in call.seen if kind.shape.is_vector]
    way = ways[0] if part or len(set(ways)) == 1 or not shown else min(shown, key=str)
    return called(
        "oc.convn" if part else "np.convolve", computed(way, first, second), first, second, *part
    )


@rule("conv2 convn")
def conv2(call: Call, a: Code, b: Code, word: Code | None = None) -> Code:
    a, b = (matrix(inexact(call, x)) for x in (a, b))
    return called("oc.convn", computed(a.shape | b.shape, a, b), a, b, *_part(call, word))


@rule("filter2")
def filter2(call: Call, weights: Code, x: Code, word: Code | None = None) -> Code:
    weights, x = (matrix(inexact(call, each)) for each in (weights, x))
    part = _part(call, word) if word else ["'same'"]
    return called("oc.convn", computed(Shape.MATRIX, weights, x), x, f"np.flip({weights})", *part)


@rule("filter")
def filter_(call: Call, b: Code, a: Code, x: Code) -> Code:
    b, a, x = vector(call, b), vector(call, a), as_seen(floating(numbers(call, x)))
    text, shape = along(call, "oc.filtered", x, None, f"b={b}", f"a={a}", reduces=False)
    if x.shape.is_vector:
        text = f"scipy.signal.lfilter({b}, {a}, {x})"
    return Code(text, computed(shape, b, a, x))


@rule("unwrap")
def unwrap(call: Call, x: Code) -> Code:
    text, shape = along(call, "np.unwrap", floating(numbers(call, x)), None, reduces=False)
    return Code(text, computed(shape, x))
