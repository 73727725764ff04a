"""Drawing data with Matplotlib. figures.py later removes most of the calls to `oc.new_plot`."""

from collections.abc import Sequence

from pyoctave_ml.translate.builtins.looks import keywords, label, plain, properties, split
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import word
from pyoctave_ml.translate.code import Code, Effect, Outputs, Result, listed
from pyoctave_ml.translate.conversions import count, flat, matrix
from pyoctave_ml.translate.helpers.styles import line_property, line_style
from pyoctave_ml.translate.kinds import NUMBER, Kind, Of, Shape

# What Matplotlib drew. Octave has a number for it.
DRAWN = Kind(Shape.SCALAR, Of.DOUBLE)
_FLAT = (Shape.SCALAR, Shape.ROW, Shape.COLUMN, Shape.EMPTY)


def drawn(call: Call, *calls: str, replaces: bool = True) -> Result:
    """Calls that draw. Their value is Matplotlib's, for code that keeps a handle."""
    if not call.outputs:
        return Effect((*["oc.new_plot()"] * replaces, *calls))
    if call.outputs > 1 or len(calls) > 1:
        raise call.unsupported()
    (text,) = calls
    if replaces and text.startswith("plt."):
        return Code(f"oc.new_plot(){text.removeprefix('plt')}", DRAWN)
    return Code(f"(oc.new_plot(), {text})[1]" if replaces else text, DRAWN)


def _counted(coordinates: Sequence[Code]) -> list[str] | None:
    """Coordinates that Matplotlib reads as Octave does, or None."""
    if any(each.of is Of.COMPLEX or each.is_spread for each in coordinates):
        return None
    shapes = {each.shape for each in coordinates}
    if len(coordinates) == 1:
        (y,) = coordinates
        is_cheap = "(" not in str(y)
        return [f"range(1, len({y}) + 1)", str(y)] if y.shape.is_vector and is_cheap else None
    is_mixed = Shape.SCALAR in shapes and len(shapes) > 1  # One x goes with every y.
    return None if is_mixed or not shapes <= set(_FLAT) else list(map(plain, coordinates))


def _groups(call: Call, width: int) -> tuple[list[tuple[list[Code], list[Code]]], dict[str, Code]]:
    """The coordinates and the style of each line, and the properties of all."""
    groups: list[tuple[list[Code], list[Code]]] = []
    rest, pairs = list(call.arguments), list[Code]()
    while rest:
        argument = rest.pop(0)
        if argument.kind.is_number:
            if not groups or groups[-1][1] or len(groups[-1][0]) == width or pairs:
                groups.append(([], []))
            groups[-1][0].append(argument)
        elif word(argument) and not line_style(word(argument)):
            pairs += [argument, *rest[:1]]
            del rest[:1]
        elif groups and argument.constant != "":
            groups[-1][1].append(argument)
    return groups, properties(call, pairs)


def _style(styles: Sequence[Code]) -> list[str] | None:
    if not styles:
        return []
    if len(styles) > 1 or not word(styles[0]) or not (found := line_style(word(styles[0]))):
        return None
    return [repr(found[0])] * bool(found[0]) + [f"label={found[1]!r}"] * bool(found[1])


@rule("plot semilogx semilogy loglog plot3", spread=True)
def plot(call: Call, first: Code, *others: Code) -> Result:
    kind = [f"kind={call.name!r}"] * (call.name != "plot")
    general = f"oc.plot({listed([*map(plain, call.arguments), *kind])})"
    if any(each.is_spread or each.of is Of.UNKNOWN for each in call.arguments):
        return drawn(call, general)
    groups, given = _groups(call, 3 if call.name == "plot3" else 2)
    function = "oc.axes3d().plot" if call.name == "plot3" else f"plt.{call.name}"
    options, lines = keywords(given, line_property), []
    for coordinates, styles in groups:
        data, style = _counted(coordinates), _style(styles)
        if data is None or style is None or (call.outputs and len(groups) > 1):
            return drawn(call, general)
        lines.append(f"{function}({listed([*data, *style, *options])})")
    return drawn(call, *lines)


