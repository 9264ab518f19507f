#!/usr/bin/env python3
"""Runs generated programs with terrars and with the real lua5.3, and lists the cases that differ."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from cases import Cases

CASES_OF_EACH_KIND = 150

# These are also run until LuaJIT has compiled them, since compiled code has rules of its own.
HOT_KINDS = {
    "arithmetic",
    "bits",
    "mathematics",
    "slices",
    "conversion",
    "metamethods",
    "lists",
    "formatting",
}
HOT_LOOP = "function(f) local a, b, c for _ = 1, 2000 do a, b, c = f() end return a, b, c end"


def statements(seed: int) -> list[str]:
    cases, lines = Cases(seed), []
    for kind in Cases.KINDS:
        bodies = [getattr(cases, kind)() for _ in range(CASES_OF_EACH_KIND)]
        lines += [f"case(function() {body} end)" for body in bodies]
        lines += [f"hot(function() {body} end, {HOT_LOOP})" for body in bodies[:25] if kind in HOT_KINDS]
    return lines


def printed(command: list[str], folder: str) -> list[str]:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False, timeout=60)
    if done.returncode != 0:
        sys.exit(f"{command[0]} failed:\n{done.stderr}")
    return done.stdout.splitlines()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("terrars", type=Path)
    parser.add_argument("--first", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=10, help="how many programs to run")
    args = parser.parse_args()

    prelude = Path(__file__).with_name("prelude.lua").read_text()
    terrars = [str(args.terrars.resolve()), "run", "program.lua", "--seed", "1", "--out", "none"]
    total, differences = 0, 0
    for seed in range(args.first, args.first + args.seeds):
        lines = statements(seed)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "program.lua").write_text(prelude + "\n".join(lines))
            expected, actual = printed(["lua5.3", "program.lua"], folder), printed(terrars, folder)
        total += len(lines)
        for line, right, ours in zip(lines, expected, actual, strict=True):
            if right != ours:
                differences += 1
                print(f"seed {seed}: {line}\n  lua5.3:  {right}\n  terrars: {ours}")
    print(f"{differences} of {total} cases differ")
    return int(differences > 0)


if __name__ == "__main__":
    sys.exit(main())
