"""Figures and their axes: choosing, labelling and colouring them."""

import re

from pyoctave_ml.translate.builtins.looks import keywords, label, plain, properties, split
from pyoctave_ml.translate.builtins.plots import DRAWN
from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.builtins.templates import word
from pyoctave_ml.translate.code import Code, Effect, Result, called, listed, number
from pyoctave_ml.translate.conversions import count
from pyoctave_ml.translate.kinds import FLAG, NUMBER, Of, Shape

_MAPS = "gray hsv jet hot cool bone copper pink spring summer autumn winter viridis turbo"
_PALETTE = re.compile(r"oc\.palette\(('\w+')(, \d+)?\)")
_ROW = NUMBER.shaped(Shape.ROW)
_AXIS = {
    **{mode: f"plt.axis({mode!r})" for mode in ("on", "off", "equal", "image", "auto")},
    "tight": "plt.autoscale(tight=True)",
    "normal": 'plt.gca().set_aspect("auto")',
    "square": "plt.gca().set_box_aspect(1)",
    "ij": "plt.gca().yaxis.set_inverted(True)",
    "xy": "plt.gca().yaxis.set_inverted(False)",
}
_SETTERS = {
    **{f"{axis}{name}": f"plt.{axis}{name}" for axis in "xy" for name in ("lim", "scale")},
    **{f"{axis}tick": f"plt.{axis}ticks" for axis in "xy"},
}
_LIMITS = {
    "xlim": "plt.xlim",
    "ylim": "plt.ylim",
    "zlim": "oc.axes3d().set_zlim",
    "clim": "plt.clim",
}
_SIDES = {"north": "upper", "south": "lower", "east": "right", "west": "left"}


def _done(call: Call, text: str) -> Result:
    return Code(text, DRAWN) if call.outputs else Effect((text,))


def _own(call: Call) -> list[Code]:
    """The arguments, less a first that names the current axes."""
    return [each for each in call.arguments if str(each) != "plt.gca()"]


@rule("figure")
def figure(call: Call, *arguments: Code) -> Result:
    which, rest = split(arguments)
    properties(call, rest)
    is_number = bool(which) and which[0].of is Of.WHOLE
    text = f"plt.figure({listed(which if is_number else map(count, which))})"
    return Code(f"{text}.number", DRAWN) if call.outputs else Effect((text,))


@rule("axes")
def axes(call: Call, *arguments: Code) -> Result:
    which, rest = split(arguments)
    place = properties(call, rest).get("position")
    if which:
        return Effect((f"plt.sca({which[0]})",))
    return _done(call, f"plt.axes({plain(place) if place else ''})")


@rule("gca gcf")
def current(call: Call) -> Code:
    return Code("plt.gca()" if call.name == "gca" else "plt.gcf().number", DRAWN)


@rule("close")
def close(call: Call, *arguments: Code) -> Effect:
    which = [repr("all") if word(each) else each for each in arguments[:1]]
    return Effect((f"plt.close({listed(which)})",))


@rule("clf cla")
def cleared(call: Call, *arguments: Code) -> Effect:
    if not all(map(word, _own(call))):
        raise call.unsupported()
    return Effect((f"plt.{call.name}()",))


@rule("hold")
def hold(call: Call, *arguments: Code) -> Effect:
    modes = {(): "", ("on",): "True", ("all",): "True", ("off",): "False"}
    if (mode := modes.get(tuple(map(word, _own(call))))) is None:
        raise call.unsupported()
    return Effect((f"oc.hold({mode})",))


@rule("ishold")
def ishold(call: Call) -> Code:
    return Code("oc.ishold()", FLAG)


@rule("subplot")
def subplot(call: Call, *arguments: Code) -> Result:
    digits = word(arguments[0]) or str(arguments[0]) if len(arguments) == 1 else ""
    grid = [number(int(digit)) for digit in digits] if digits.isdigit() else arguments
    if len(grid) != 3 or not all(each.kind.is_number for each in grid):
        raise call.unsupported()
    return _done(call, f"oc.subplot({listed(count(e) if e.kind.is_scalar else e for e in grid)})")


@rule("title xlabel ylabel zlabel sgtitle")
def labelled(call: Call, *arguments: Code) -> Result:
    if not _own(call):
        raise call.unsupported()
    text, *rest = _own(call)
    given = properties(call, rest)
    is_latex = word(given.get("interpreter")).lower() in ("latex", "none")
    options = keywords(given, {"fontsize": "fontsize", "color": "color"}.get)
    names = {"zlabel": "oc.axes3d().set_zlabel", "sgtitle": "plt.suptitle"}
    function = names.get(call.name, f"plt.{call.name}")
    return _done(call, f"{function}({listed([text if is_latex else label(text), *options])})")


@rule("legend", spread=True)
def legend(call: Call, *arguments: Code) -> Result:
    rest, options = _own(call), []
    lines = [rest.pop(0)] if rest and rest[0].kind.is_number else []
    names = ("location", "orientation", "fontsize", "interpreter", "box")
    while len(rest) > 1 and word(rest[-2]).lower() in names:
        sides = re.findall("|".join(_SIDES), word(rest[-1]).lower())
        if sides and word(rest[-2]).lower() == "location":
            place = [_SIDES[side] for side in sides]
            place.insert(sides[0] in ("north", "south"), "center" * (len(place) == 1))
            options.append(f"loc={' '.join(filter(None, place))!r}")
        del rest[-2:]
    if len(rest) == 1 and word(rest[0]) in ("off", "hide", "boxoff", "boxon"):
        return Effect()
    if lines:
        raise call.unsupported()
    labels = [] if len(rest) == 1 and word(rest[0]) in ("show", "on") else rest
    if len(labels) == 1 and (labels[0].of is Of.CELL or labels[0].shape is Shape.MATRIX):
        given = [f"[{listed(map(label, labels[0].elements))}]" if labels[0].elements else labels[0]]
    else:
        given = [f"[{listed(map(label, labels))}]"] * bool(labels)
    return _done(call, f"plt.legend({listed([*given, *options])})")


