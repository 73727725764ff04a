"""What stands between a submission and the machine. docs/sandbox.md describes each wall."""

import functools
import os
import random
import shutil
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pyoctave_ml.errors import CannotRun
from pyoctave_ml.files import OCTAVE_REF, PACKAGE
from pyoctave_ml.grading.isolation.runtimes import Runtime, runtime
from pyoctave_ml.runtime.octave.find import Installation, find_bubblewrap

MEMORY_MB, SCRATCH_MB, PROCESSES, OPEN_FILES = 2048, 64, 12, 64
_NOBODY, _SPARE_USERS = 65534, range(61000, 65000)

Wall = Literal["bubblewrap", "another user", "none"]

_PATH = "/usr/local/bin:/usr/bin:/bin"
_PARTS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share/octave", "pyvenv.cfg")
_SYSTEM = ("/etc/ld.so.cache", "/etc/alternatives", "/usr/share")
ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "MALLOC_ARENA_MAX"), "1"
)
# In a user namespace of its own, code could mount a scratch folder with no cap.
_OWN_USER = ("--unshare-user", "--disable-userns")
# If the machine runs out of memory, the kernel is to kill this first.
_PRELUDE = ("sh", "-c", 'echo 1000 >/proc/self/oom_score_adj; cd "$HOME" && exec "$@"', "sh")
# Ubuntu sets this to 1 from 23.10 on. A program then needs a profile to use a user namespace.
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_REMEDY = """
AppArmor restricts user namespaces on this machine. To allow them for bubblewrap alone, run:
  sudo apt install bubblewrap
  echo 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }' |
    sudo tee /etc/apparmor.d/bwrap
  sudo apparmor_parser --replace /etc/apparmor.d/bwrap"""


@dataclass(frozen=True)
class Isolation:
    """`hidden` are the teacher's paths, which are covered even inside an installation."""

    wall: Wall = "bubblewrap"
    python: str | None = None
    memory: int = MEMORY_MB
    hidden: tuple[Path, ...] = ()

    def require(self) -> None:
        """Raise `CannotRun` now if no submission could be run."""
        if self.wall == "bubblewrap":
            _working_bubblewrap()
        runtime("Python", self.python)

    def launch(
        self, runtime: Runtime, command: list[str], stage: Path, scratch: Path
    ) -> tuple[list[str], dict[str, str]]:
        """Wrap a command that may read `stage`, and give its whole environment."""
        environment = {**runtime.environment, **ONE_THREAD}
        caps = [
            "prlimit",
            f"--as={self.memory * 2**20}",
            f"--fsize={SCRATCH_MB * 2**20}",
            "--core=0",
        ]
        if self.wall == "none":
            environment |= dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(scratch))
            environment |= dict.fromkeys(("PWD", "OLDPWD"), str(scratch))  # Not the teacher's.
            return caps + command if shutil.which("prlimit") else command, os.environ | environment
        if self.wall == "bubblewrap":
            home, wall = Path("/scratch"), self._bubblewrap(_working_bubblewrap(), runtime, stage)
        else:
            # A new user each time, so that what a process leaves running cannot hinder the next.
            user = random.choice(_SPARE_USERS)
            home, wall = stage / scratch.name, _as_user(user)
            home.mkdir()
            os.chown(home, user, user)
            stage.parent.chmod(0o711)
        caps += [f"--nproc={PROCESSES}", f"--nofile={OPEN_FILES}", "--msgqueue=0"]
        environment |= {"PATH": _PATH, "LANG": "C.UTF-8", "HOME": str(home), "TMPDIR": str(home)}
        return [*wall, *caps, *_PRELUDE, *command], environment

    def _bubblewrap(self, bwrap: Path, runtime: Runtime, stage: Path | None) -> list[str]:
        command = [
            str(bwrap),
            *(f"--unshare-{space}" for space in ("ipc", "pid", "net", "uts", "cgroup-try")),
            *("--die-with-parent", "--new-session", "--proc", "/proc", "--dev", "/dev"),
        ]
        for folder in ("/scratch", "/tmp", "/dev/shm"):
            command += ["--perms", "1777", "--size", str(SCRATCH_MB * 2**20), "--tmpfs", folder]
        command += _view(Path(runtime.program[0]), runtime.prefixes, runtime.sites, self.hidden)
        command += _shown(stage) if stage else []
        as_root = os.geteuid() == 0
        if as_root:
            command += ["--ro-bind", str(bwrap), "/bwrap"]
        command += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
        if not as_root:
            return [*command, *_OWN_USER]
        # Only root can mount a Python from root's home, so the user changes in a second step.
        rights = ("--cap-drop", "ALL", "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID")
        return [*command, *rights, *_as_user(_NOBODY), "/bwrap", *_OWN_USER, "--dev-bind", "/", "/"]


