"""Printing."""

from pyoctave_ml.translate.builtins.table import Call, rule
from pyoctave_ml.translate.code import Code, Effect, text_of
from pyoctave_ml.translate.kinds import Shape


@rule("display", sparse=True)
def display(call: Call, value: Code, label: Code | None = None) -> Effect:
    """The core gives a label, for a result that has no semicolon."""
    name = label.constant if label else value.base if value.base.isidentifier() else None
    if name is None or (label is None and isinstance(value.constant, str)):
        return Effect((f"print({value})",))
    between = ', sep="\\n"' if value.shape in (Shape.MATRIX, Shape.ARRAY) else ""
    return Effect((f"print({text_of(f'{name} =')}, {value}{between})",))