@rule("axis")
def axis(call: Call, *arguments: Code) -> Result:
    if call.outputs and not arguments:
        return Code("np.array(plt.axis())", _ROW)
    limits, modes = split(_own(call))
    if call.outputs or len(limits) > 1 or not all(map(word, modes)):
        raise call.unsupported()
    lines = [line for each in limits for line in _limits(each)]
    return Effect((*lines, *filter(None, (_AXIS.get(word(mode)) for mode in modes))))


def _limits(limits: Code) -> list[str]:
    if not limits.elements:
        return [f"plt.axis({limits})"]
    ends = list(map(_end, limits.elements))
    functions = zip(range(0, len(ends), 2), _LIMITS.values(), strict=False)
    return [f"{function}({listed(ends[k : k + 2])})" for k, function in functions]


def _end(limit: Code) -> str:
    """An infinite limit is left to the data."""
    return "None" if str(limit).lstrip("-") in ("np.inf", "math.inf") else str(limit)


@rule("xlim ylim zlim caxis clim")
def limit(call: Call, ends: Code | None = None) -> Result:
    function = _LIMITS[call.name.replace("caxis", "clim")]
    if ends is None and call.name in ("xlim", "ylim"):
        return Code(f"np.array({function}())", _ROW)
    if ends is None:
        raise call.unsupported()
    given = listed(map(_end, ends.elements)) if ends.elements else f"*{ends.atom}"
    return Effect(() if word(ends) else (f"{function}({given})",))


@rule("xticks yticks xticklabels yticklabels")
def ticks(call: Call, values: Code) -> Effect:
    function = f"plt.gca().set_{call.name}" if "labels" in call.name else f"plt.{call.name}"
    given = f"[{values}]" if values.kind.is_scalar and values.kind.is_number else plain(values)
    return Effect(() if word(values) else (f"{function}({given})",))


@rule("grid")
def grid(call: Call, *arguments: Code) -> Effect:
    modes = [str(word(each) != "off") for each in _own(call)[:1]]
    return Effect((f"plt.grid({listed(modes)})",))


@rule("view")
def view(call: Call, *angles: Code) -> Effect:
    angles = angles[0].elements or angles if len(angles) == 1 else angles
    if len(angles) != 2:
        return Effect()
    azimuth, elevation = angles
    return Effect((f"oc.axes3d().view_init({elevation}, {azimuth.atom} - 90)",))


@rule("set")
def set_(call: Call, target: Code, *pairs: Code) -> Effect:
    given = properties(call, pairs)
    known = {_SETTERS[name]: value for name, value in given.items() if name in _SETTERS}
    if known and str(target) != "plt.gca()":
        raise call.unsupported()
    return Effect(tuple(f"{function}({plain(value)})" for function, value in known.items()))


@rule("drawnow shg box shading lighting material camlight rotate3d daspect pbaspect")
def only_looks(call: Call, *arguments: Code) -> Effect:
    return Effect()


@rule("colorbar")
def colorbar(call: Call, *arguments: Code) -> Result:
    return Effect() if "off" in map(word, arguments) else _done(call, "plt.colorbar()")


@rule(_MAPS)
def palette(call: Call, n: Code | None = None) -> Code:
    kind = NUMBER.shaped(Shape.MATRIX)
    return called("oc.palette", kind, repr(call.name), *([count(n)] if n else []))


@rule("colormap")
def colormap(call: Call, *arguments: Code) -> Result:
    if call.outputs and len(arguments) == 1 and arguments[0].kind.is_number:
        return called("oc.colormap", arguments[0].kind, arguments[0])
    if call.outputs or len(own := _own(call)) != 1:
        raise call.unsupported()
    (colours,) = own
    if found := _PALETTE.fullmatch(str(colours)):
        return Effect((f"plt.set_cmap({found[1]})",))
    if colours.of is not Of.TEXT:
        return Effect((f"oc.colormap({colours})",))
    name = word(colours).lower()
    return Effect((f"plt.set_cmap({name if name in _MAPS.split() else 'viridis'!r})",))


@rule("print saveas")
def saved(call: Call, *arguments: Code) -> Effect:
    """Options such as -dpng say what the file's name may not."""
    texts = [each for each in arguments if each.of is Of.TEXT]
    names = [each for each in texts if not word(each).startswith("-")]
    formats = [word(each)[2:] for each in texts if word(each).startswith("-d")]
    formats += map(word, names[1:])
    if not names or any(str(each) != "plt.gcf().number" for each in arguments if each not in texts):
        raise call.unsupported()
    name = names[0]
    if formats and word(name) and "." not in word(name):
        return Effect(
            (f"plt.savefig({f'{word(name)}.{formats[0][:3]}'.replace('.jpe', '.jpg')!r})",)
        )
    return Effect((f"plt.savefig({name})",))
