"""Reading Octave and MATLAB source: tokens, a tree, questions about them, and changed copies.

text -> lexer -> parser (grammar.lark, tables, builder) -> tree -> questions
              -> outline, scanning, idioms and scripts, which also work on text that does not parse
"""

from pyoctave_ml.syntax import tree
from pyoctave_ml.syntax.errors import ParseError, Refusal
from pyoctave_ml.syntax.idioms import OldIdiom, modernized, old_idioms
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
    called_on_counts,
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
    tested_for_empty,
    wrapped_or_capped,
)
from pyoctave_ml.syntax.rewriting import Edit, rewrite
from pyoctave_ml.syntax.scanning import (
    dropped_spellings,
    has_empty_gap,
    names_called,
    packages_loaded,
    places_of_calls,
    strings_written,
)
from pyoctave_ml.syntax.scripts import (
    has_code_outside_functions,
    with_first_statement,
    without_functions,
)
from pyoctave_ml.syntax.source import (
    MAX_FUNCTIONS,
    functions_in,
    inner_folder,
    located,
    outer_file,
    read_pieces,
    read_source,
    source_of,
    write_source,
)
from pyoctave_ml.syntax.tree import children, walk

__all__ = [
    "MAX_CHARACTERS",
    "MAX_FUNCTIONS",
    "MAX_NESTING",
    "Edit",
    "FileKind",
    "FunctionText",
    "Header",
    "Kind",
    "OldIdiom",
    "ParseError",
    "Refusal",
    "Token",
    "called_on_counts",
    "cancels_against_one",
    "children",
    "computes_nothing",
    "counted_from_end",
    "dropped_spellings",
    "file_kind",
    "first_function",
    "functions_in",
    "globals_without_value",
    "has_code_outside_functions",
    "has_empty_gap",
    "has_persistent",
    "inner_folder",
    "located",
    "modernized",
    "names_called",
    "names_used",
    "numbers_written",
    "old_idioms",
    "outer_file",
    "packages_loaded",
    "parse",
    "places_of_calls",
    "read_pieces",
    "read_source",
    "rewrite",
    "source_of",
    "split_functions",
    "strings_compared",
    "strings_passed_to",
    "strings_written",
    "takes_log_of_one_minus",
    "tested_for_empty",
    "tokenize",
    "tree",
    "walk",
    "with_first_statement",
    "without_functions",
    "wrapped_or_capped",
    "write_source",
]
