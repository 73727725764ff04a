"""Code that is never run unasked, because a scratch copy would not contain what it does."""

import re
from collections.abc import Sequence
from enum import Enum
from pathlib import PureWindowsPath

from pyoctave_ml import syntax


class Hazard(Enum):
    COMMANDS = "it may run commands"
    NETWORK = "it may use the network"
    REMOVES = "it may move or delete files"
    WRITES = "it may write outside its folder"


_CALLS = {
    Hazard.COMMANDS: """system unix dos shell_cmd popen popen2 exec fork kill perl python pyrun mex
        mkoctfile edit open winopen javaMethod javaObject java actxserver""",
    Hazard.NETWORK: """urlread urlwrite webread webwrite websave web ftp sftp sendmail tcpclient
        udpport socket""",
    Hazard.REMOVES: "delete unlink rmdir movefile rename",
}
_WRITERS = """save fopen dlmwrite csvwrite imwrite audiowrite xlswrite writematrix writetable
    copyfile mkdir diary savepath"""
_EVALUATORS = {"eval", "evalc", "evalin", "feval", "str2func", "builtin", "inline", "run", "source"}
_LEADS_OUT = re.compile(r"(/|~[/\\]|[A-Za-z]:[/\\]|\\\\)[\w.]+[/\\]|~/|HOME$")


def named_in_strings(text: str) -> set[str]:
    """What the code may call by way of `eval`, `run` and the like."""
    if not syntax.names_called(text) & _EVALUATORS:
        return set()
    strings = syntax.strings_written(text)
    files = (PureWindowsPath(string).stem for string in strings)
    return set(filter(str.isidentifier, files)).union(*map(syntax.names_called, strings))


def hazard_in(texts: Sequence[str]) -> Hazard | None:
    """The texts are those of a file and of all that it calls."""
    called = set[str]().union(*map(syntax.names_called, texts), *map(named_in_strings, texts))
    strings = (string for text in texts for string in syntax.strings_written(text))
    for hazard, names_of_it in _CALLS.items():
        if called.intersection(names_of_it.split()):
            return hazard
    may_write = called.intersection(_WRITERS.split())
    return Hazard.WRITES if may_write and any(map(_LEADS_OUT.match, strings)) else None
