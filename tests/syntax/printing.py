"""An expression's tree as source again, with every operation in parentheses."""

from pyoctave_ml.syntax import tree


def printed(node):
    match node:
        case tree.Name(text) | tree.Number(_, text):
            return text
        case tree.String(value):
            return "'" + value.replace("'", "''") + "'"
        case tree.Colon():
            return ":"
        case tree.End():
            return "end"
        case tree.Ignored():
            return "~"
        case tree.Handle(name):
            return f"@{name}"
        case tree.Variable(name, value):
            return f"{name} = {printed(value)}" if value else name
        case tree.Parenthesized(value):
            return printed(value)
        case tree.Unary(operator, operand):
            return f"({operator}{printed(operand)})"
        case tree.Postfix(operand, operator):
            return f"({printed(operand)}{operator})"
        case tree.Binary(left, operator, right) | tree.Assign(left, operator, right):
            return f"({printed(left)} {operator} {printed(right)})"
        case tree.Range(first, step, last):
            return "(" + ":".join(printed(each) for each in (first, step, last) if each) + ")"
        case tree.Index(value, arguments):
            return f"{printed(value)}({_listed(arguments)})"
        case tree.CellIndex(value, arguments):
            return f"{printed(value)}{{{_listed(arguments)}}}"
        case tree.Field(value, str(name)):
            return f"{printed(value)}.{name}"
        case tree.Field(value, name):
            return f"{printed(value)}.({printed(name)})"
        case tree.Matrix(rows):
            return "[" + "; ".join(map(_listed, rows)) + "]"
        case tree.Cell(rows):
            return "{" + "; ".join(map(_listed, rows)) + "}"
        case tree.Lambda(inputs, body):
            return f"(@({_listed(inputs)}) {printed(body)})"
    raise AssertionError(node)


def _listed(nodes):
    return ", ".join(map(printed, nodes))
