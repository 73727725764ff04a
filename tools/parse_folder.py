"""Compare our parser with Octave's own on every .m file under some folders. No file is run.

python tools/parse_folder.py FOLDER [FOLDER ...]
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from pyoctave_ml.runtime.octave.find import find_octave
from pyoctave_ml.syntax import ParseError, Refusal, parse, read_source

_ASK_OCTAVE = """
warning ("off", "all");
for file = strsplit (fileread ("files"), "\\0")
  try, __parse_file__ (file{1}); puts ("1"); catch, puts ("0"); end
end
"""


def octave_accepts(files: list[Path]) -> list[bool]:
    octave = find_octave()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "files").write_bytes(b"\0".join(map(bytes, files)))
        answers = subprocess.run(
            [*octave.command, "--eval", _ASK_OCTAVE],
            cwd=folder,
            env=os.environ | octave.environment,
            capture_output=True,
            check=True,
            text=True,
            errors="replace",
        ).stdout
    return [answer == "1" for answer in answers.strip()]


def compare(folder: Path) -> bool:
    """Print each disagreement and the totals. Return whether we read all that we should."""
    files = sorted(file for file in folder.resolve().rglob("*.m") if file.is_file())
    if not files:
        sys.exit(f"{folder} holds no .m file")
    counts = Counter[str]()
    accepted = octave_accepts(files)
    started = time.process_time()
    for file, is_accepted in zip(files, accepted, strict=True):
        try:
            parse(read_source(file))
        except ParseError as error:
            if error.reason is Refusal.CLASSDEF:
                counts["classdef"] += 1
            elif is_accepted:
                counts["only Octave reads"] += 1
                print(f"only Octave reads {file}: {error}")
            else:
                counts["both refuse"] += 1
        else:
            counts["both read" if is_accepted else "only we read"] += 1
            if not is_accepted:
                print(f"only we read {file}")
    totals = ", ".join(f"{outcome} {count}" for outcome, count in counts.most_common())
    print(f"{folder}: {totals}; {time.process_time() - started:.2f} s of CPU")
    return not counts["only Octave reads"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    results = [compare(folder) for folder in parser.parse_args().folders]
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
