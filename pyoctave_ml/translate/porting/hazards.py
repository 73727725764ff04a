"""Code that is never run unasked, because a scratch copy would not contain what it does."""

import re
from collections.abc import Iterable
from enum import Enum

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
_EVALUATORS = {"eval", "evalc", "evalin", "feval", "str2func", "builtin", "inline"}
_LEADS_OUT = re.compile(r"(/|~[/\\]|[A-Za-z]:[/\\]|\\\\)[\w.]+[/\\]|~/|HOME$")


def hazard_in(texts: Iterable[str]) -> Hazard | None:
    """The texts are those of a file and of all that it calls."""
    called: set[str] = set()
    strings: list[str] = []
    for text in texts:
        names, own = syntax.names_called(text), syntax.strings_written(text)
        called |= names
        strings += own
        if names & _EVALUATORS:
            called.update(*map(syntax.names_called, own))
    for hazard, names_of_it in _CALLS.items():
        if called.intersection(names_of_it.split()):
            return hazard
    may_write = called.intersection(_WRITERS.split())
    return Hazard.WRITES if may_write and any(map(_LEADS_OUT.match, strings)) else None