@rule("line")
def line(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    if len(data) not in (2, 3):
        raise call.unsupported()
    options = keywords(properties(call, rest), line_property)
    if len(data) == 2 and (pair := _counted(data)):
        return drawn(call, f"plt.plot({listed([*pair, *options])})", replaces=False)
    kind = ['kind="plot3"'] * (len(data) == 3)
    return drawn(call, f"oc.plot({listed([*map(plain, arguments), *kind])})", replaces=False)


def _series(call: Call, data: Sequence[Code]) -> list[str]:
    """The x and y of just one series."""
    if pair := _counted(data):
        return pair
    if len(data) not in (1, 2) or any(each.shape in (Shape.MATRIX, Shape.ARRAY) for each in data):
        raise call.unsupported()
    return [f"*np.squeeze(oc.columns_of({listed(data)}), axis=2)"]


def _styled(call: Call, rest: Sequence[Code]) -> tuple[str, dict[str, Code]]:
    """A style may come before the properties."""
    rest = [each for each in rest if word(each) not in ("filled", "fill", "grouped")]
    style = line_style(word(rest[0])) if len(rest) % 2 and word(rest[0]) else None
    return (style[0] if style else ""), properties(call, rest[bool(style) :])


def _colour(style: str, keyword: str) -> list[str]:
    return [f"{keyword}={letter!r}" for letter in style if letter in "rgbcmykw"]


@rule("stairs stem errorbar fill patch area")
def series(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    style, given = _styled(call, rest)
    options = keywords(given, line_property)
    if call.name == "stairs" and len(data) < 3 and call.outputs < 2:
        given_style = [repr(style)] * bool(style)
        parts = [*_series(call, data), *given_style, 'drawstyle="steps-post"', *options]
        return drawn(call, f"plt.plot({listed(parts)})")
    if call.name == "stem" and len(data) < 3:
        return drawn(call, f"plt.stem({listed(_series(call, data) + _colour(style, 'linefmt'))})")
    if call.name == "errorbar" and len(data) in (2, 3):
        parts = [*_series(call, data[:-1]), f"yerr={data[-1]}", f"fmt={style!r}", *options]
        return drawn(call, f"plt.errorbar({listed(parts)})")
    if call.name == "area" and len(data) < 3:
        return drawn(call, f"plt.fill_between({listed(_series(call, data))})")
    if (
        call.name in ("fill", "patch")
        and len(data) > 1
        and [e.shape for e in data[2:]] in ([], [Shape.ROW])
    ):
        colour = [f"color={plain(each)}" for each in data[2:]] or _colour(style, "color")
        return drawn(
            call,
            f"plt.fill({listed(_series(call, data[:2]) + colour)})",
            replaces=call.name == "fill",
        )
    raise call.unsupported()


@rule("scatter scatter3")
def scatter(call: Call, *arguments: Code) -> Result:
    """Its markers are filled, as Matplotlib's are."""
    data, rest = split(arguments)
    width = 3 if call.name == "scatter3" else 2
    if not width <= len(data) <= width + 2:
        raise call.unsupported()
    rest = [each for each in rest if word(each) not in ("filled", "fill")]
    style = ""
    while rest and word(rest[0]) and (found := line_style(word(rest[0]))):
        style, rest = style + found[0], rest[1:]
    names = {"markerfacecolor": "facecolors", "markeredgecolor": "edgecolors", "marker": "marker"}
    options = keywords(properties(call, rest), (names | {"displayname": "label"}).get)
    for name, value in zip("sc", data[width:], strict=False):
        is_one_colour = name == "c" and len(value.elements or ()) == 3
        if value.shape is not Shape.EMPTY:
            options.append(f"{'color' if is_one_colour else name}={plain(value)}")
    options += _colour(style, "color")
    options += [f"marker={letter!r}" for letter in style if letter not in "rgbcmykw-:"][:1]
    function = "oc.axes3d().scatter" if width == 3 else "plt.scatter"
    points = (flat(each) if each.shape is Shape.MATRIX else plain(each) for each in data[:width])
    return drawn(call, f"{function}({listed([*points, *options])})")


@rule("bar barh")
def bar(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    style, given = _styled(call, rest)
    options = keywords(given, {"facecolor": "color", "edgecolor": "edgecolor"}.get)
    if len(data) > 1 and data[-1].kind.is_scalar and not data[-2].kind.is_scalar:
        data, options = data[:-1], [f"width={data[-1]}", *options]
    if len(data) not in (1, 2):
        raise call.unsupported()
    options = options if "facecolor" in given else options + _colour(style, "color")
    if len(data) == 1 and (pair := _counted(data)) and call.name == "bar":
        return drawn(call, f"plt.bar({listed([*pair, *options])})")
    options += ['kind="barh"'] * (call.name == "barh")
    return drawn(call, f"oc.bar({listed([*map(plain, data), *options])})")


@rule("hist histogram")
def hist(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    if len(data) not in (1, 2) or (call.name == "hist" and data[0].shape not in _FLAT):
        raise call.unsupported()
    style, given = _styled(call, rest)
    if "normalization" in given:
        raise call.unsupported()
    row, counted = NUMBER.shaped(Shape.ROW), f"oc.hist({listed(map(plain, data))})"
    if call.outputs and call.name == "hist":
        return Outputs(counted, (row, row))
    options = keywords(given, {"facecolor": "color"}.get) or _colour(style, "color")
    if call.name == "hist" and data[1:] and not data[1].kind.is_scalar:  # They are centres.
        return drawn(call, f"oc.bar({listed([f'*{counted}[::-1]', 'width=1', *options])})")
    bins = [f"bins={count(each) if each.kind.is_scalar else each}" for each in data[1:]]
    return drawn(call, f"plt.hist({listed([flat(data[0]), *bins, *options])})")


def _grid(call: Call, data: Sequence[Code]) -> str:
    if len(data) not in (1, 3):
        raise call.unsupported()
    is_whole = len(data) == 3 and all(each.shape is Shape.MATRIX for each in data)
    return listed(data) if is_whole else f"*oc.grid_of({listed(data)})"


@rule("contour contourf")
def contour(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    style, given = _styled(call, rest)
    options = _colour(style, "colors") + keywords(given, {"linewidth": "linewidths"}.get)
    if len(data) in (2, 4):
        *data, heights = data
        written = [each.constant for each in heights.elements or ()]
        if heights.kind.is_scalar:
            levels = f"oc.levels({heights}, {data[-1]})"
        elif written and None not in written and call.name == "contour":
            levels = str(sorted(set(map(float, written))))  # type: ignore[arg-type]
        else:
            levels = f"np.unique({heights})"
        options.insert(0, f"levels={levels}")
    if call.outputs:  # They would be the lines' coordinates.
        raise call.unsupported()
    grid = listed(data) if len(data) == 3 else _grid(call, data)
    return drawn(call, f"plt.{call.name}({listed([grid, *options])})")


@rule("surf surfl surfc mesh meshc waterfall pcolor")
def surface(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    properties(call, rest)
    grid = _grid(call, data)
    if call.name == "pcolor":
        return drawn(call, f"plt.pcolormesh({grid})")
    look = ["cstride=0"] * (call.name == "waterfall")
    return drawn(call, f"oc.{'surf' if 'surf' in call.name else 'mesh'}({listed([*data, *look])})")


@rule("imagesc image imshow")
def image(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    properties(call, rest)
    if not 0 < len(data) < (3 if call.name == "imshow" else 5):
        raise call.unsupported()
    *axes, pixels = data[: 3 if len(data) > 2 else 1]
    limits = data[len(axes) + 1 :]
    pixels = pixels if pixels.shape is Shape.UNKNOWN else matrix(pixels)
    options = [f"extent=oc.extent({listed(map(plain, axes))}, {pixels})"] if axes else []
    if limits and limits[0].shape is not Shape.EMPTY:
        if not limits[0].shape.is_vector:  # It is a colour map.
            raise call.unsupported()
        options.append(f"clim={plain(limits[0])}")
    elif call.name == "imshow" and not limits and pixels.shape is Shape.MATRIX:
        options.append(f"clim=[0, {255 if pixels.kind.dtype == 'uint8' else 1}]")
    options.append('cmap="gray"' if call.name == "imshow" else 'aspect="auto"')
    return drawn(call, f"plt.imshow({listed([pixels, *options])})")


@rule("quiver")
def quiver(call: Call, *arguments: Code) -> Result:
    data, rest = split(arguments)
    if len(data) not in (4, 5):
        raise call.unsupported()
    options = ['angles="xy"', *_colour(_styled(call, rest)[0], "color")]
    options += ['scale_units="xy", scale=1' for each in data[4:] if each.constant == 0]
    return drawn(call, f"plt.quiver({listed([*data[:4], *options])})")


@rule("spy", sparse=True)
def spy(call: Call, x: Code, *looks: Code) -> Result:
    return drawn(call, f"plt.spy({x}, markersize=2)")


@rule("fplot")
def fplot(call: Call, function: Code, limits: Code, *others: Code) -> Result:
    """Octave chooses the points as it goes. These are evenly spaced."""
    if function.of is not Of.HANDLE or call.outputs:
        raise call.unsupported()
    _, rest = split(others)
    style, given = _styled(call, rest)
    y = f"[{call.apply(function, [Code('_at', NUMBER)])} for _at in _x]"
    options = [repr(style)] * bool(style) + keywords(given, line_property)
    ends = listed(limits.elements[:2]) if limits.elements else f"*{limits.atom}[:2]"
    return drawn(call, f"_x = np.linspace({ends}, 500)", f"plt.plot({listed(['_x', y, *options])})")


@rule("text")
def text(call: Call, *arguments: Code) -> Result:
    place, rest = split(arguments)
    if len(place) not in (2, 3) or not rest or not all(each.kind.is_scalar for each in place):
        raise call.unsupported()
    names = {"fontsize": "fontsize", "color": "color", "rotation": "rotation"}
    options = keywords(properties(call, rest[1:]), names.get)
    function = "plt.text" if len(place) == 2 else "oc.axes3d().text"
    return drawn(call, f"{function}({listed([*place, label(rest[0]), *options])})", replaces=False)
