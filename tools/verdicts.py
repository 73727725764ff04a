"""Prove the harness's verdicts: every planted bug differs, and every right solution agrees.

    python tools/verdicts.py [--seeds N] [--first SEED] [GROUP...]

The groups are the modules of tests/verdicts/groups. The tests run the first seed alone.
"""

import argparse
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from tests.verdicts.proof import group_names, groups_named


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("groups", nargs="*", metavar="GROUP", help=", ".join(group_names()))
    parser.add_argument("--seeds", type=int, default=20, help="how many (default: 20)")
    parser.add_argument("--first", type=int, default=0, help="the first seed (default: 0)")
    arguments = parser.parse_args()
    if unknown := set(arguments.groups) - set(group_names()):
        parser.error(f"there is no group {min(unknown)}: choose from {', '.join(group_names())}")
    if arguments.seeds < 1 or arguments.first < 0:
        parser.error("--seeds must be 1 or more, and --first 0 or more")

    seeds, failed = range(arguments.first, arguments.first + arguments.seeds), False
    for name in arguments.groups or group_names():
        groups, wrong, start = groups_named(name), 0, time.monotonic()
        for seed in seeds:
            for fault in (fault for group in groups for fault in group.wrong_verdicts(seed)):
                print(fault, flush=True)
                wrong += 1
        verdicts = [solution.verdict for group in groups for solution in group.solutions]
        print(
            f"{name}: {verdicts.count('differ')} bugs and {verdicts.count('agree')} right "
            f"solutions on {len(seeds)} seeds, {wrong} wrong verdicts "
            f"({time.monotonic() - start:.0f} s)",
            flush=True,
        )
        failed |= wrong > 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
