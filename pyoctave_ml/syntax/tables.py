"""Running Lark's LALR parser over our tokens. Importing this builds the tables."""

from collections.abc import Iterable
from importlib.resources import files

import lark

from pyoctave_ml.syntax import builder
from pyoctave_ml.syntax.lexer import Token
from pyoctave_ml.syntax.tree import Block


class Unexpected(Exception):
    """No rule goes on with this token, or, if there is none, ends here."""

    def __init__(self, token: Token | None) -> None:
        self.token = token


class _Building(lark.Transformer[lark.Token, object]):
    def __default__(self, rule: str, children: list[object], meta: object) -> object:
        if rule.startswith("_"):  # Lark splices these into their parents.
            return lark.Tree(rule, children)
        parts = [each.value if isinstance(each, lark.Token) else each for each in children]
        return getattr(builder, rule)(*parts)


_LARK = lark.Lark(
    files(__package__).joinpath("grammar.lark").read_text("utf-8"),
    start="block",
    parser="lalr",
    lexer="basic",
    keep_all_tokens=True,
    transformer=_Building(),
)
_TERMINALS = {terminal.pattern.value: terminal.name for terminal in _LARK.terminals}


def statements(tokens: Iterable[Token]) -> Block:
    parser = _LARK.parse_interactive("")
    for token in tokens:
        carrier = lark.Token(_TERMINALS.get(token.symbol, token.kind.name), "")
        carrier.value = token
        try:
            parser.feed_token(carrier)
        except lark.UnexpectedToken:
            raise Unexpected(token) from None
    try:
        block: Block = parser.feed_eof().statements  # type: ignore[no-untyped-call]
    except lark.UnexpectedToken:
        raise Unexpected(None) from None
    return block
