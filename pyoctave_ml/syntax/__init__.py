"""Reading Octave and MATLAB source: tokens, a tree, questions about them, and changed copies.

text -> lexer -> parser (grammar.lark, tables, builder) -> tree -> questions
              -> outline and scanning, which also work on text that does not parse
"""

from pyoctave_ml.syntax import tree
from pyoctave_ml.syntax.errors import ParseError, Refusal
from pyoctave_ml.syntax.lexer import Kind, Token, tokenize
from pyoctave_ml.syntax.outline import (
    FileKind,
    FunctionText,
    Header,
    file_kind,
    first_function,
    split_functions,
)
from pyoctave_ml.syntax.parser import MAX_CHARACTERS, MAX_NESTING, parse
from pyoctave_ml.syntax.questions import (
    cancels_against_one,
    computes_nothing,
    counted_from_end,
    globals_without_value,
    has_persistent,
    names_used,
    numbers_written,
    strings_compared,
    strings_passed_to,
    takes_log_of_one_minus,
    wrapped_or_capped,
)
from pyoctave_ml.syntax.rewriting import Edit, modernized, rewrite
from pyoctave_ml.syntax.scanning import (
    dropped_spellings,
    has_empty_gap,
    names_called,
    packages_loaded,
    strings_written,
)
from pyoctave_ml.syntax.source import read_source, write_source
from pyoctave_ml.syntax.tree import children, walk

__all__ = [
    "MAX_CHARACTERS",
    "MAX_NESTING",
    "Edit",
    "FileKind",
    "FunctionText",
    "Header",
    "Kind",
    "ParseError",
    "Refusal",
    "Token",
    "cancels_against_one",
    "children",
    "computes_nothing",
    "counted_from_end",
    "dropped_spellings",
    "file_kind",
    "first_function",
    "globals_without_value",
    "has_empty_gap",
    "has_persistent",
    "modernized",
    "names_called",
    "names_used",
    "numbers_written",
    "packages_loaded",
    "parse",
    "read_source",
    "rewrite",
    "split_functions",
    "strings_compared",
    "strings_passed_to",
    "strings_written",
    "takes_log_of_one_minus",
    "tokenize",
    "tree",
    "walk",
    "wrapped_or_capped",
    "write_source",
]
