"""Times libfourcolor, and prints Markdown tables. The exit status is 1 if an answer is wrong."""

import argparse
import os
import re
import sys
from pathlib import Path

import checks
import drawn
import peers
import surface
import targets
from jobs import TOP, Bench

GROUPS = {
    group.__name__: group
    for group in [
        targets.headline,
        targets.exact,
        targets.large,
        targets.reach,
        targets.models,
        targets.lattices,
        surface.calls,
        surface.families,
        surface.readers,
        surface.overheads,
        checks.auto,
        drawn.drawn,
        checks.scaling,
        checks.threads,
        checks.stopping,
        checks.values,
        peers.peers,
        peers.plots,
    ]
}


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=__doc__,
        epilog="groups:\n" + "\n".join(f"  {name:10} {g.__doc__}" for name, g in GROUPS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("groups", nargs="*", metavar="GROUP", help="the default is all of them")
    parser.add_argument("--match", default="", metavar="REGEX", help="only rows with such a name")
    parser.add_argument("--quick", action="store_true", help="only the short jobs, once each")
    parser.add_argument("--seed", type=int, default=1, help="of the graphs, labels and pins")
    parser.add_argument("--relabel", action="store_true", help="relabel every generated graph")
    parser.add_argument("--build", type=Path, default=TOP / "build", help="the build to time")
    arguments = parser.parse_args()
    for name in set(arguments.groups) - set(GROUPS):
        parser.error(f"no group is called {name}")

    bench = Bench(
        arguments.build.resolve(),
        arguments.seed,
        arguments.quick,
        arguments.relabel,
        arguments.match,
    )
    processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    print(
        f"{processor[1] if processor else os.uname().machine}, {cores} cores, seed {bench.seed}\n"
    )
    bench.failures().unlink(missing_ok=True)
    for name in arguments.groups or GROUPS:
        GROUPS[name](bench)
    for fault in bench.wrong_answers:
        print(f"**Wrong answer**: {fault}\n")
    if bench.failures().exists():
        print(f"The commands that did not finish are in {bench.failures()}", file=sys.stderr)
    return 1 if bench.wrong_answers else 0


if __name__ == "__main__":
    sys.exit(main())
