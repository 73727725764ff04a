"""Each file's Python, and the helpers that they use, formatted but not yet checked."""

import ast
import json
import traceback
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyoctave_ml.translate.layout import as_comment
from pyoctave_ml.translate.names import HELPERS, IMPORTS, function_name
from pyoctave_ml.translate.porting.assembling import helpers_module, helpers_used
from pyoctave_ml.translate.porting.notebooks import as_notebook
from pyoctave_ml.translate.porting.sources import Source
from pyoctave_ml.translate.porting.tidying import tidied
from pyoctave_ml.translate.program import Program

# The second line of each file, until the check replaces it. So no line's number ever changes.
UNCHECKED = "NOT CHECKED: the check has not finished."


@dataclass(frozen=True)
class Draft:
    """`path` is from the new folder. `gaps` has, by line, what could not be translated."""

    source: Source
    path: str
    text: str
    gaps: Mapping[int, str]

    def saying(self, status: str) -> bytes:
        """The file, with this at its top."""
        line = as_comment(status)
        if self.path.endswith(".ipynb"):
            line = json.dumps(line, ensure_ascii=False)[1:-1]
        return self.text.replace(as_comment(UNCHECKED), line, 1).encode()


def path_of(source: Source, *, notebook: bool) -> str:
    is_notebook = notebook and source.is_script and not source.signature
    return source.python.replace(".", "/") + (".ipynb" if is_notebook else ".py")


def drafts_of(
    folder: Path, files: Sequence[Source], *, notebook: bool
) -> tuple[list[Draft], dict[str, str]]:
    """Return them, and the other files that they need to run."""
    program = Program(folder, [source.module for source in files if not source.fault])
    codes, gaps, texts = {}, {}, {}
    for source in files:
        codes[source], gaps[source] = _translated(source, program)
    drawing = {source.file for source, code in codes.items() if _draws(code)}
    for source, code in codes.items():
        if source.is_script:
            code = _with_ending(source, code, not drawing.isdisjoint(source.reached), notebook)
        origin = as_comment(f"Translated from {source.label} by pyoctave-ml port.")
        texts[path_of(source, notebook=False)] = f"{origin}\n{as_comment(UNCHECKED)}\n\n{code}"
    if used := set[str]().union(*map(helpers_used, codes.values())):
        texts[f"{HELPERS}.py"] = helpers_module(used)
    texts = tidied(texts)
    paths = {source: path_of(source, notebook=notebook) for source in files}
    for source, path in paths.items():
        if path.endswith(".ipynb"):
            texts[path] = as_notebook(texts.pop(path_of(source, notebook=False)))
    if notebook:
        texts = tidied(texts)
    return [Draft(s, path, texts.pop(path), gaps[s]) for s, path in paths.items()], texts


def _translated(source: Source, program: Program) -> tuple[str, Mapping[int, str]]:
    fault = source.fault
    if not fault:
        try:
            python = program.source(source.module)
            with warnings.catch_warnings(action="ignore"):
                compile(python.text, source.label, "exec")
            return python.text, python.gaps
        except Exception as error:  # One file's trouble must not stop the rest.
            place = traceback.extract_tb(error.__traceback__)[-1].name
            fault = 1, f"a file on which the translator failed, in {place}: {error!r:.200}"
    return _raising(source, fault[1]), dict([fault])


def _draws(code: str) -> bool:
    """Itself, or through a helper."""
    texts = [code, helpers_module(helpers_used(code))]
    return any(getattr(n, "id", "") == "plt" for text in texts for n in ast.walk(ast.parse(text)))


def _with_ending(source: Source, code: str, draws: bool, is_notebook: bool) -> str:
    """A script ends by showing its figures, which a notebook does by itself."""
    lines = ["plt.show()"] if draws and (source.signature or not is_notebook) else []
    if lines and IMPORTS["plt"] not in code.splitlines():
        code = f"{IMPORTS['plt']}\n{code}"
    if source.signature:
        body = [f"{function_name(source.module.name)}()", *lines]
        lines = ['if __name__ == "__main__":', *(f"    {line}" for line in body)]
    return "\n".join([code, *lines, ""])


def _raising(source: Source, why: str) -> str:
    """The original as comments, and code that raises where it would have run."""
    original = "\n".join(as_comment(line) for line in source.module.text.splitlines())
    failure = f"raise NotImplementedError({f'not translated: {why}'!r})"
    if source.is_script and not source.signature:
        return f"{original}\n\n{failure}\n"
    name = function_name(source.module.name)
    return f"{original}\n\n\ndef {name}(*arguments):\n    {failure}\n"
