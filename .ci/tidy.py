"""Runs clang-tidy once on each C file: .ci/tidy.py BUILD PASSED [FILE...]

BUILD is configured for clang. The folder PASSED remembers what has passed, by a hash of the file,
its headers, its flags, the checks and clang-tidy's version, so a second run checks only the rest.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def output_of(*command: str | Path, folder: Path = Path()) -> str:
    return subprocess.check_output(command, cwd=folder, text=True)


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    flags = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        flags[(build / entry["file"]).resolve()] = words[
            words.index("clang") + 1 : words.index("-MD")
        ]
    return flags


def main() -> int:
    build, passed = Path(sys.argv[1]), Path(sys.argv[2])
    passed.mkdir(parents=True, exist_ok=True)
    flags = flags_by_file(build)
    checks = output_of("clang-tidy", "--version") + Path(".clang-tidy").read_text()
    # The analyser chases pointers through a large heap, and huge pages save it a tenth.
    os.environ["GLIBC_TUNABLES"] = "glibc.malloc.hugetlb=1"

    def check(file: Path) -> bool:
        # The examples are not part of the build, and borrow flags.
        own = flags.get(file, next(iter(flags.values())))
        source = output_of("clang", *own, "-E", "-frewrite-includes", file, folder=build)
        stamp = passed / hashlib.sha256(repr((checks, own, source)).encode()).hexdigest()
        if not stamp.exists():
            command = ["clang-tidy", "--quiet", str(file), "--", *own]
            done = subprocess.run(command, cwd=build, capture_output=True, text=True, check=False)
            if done.returncode != 0:
                print(done.stdout + done.stderr, end="", flush=True)
                return False
            stamp.touch()
        return True

    names = sys.argv[3:] or output_of("git", "ls-files", "*.c").splitlines()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return int(not all(list(pool.map(check, [Path(name).resolve() for name in names]))))


if __name__ == "__main__":
    sys.exit(main())
