"""Octave's optimset and optimget, on dicts."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

NAMES = (
    "AutoScaling",
    "ComplexEqn",
    "Display",
    "FinDiffType",
    "FunValCheck",
    "GradObj",
    "Jacobian",
    "MaxFunEvals",
    "MaxIter",
    "OutputFcn",
    "TolFun",
    "TolX",
    "TypicalX",
    "Updating",
)

# What `optimset(solver)` reports. None stands for Octave's [].
_DEFAULTS: dict[str, dict[str, Any]] = {
    "fminunc": {
        "AutoScaling": "off",
        "FunValCheck": "off",
        "FinDiffType": "forward",
        "GradObj": "off",
        "MaxFunEvals": None,
        "MaxIter": 400,
        "OutputFcn": None,
        "TolFun": 1e-6,
        "TolX": 1e-6,
        "TypicalX": None,
    },
}


def optimset(*arguments: Any, **named: Any) -> dict[str, Any]:
    """Make or update a dict of options.

    The forms are `optimset("Name", value, ...)`, `optimset(old, "Name", value, ...)`,
    `optimset(old, new)`, `optimset("fminunc")` for that solver's defaults, and `optimset()` for
    every name. Keywords count as further pairs. Names match in any case and by a unique prefix.

    >>> optimset("gradobj", "on", "maxi", 50)
    {'GradObj': 'on', 'MaxIter': 50}
    """
    match arguments:
        case () if not named:
            return dict.fromkeys(NAMES)
        case (str(solver),):
            if solver not in _DEFAULTS:
                raise ValueError(
                    f"optimset: no defaults for function '{solver}'; "
                    "name fminunc, or give the option a value"
                )
            pairs = [*_DEFAULTS[solver].items()]
        case (Mapping() as old, Mapping() as new):
            pairs = [*old.items(), *(pair for pair in new.items() if not _is_empty(pair[1]))]
        case (Mapping() as old, *rest):
            pairs = [*old.items(), *_paired(rest)]
        case _:
            pairs = [*_paired(arguments)]
    return _properly_named("optimset", [*pairs, *named.items()])


def optimget(options: Mapping[str, Any], parname: str, default: Any = None) -> Any:
    """Return one option, or `default` if it is missing or empty.

    >>> optimget({"MaxIter": 50}, "maxi"), optimget({"TolX": []}, "TolX", 1e-7)
    (50, 1e-07)
    """
    [name] = _properly_named("optimget", [(parname, None)])
    if not isinstance(options, Mapping):
        raise _not_options("optimget", options)
    value = options.get(name)
    if value is None:
        value = next((options[key] for key in options if _matches(key) == [name]), None)
    return default if _is_empty(value) else value


def as_options(function: str, options: Any) -> dict[str, Any]:
    """Return a solver's `options` under their proper names, without the empty ones."""
    if isinstance(options, Mapping):
        proper = _properly_named(function, options.items())
        return {name: value for name, value in proper.items() if not _is_empty(value)}
    if _is_empty(options):
        return {}
    raise _not_options(function, options)


def _not_options(function: str, options: object) -> ValueError:
    return ValueError(
        f"{function}: options must be a dict such as optimset('MaxIter', 50), "
        f"not {type(options).__name__}"
    )


def _paired(items: Sequence[Any]) -> Iterable[tuple[Any, Any]]:
    if len(items) % 2:
        raise ValueError(f"optimset: names and values come in pairs, but {items[-1]!r} is alone")
    return zip(items[::2], items[1::2], strict=True)


def _matches(name: object) -> list[str]:
    return [known for known in NAMES if known.lower().startswith(str(name).lower())]


def _properly_named(function: str, pairs: Iterable[tuple[Any, Any]]) -> dict[str, Any]:
    options = {}
    for name, value in pairs:
        if not isinstance(name, str):
            raise ValueError(f"{function}: an option's name must be text, not {name!r}")
        matches = [name] if name in NAMES else _matches(name)
        if len(matches) > 1:
            raise ValueError(f"{function}: ambiguous option: '{name}' ({', '.join(matches)})")
        if not matches:
            warnings.warn(f"{function}: unrecognized option: '{name}'", stacklevel=3)
        options[matches[0] if matches else name] = value
    return options


def _is_empty(value: object) -> bool:
    if isinstance(value, str | list | tuple):
        return not value
    return value is None or getattr(value, "size", None) == 0
