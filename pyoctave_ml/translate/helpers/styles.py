"""The styles and properties of lines, in Matplotlib's words."""

import re


def line_style(spec: str) -> tuple[str, str] | None:
    """Matplotlib's format and the label, for a text such as "r--;fit;". None if it is no style."""
    spec, _, label = spec.removesuffix(";").partition(";")
    names = "red green blue cyan magenta yellow black white square diamond pentagram hexagram"
    for name, letter in zip(names.split(), "rgbcmykwsdph", strict=True):
        spec = spec.replace(name, letter)
    parts = re.findall(r"--|-\.|.", spec)
    kinds = (["-", "--", "-.", ":"], "rgbcmykw", "+o*.xsd^v><ph_|")
    chosen = [[part for part in parts if part in kind] for kind in kinds]
    if sum(map(len, chosen)) < len(parts):
        return None
    return (spec if max(map(len, chosen)) < 2 else "".join("".join(c[-1:]) for c in chosen)), label


def line_property(name: str) -> str | None:
    """Matplotlib's keyword for a property of a line, if it has one."""
    same = "color linestyle linewidth marker markersize markeredgecolor markerfacecolor"
    return (
        name.lower() if name.lower() in same.split() else {"displayname": "label"}.get(name.lower())
    )