def _as_user(user: int) -> list[str]:
    """Root is exempt from the cap on processes, so nothing runs as root."""
    return ["setpriv", f"--reuid={user}", f"--regid={user}", "--clear-groups", "--no-new-privs"]


@functools.cache
def _view(
    program: Path, prefixes: tuple[Path, ...], sites: tuple[Path, ...], hidden: tuple[Path, ...]
) -> list[str]:
    """The programs and libraries of the system and of one runtime, read-only."""
    arguments: list[str] = []
    wanted, links = [*map(Path, _SYSTEM), *sites], []
    prefixes = (Path("/usr"), Path("/usr/local"), program.resolve().parents[1], *prefixes)
    for part in (Path("/", name) for name in _PARTS):
        if part.is_symlink():
            links.append(part)
        else:
            wanted.append(part)
    wanted += [prefix / name for prefix in prefixes for name in _PARTS if prefix != Path("/")]
    shown: list[Path] = []
    for path in sorted(set(wanted)):
        if path.exists() and not any(map(path.is_relative_to, shown)):
            shown.append(path)
            arguments += _shown(path)
    step = program
    while step.is_symlink():
        links.append(step)
        step = Path(os.path.normpath(step.parent / step.readlink()))
    there = list(shown)
    for link in (*links, step):
        if not any(map(link.is_relative_to, there)):
            there.append(link)
            arguments += [*_above(link), "--symlink", str(link.resolve()), str(link)]
    copies = [
        copy
        for pattern in ("python*/*-packages/pyoctave_ml", "pyoctave_ml")
        for folder in shown
        for copy in folder.glob(pattern)
    ]
    secrets = {path.resolve() for path in (*hidden, *copies, PACKAGE, OCTAVE_REF)}
    return arguments + [part for folder in shown for part in _covers(folder, sorted(secrets))]


def _shown(path: Path) -> list[str]:
    return [*_above(path), "--ro-bind", str(path), str(path)]


def _above(path: Path) -> list[str]:
    """Left to itself, bubblewrap makes these folders private to its own user."""
    return [part for folder in reversed(path.parents[:-1]) for part in ("--dir", str(folder))]


def _covers(folder: Path, secrets: list[Path]) -> Iterator[str]:
    real, covered = folder.resolve(), list[Path]()
    for secret in secrets:
        if (
            real in secret.parents
            and secret.exists()
            and not any(map(secret.is_relative_to, covered))
        ):
            covered.append(secret)
            place = str(folder / secret.relative_to(real))
            if secret.is_dir():
                yield from ("--tmpfs", place, "--remount-ro", place)
            else:
                yield from ("--ro-bind", os.devnull, place)


@functools.cache
def _working_bubblewrap() -> Path:
    """The system's may be too old, or forbidden to make namespaces, where ours is not."""
    cause = "bubblewrap is not installed (`apt install bubblewrap`)"
    if sys.platform != "linux":
        cause = "bubblewrap needs Linux"
    else:
        for bwrap in filter(None, (find_bubblewrap(), Installation().program("bwrap"))):
            # Before Linux 5.14 the cap counts the user's other processes, and this cannot fork.
            trial = ["prlimit", f"--nproc={PROCESSES}", "sh", "-c", "true & wait"]
            done = subprocess.run(
                [
                    *Isolation()._bubblewrap(bwrap, Runtime("Python", ("/usr/bin/env",), {}), None),
                    *trial,
                ],
                env={"PATH": _PATH},
                capture_output=True,
                errors="replace",
            )
            if done.returncode == 0:
                return bwrap
            cause = (
                f"{bwrap} failed with {done.stderr.strip()[:300]!r}. It must be 0.8 or newer, on "
                "Linux 5.14 or newer with util-linux, and allowed to make user namespaces"
            )
    is_restricted = _APPARMOR_SWITCH.exists() and _APPARMOR_SWITCH.read_text().strip() == "1"
    remedy = _APPARMOR_REMEDY if is_restricted else ""
    raise CannotRun(
        f"no sandbox is available: {cause}. Submissions are other people's code; "
        f"--trusted runs them with your own rights.{remedy}"
    )
