"""Small folders of Octave, and what `port` makes of them."""

import subprocess
import sys

from tests.grading.kit import write


def function(head, *lines):
    return "".join([f"function {head}\n", *(f"  {line}\n" for line in lines), "end\n"])


def folder_of(root, files):
    write(root / "matlab", files)
    return root / "matlab"


def contents(folder):
    files = (file for file in sorted(folder.rglob("*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def status(file):
    return file.read_text(encoding="utf-8").splitlines()[1]


def run_python(*words, cwd, env=None):
    command = [sys.executable, "-B", *map(str, words)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
