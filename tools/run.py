"""Set up what is missing, then run a job: python3 tools/run.py check|test|benchmark [ARGUMENTS]

check      compare the Python port with Octave; the arguments go to `pyoctave-ml check`
test       run the tests on all cores; the arguments go to pytest
benchmark  time Python beside Octave; the arguments go to tools/benchmark.py
"""

# Only the standard library, and syntax that an old Python can read far enough to be refused.
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

OLDEST = (3, 11)
ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
UNFINISHED = VENV / "unfinished"
JOBS = {
    "check": ("", ["-m", "pyoctave_ml", "check"]),
    "test": ("[test]", ["-m", "pytest", "--numprocesses=logical"]),
    "benchmark": ("[bench]", [str(ROOT / "tools" / "benchmark.py")]),
}
FIND_OCTAVE = "from pyoctave_ml.runtime.octave.find import *; find_octave()"


class SetupFailed(Exception):
    """The job cannot start."""


def say(message: str) -> None:
    # Standard output is kept for the job, whose JSON may be piped on.
    print(message, file=sys.stderr, flush=True)


def works(*command: str) -> bool:
    try:
        return subprocess.run(command, capture_output=True, cwd=ROOT).returncode == 0
    except OSError:
        return False


def run(*command: str) -> bool:
    return subprocess.run(command, stdout=sys.stderr, cwd=ROOT).returncode == 0


def make_venv() -> None:
    is_new_enough = f"import sys; sys.exit(sys.version_info < {OLDEST})"
    if not UNFINISHED.exists() and works(PYTHON, "-c", is_new_enough):
        return
    if Path(sys.prefix).resolve() == VENV:
        raise SetupFailed(f"{VENV} is half made: deactivate it and run this again.")
    say(f"Making {VENV}...")
    if VENV.exists():
        shutil.rmtree(VENV)
    VENV.mkdir()
    UNFINISHED.touch()
    # Debian's Python may lack the part of venv that adds pip.
    venv = (sys.executable, "-m", "venv", str(VENV))
    if not works(*venv) and not run(*venv, "--without-pip"):
        raise SetupFailed(f"{VENV} could not be made.")
    UNFINISHED.unlink()


def install_packages(extra: str) -> None:
    state = hashlib.sha256(bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    receipt = VENV / f"installed{extra}"
    if receipt.is_file() and receipt.read_text() == state:
        return
    pips = [(PYTHON, "-m", "pip"), (sys.executable, "-m", "pip", "--python", PYTHON)]
    pip = next((pip for pip in pips if works(*pip, "--version")), None)
    if pip is None:
        raise SetupFailed("This Python has no pip. On Debian or Ubuntu, install python3-venv.")
    say(f"Installing pyoctave-ml{extra} and its packages in {VENV}...")
    UNFINISHED.touch()
    done = run(*pip, "install", "--quiet", "--disable-pip-version-check", "--editable", f".{extra}")
    UNFINISHED.unlink()
    if not done:
        raise SetupFailed("pip could not install the packages; its message is above.")
    receipt.write_text(state)


def compile_package() -> None:
    """A job starts many Pythons, and each would compile it again if it may not write bytecode."""
    works(PYTHON, "-m", "compileall", "-q", "pyoctave_ml")


def install_octave(job: str) -> None:
    needs_sandbox = job == "test" and sys.platform == "linux"
    if os.environ.get("OCTAVE_EXECUTABLE") and not works(PYTHON, "-c", FIND_OCTAVE):
        run(PYTHON, "-m", "pyoctave_ml", "octave")
        raise SetupFailed("Once it is unset, this command finds or installs Octave.")
    if works(PYTHON, "-c", FIND_OCTAVE + "; assert find_bubblewrap()" * needs_sandbox):
        return
    say("Octave or bubblewrap is missing." if needs_sandbox else "Octave is missing.")
    if not run(PYTHON, "-m", "pyoctave_ml", "octave", "--install"):
        raise SetupFailed("Octave could not be installed; the cause is above.")


def main(job: str = "", *arguments: str) -> int:
    if job not in JOBS:
        say(__doc__)
        return 0 if job in ("-h", "--help") else 2
    if sys.version_info < OLDEST:
        found = sys.version.split()[0]
        raise SetupFailed("This needs Python {}.{} or newer, not {}.".format(*OLDEST, found))
    extra, command = JOBS[job]
    make_venv()
    install_packages(extra)
    compile_package()
    if "--help" not in arguments:
        install_octave(job)
    if job == "test":
        os.chdir(ROOT)
    command = [PYTHON, *command, *arguments]
    if os.name == "posix":
        os.execv(PYTHON, command)  # So that signals reach the job itself.
    return subprocess.run(command).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except (SetupFailed, OSError) as error:
        say(str(error))
        sys.exit(2)  # 1 means "differ".
    except KeyboardInterrupt:
        sys.exit(130)
