"""Ratios that should hold on any job, and the reference values."""

import csv
import math
from collections.abc import Iterator
from dataclasses import replace

from jobs import SHARED, Bench, Job, Outcome
from report import Row, duration, ratio, table, time_of, verdict
from targets import SETS, cubic

CHOICES = {
    "random cubic, n = 80": Job(cubic(80)),
    "random cubic, n = 100, eps 1e-6": Job(cubic(100), "eps 1e-6"),
    "random cubic, n = 120, eps 1e-4": Job(cubic(120), "eps 1e-4"),
    "random cubic, n = 1000": Job(cubic(1000)),
    "random cubic, n = 100,000, ln-eps 0.01": Job(cubic(100_000), "ln-eps 0.01"),
    "fullerene C180, eps 1e-4": Job("fullerene 2", "eps 1e-4"),
    "planar, n = 1000": Job("planar 1000 SEED"),
    "prism, n = 10,000": Job("prism 5000"),
    "honeycomb tube, n = 1000": Job("honeycomb 5 100"),
    "independent sets, n = 180, eps 1e-6": Job(cubic(180), "eps 1e-6", model=SETS),
    "matchings, n = 120, eps 1e-6": Job(cubic(120), "eps 1e-6", model="matchings"),
    "5% pinned, n = 20,000, ln-eps 0.001": Job(
        cubic(20_000), "ln-eps 1e-3", restrictions="pins 4 5 SEED"
    ),
    "20% pinned, n = 20,000, ln-eps 1e-4": Job(
        cubic(20_000), "ln-eps 1e-4", restrictions="pins 4 20 SEED"
    ),
    "5 colours, n = 70": Job(cubic(70), colors=5),
}

# SCALE is 200 or 2000, and SIZE is 100 times that.
GROWING = {
    "random cubic, ln-eps 1e-4": Job("regular SIZE 3 SEED", "ln-eps 1e-4"),
    "relabelled honeycomb, ln-eps 1e-4": Job("shuffle SEED honeycomb 50 SCALE", "ln-eps 1e-4"),
    "planar, ln-eps 1e-3": Job("planar SIZE SEED", "ln-eps 1e-3"),
    "5% pinned, ln-eps 1e-3": Job(
        "regular SIZE 3 SEED", "ln-eps 1e-3", restrictions="pins 4 5 SEED"
    ),
    "independent sets, ln-eps 1e-3": Job("regular SIZE 3 SEED", "ln-eps 1e-3", model=SETS),
    "matchings, ln-eps 1e-3": Job("regular SIZE 3 SEED", "ln-eps 1e-3", model="matchings"),
    "5 colours, ln-eps 0.01": Job("regular SIZE 3 SEED", "ln-eps 0.01", colors=5),
}

LONG = {
    "exact, n = 120": Job(cubic(120), "exact"),
    "exact, independent sets, n = 220": Job(cubic(220), "exact", model=SETS),
    "random cubic, n = 1000, eps 1e-4": Job(cubic(1000), "eps 1e-4"),
    "random cubic, n = 10,000, eps 0.01": Job(cubic(10_000)),
    "fullerene C1620, eps 0.01": Job("fullerene 4"),
    "random cubic, n = 200,000, ln-eps 1e-4": Job(cubic(200_000), "ln-eps 1e-4"),
    "independent sets, n = 30,000, eps 0.01": Job(cubic(30_000), model=SETS),
    "5% pinned, n = 100,000, ln-eps 0.001": Job(
        cubic(100_000), "ln-eps 1e-3", restrictions="pins 4 5 SEED"
    ),
    "planar, n = 100,000, ln-eps 1e-4": Job("planar 100000 SEED", "ln-eps 1e-4"),
    "exact, prism, n = 100,000": Job("prism 50000", "exact"),
}


STOPPED = {
    "exact, n = 140": Job(cubic(140), "exact"),
    "exact, prism, n = 1,000,000": Job("prism 500000", "exact"),
    "flow, n = 2000, eps 1e-4": Job(cubic(2000), "eps 1e-4"),
    "flow, n = 1,000,000, ln-eps 1e-4": Job(cubic(10**6), "ln-eps 1e-4"),
    "flow, honeycomb, n = 980,000, ln-eps 1e-6": Job("honeycomb 700 700", "ln-eps 1e-6"),
    "independent sets, n = 1,000,000, ln-eps 1e-4": Job(cubic(10**6), "ln-eps 1e-4", model=SETS),
    "all marginals, matchings, n = 1,000,000": Job(
        cubic(10**6), task="marginals", model="matchings"
    ),
    "all marginals, 5% pinned, n = 100,000": Job(
        cubic(100_000), task="marginals", restrictions="pins 4 5 SEED"
    ),
    "planar, n = 1,000,000, ln-eps 1e-4": Job("planar 1000000 SEED", "ln-eps 1e-4"),
    "100,000 components": Job("copies 100000 " + cubic(20), "exact"),
}


def chosen(bench: Bench, jobs: dict[str, Job]) -> list[tuple[str, Job]]:
    wanted = [(name, job) for name, job in jobs.items() if bench.wants(name)]
    return wanted[:1] if bench.quick else wanted


def auto(bench: Bench) -> None:
    """the automatic method against the best forced one"""

    def rows() -> Iterator[Row]:
        for name, job in chosen(bench, CHOICES):
            automatic = bench.tool(job, 10)
            # A method that needs longer than auto did cannot be the best.
            methods = ["decay", "flow", "exact"]
            forced = [bench.tool(replace(job, method=m), automatic.seconds) for m in methods]
            best = min(forced, key=lambda run: (not run.finished, run.seconds))
            met = automatic.finished and automatic.seconds <= max(0.05, 1.5 * best.seconds)
            yield [
                name,
                f"{time_of(automatic)}, {automatic.answer.get('method')}",
                f"{time_of(best)}, {best.answer.get('method')}" if best.finished else "none",
                ratio(automatic, best),
                verdict(met or (automatic.finished and not best.finished)),
            ]

    columns = ["job", "auto", "best forced", "ratio", "at most 1.5, or under 50 ms"]
    table("Choice of method", columns, rows())


def scaling(bench: Bench) -> None:
    """ten times the input"""

    def at_scale(job: Job, scale: int) -> Outcome:
        graph = job.graph.replace("SIZE", str(100 * scale)).replace("SCALE", str(scale))
        return bench.tool(replace(job, graph=graph))

    def rows() -> Iterator[Row]:
        for name, job in chosen(bench, GROWING):
            small, big = at_scale(job, 200), at_scale(job, 2000)
            memory = big.mebibytes / small.mebibytes
            met = small.finished and big.finished and max(big.seconds / small.seconds, memory) <= 15
            times = [time_of(small), time_of(big), ratio(big, small)]
            yield [name, *times, f"{memory:.2g}", verdict(met)]

    columns = ["job", "n = 20,000", "n = 200,000", "time ratio", "memory ratio", "at most 15"]
    table("Ten times the input", columns, rows())


def threads(bench: Bench) -> None:
    """two threads against one"""

    def rows() -> Iterator[Row]:
        for name, job in chosen(bench, LONG):
            commands = [bench.tool_command(replace(job, threads=count)) for count in (1, 2)]
            runs = [bench.measure_once(command, 20) for command in 3 * commands]
            one, two = (sorted(runs[i::2], key=lambda run: run.seconds)[1] for i in (0, 1))
            both = one.finished and two.finished
            if both and one.answer | {"seconds": 0} != two.answer | {"seconds": 0}:
                bench.wrong_answers.append(f"{name}: the answer depends on the threads")
            met = both and (one.seconds < 1 or one.seconds >= 1.8 * two.seconds)
            yield [name, time_of(one), time_of(two), ratio(one, two), verdict(met)]

    columns = ["job", "one thread", "two", "ratio", "at least 1.8, or under 1 s"]
    table("Threads", columns, rows())


def stopping(bench: Bench) -> None:
    """the longest wait for a callback, and so for any stop"""

    def rows() -> Iterator[Row]:
        for name, job in chosen(bench, STOPPED):
            run = bench.call(replace(job, task=job.task + "-pauses"))
            yield [name, time_of(run), verdict(run.finished and run.seconds <= 0.1)]

    table("Stopping", ["job, in its first 3 s", "longest wait", "at most 0.1 s"], rows())


def reference_job(line: dict[str, str]) -> Job:
    graph = line["graph"]
    if graph.startswith("generate.py"):
        graph = f"$ /usr/bin/python3 {SHARED}/{graph}"
    elif line["number"] == "1" and not graph.endswith(".g6"):
        graph = str(SHARED / graph)
    else:
        graph = f"$ sed -n {line['number']}p {SHARED / graph}"
    colors, _, rest = line["quantity"].partition("-")
    if rest == "colorings":
        return Job(graph, "exact", colors=int(colors))
    return Job(graph, "exact", model=line["quantity"])


def equals(found: str, value: str) -> bool:
    return found == value if value.isdigit() else math.isclose(int(found), float(value))


def values(bench: Bench) -> None:
    """the exact counts in ../shared/reference/values.tsv, if that is there"""
    if not (SHARED / "values.tsv").exists():
        return
    runs: dict[str, list[Outcome]] = {}
    agreeing: dict[str, int] = {}
    with (SHARED / "values.tsv").open() as file:
        for line in csv.DictReader(file, delimiter="\t"):
            name = f"{line['quantity']} of {line['graph']}, graph {line['number']}"
            if not bench.wants(name) or (bench.quick and line["source"] != "frontier DP"):
                continue
            run = bench.measure_once(bench.tool_command(reference_job(line)), 60)
            agrees = run.finished and equals(run.answer["exact"], line["value"])
            if run.finished and not agrees:
                bench.wrong_answers.append(f"{name}: {run.answer['exact']}, not {line['value']}")
            runs.setdefault(line["quantity"], []).append(run)
            agreeing[line["quantity"]] = agreeing.get(line["quantity"], 0) + agrees
    rows = (
        [
            quantity,
            str(len(group)),
            str(agreeing[quantity]),
            duration(max(run.seconds for run in group)),
            verdict(agreeing[quantity] == len(group)),
        ]
        for quantity, group in runs.items()
    )
    table("Reference values", ["quantity", "values", "equal", "slowest", "all equal"], rows)
