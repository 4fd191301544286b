"""The jobs that have a target for time or memory."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from jobs import SHARED, Bench, Job
from report import Row, duration, half_width, memory_of, ratio, table, time_of, verdict


@dataclass(frozen=True)
class Target:
    name: str
    job: Job
    seconds: float
    mebibytes: int = 4096


def cubic(vertices: int) -> str:
    return f"regular {vertices} 3 SEED"


SETS = "independent-sets"
C60_ISOMERS = SHARED / "public" / "fullerenes" / "c60-all.s6"
PINNED_MARGINAL = Job(cubic(10_000), "eps 1e-3", "marginal", restrictions="pins 4 1 SEED")

HEADLINE = [
    Target("random cubic, n = 1000, eps 0.01, one thread", Job(cubic(1000), threads=1), 0.28),
    Target("fullerene C540, eps 0.01", Job("fullerene 3"), 0.5),
]
EXACT = [
    Target("random cubic, n = 100", Job(cubic(100), "exact"), 0.5),
    Target("random cubic, n = 120", Job(cubic(120), "exact"), 5),
    Target("random cubic, n = 140", Job(cubic(140), "exact"), 45),
    Target("fullerene C180", Job("fullerene 2", "exact"), 30),
    Target("independent sets, random cubic, n = 220", Job(cubic(220), "exact", model=SETS), 5),
    Target("independent sets, random cubic, n = 240", Job(cubic(240), "exact", model=SETS), 100),
    Target("all 1812 isomers of C60", Job(str(C60_ISOMERS), "exact"), 10),
    Target("all 41,301 cubic graphs, n = 18", Job("$ nauty-geng -qc -d3 -D3 18", "exact"), 1, 16),
    Target("prism, n = 100,000, all digits", Job("prism 50000", "exact"), 10),
]
LARGE = [
    Target("random cubic, n = 1000, eps 1e-4", Job(cubic(1000), "eps 1e-4"), 3),
    Target("fullerene C540, eps 1e-3", Job("fullerene 3", "eps 1e-3"), 1.5),
    Target("random cubic, n = 4000, eps 0.01", Job(cubic(4000)), 5, 512),
    Target("random cubic, n = 10,000, eps 0.01", Job(cubic(10_000)), 1.5, 100),
    Target("fullerene C1620, eps 0.01", Job("fullerene 4"), 4, 256),
    Target("4.8.8 torus, n = 1024, eps 0.003", Job("square-octagon 16 16", "eps 0.003"), 2),
    Target("twice truncated, n = 9000, eps 0.01", Job("truncate truncate " + cubic(1000)), 1),
    Target("honeycomb, n = 980,000, ln-eps 1e-6", Job("honeycomb 700 700", "ln-eps 1e-6"), 10, 512),
    Target(
        "relabelled honeycomb, n = 980,000, ln-eps 1e-5",
        Job("shuffle SEED honeycomb 700 700", "ln-eps 1e-5"),
        15,
        512,
    ),
    Target("random cubic, n = 1,000,000, ln-eps 1e-4", Job(cubic(10**6), "ln-eps 1e-4"), 15, 256),
    Target("one marginal to 1e-3, random cubic, n = 10,000, 1% pinned", PINNED_MARGINAL, 0.5),
]
MODELS = [
    Target("independent sets, degree 3, n = 1000, eps 0.01", Job(cubic(1000), model=SETS), 0.05),
    Target("independent sets, degree 3, n = 10,000, eps 0.01", Job(cubic(10_000), model=SETS), 5),
    Target(
        "independent sets, degree 4, n = 1000, ln-eps 0.005",
        Job("regular 1000 4 SEED", "ln-eps 0.005", model=SETS),
        0.5,
    ),
    Target("matchings, degree 3, n = 1000, eps 0.01", Job(cubic(1000), model="matchings"), 0.2),
    Target(
        "5 colours, degree 3, n = 1000, ln-eps 0.001",
        Job(cubic(1000), "ln-eps 1e-3", colors=5),
        10,
    ),
]
REACH = [
    Target("random cubic, n = 1000, eps 1e-6", Job(cubic(1000), "eps 1e-6"), 60),
    Target("random cubic, n = 100,000, eps 0.01", Job(cubic(100_000)), 60),
]

LATTICES = {
    "honeycomb": Job("honeycomb 700 700", "ln-eps 1e-6"),
    "4.8.8": Job("square-octagon 300 300", "ln-eps 1e-6"),
    "3.12.12": Job("truncate honeycomb 300 300", "ln-eps 1e-5"),
}


def target_rows(bench: Bench, targets: list[Target]) -> Iterator[Row]:
    for target in targets:
        job = target.job
        if not bench.wants(target.name) or (bench.quick and target.seconds > 2):
            continue
        if job.graph == str(C60_ISOMERS) and not C60_ISOMERS.exists():
            continue
        timeout = 1.5 * target.seconds + 10
        runs = [bench.tool(job, timeout)]
        # The honeycomb has a row for each order, and a long job is not worth a second run.
        if job.has_recipe() and "honeycomb" not in job.graph and runs[0].seconds < 8:
            runs.append(bench.tool(job.relabelled(), timeout))
        met = all(
            run.finished and run.seconds <= target.seconds and run.mebibytes <= target.mebibytes
            for run in runs
        )
        memory_target = f", {target.mebibytes} MiB" if target.mebibytes < 4096 else ""
        yield [
            target.name,
            duration(target.seconds) + memory_target,
            time_of(runs[0]),
            time_of(runs[1]) if runs[1:] else "-",
            memory_of(max(runs, key=lambda run: run.mebibytes)),
            verdict(met),
        ]


def target_table(bench: Bench, title: str, targets: list[Target]) -> None:
    columns = ["job", "target", "time", "relabelled", "peak memory", "met"]
    table(title, columns, target_rows(bench, targets))


def headline(bench: Bench) -> None:
    """4-colourings to 1%, and what the memo saves"""
    target_table(bench, "4-colourings to 1%", HEADLINE)
    name = "the paper's estimate, random cubic, n = 1000, depth 5, one thread"
    if bench.wants(name):
        job = Job(cubic(1000), method="decay", depth=5, threads=1)
        memo, none = bench.call(job, 60), bench.call(replace(job, memo=False), 60)
        met = memo.finished and none.finished and none.seconds >= 15 * memo.seconds
        row = [name, time_of(memo), time_of(none), ratio(none, memo), verdict(met)]
        table("The memo", ["job", "with", "without", "ratio", "at least 15"], [row])


def exact(bench: Bench) -> None:
    """exact counts"""
    target_table(bench, "Exact counts", EXACT)


def large(bench: Bench) -> None:
    """more vertices and more digits"""
    target_table(bench, "More vertices and more digits", LARGE)


def models(bench: Bench) -> None:
    """independent sets, matchings and 5 colours"""
    target_table(bench, "Other models, on random regular graphs", MODELS)


def reach(bench: Bench) -> None:
    """how close a minute gets to two hard requests"""

    def rows() -> Iterator[Row]:
        for target in REACH:
            if bench.wants(target.name) and not bench.quick:
                command = bench.tool_command(target.job) + ["--time-limit", str(target.seconds)]
                run = bench.measure(command, target.seconds + 10)
                width = f"{half_width(run):.2g}"
                yield [target.name, width, duration(run.seconds), memory_of(run)]

    table("Within a minute", ["request", "half-width of ln Z", "time", "peak memory"], rows())


def lattices(bench: Bench) -> None:
    """the colourings for each vertex of three large tori"""

    def rows() -> Iterator[Row]:
        for name, job in LATTICES.items():
            if bench.wants(name) and not bench.quick and (run := bench.tool(job, 60)).finished:
                vertices = run.answer["vertices"]
                # A whole last digit outward, which is far more than exp can err by.
                low = math.exp(run.answer["ln_lower"] / vertices) - 1e-7
                high = math.exp(run.answer["ln_upper"] / vertices) + 1e-7
                request = [f"`{job.graph}`", f"`--{job.tolerance}`"]
                yield [name, f"{vertices:,}", *request, f"[{low:.7f}, {high:.7f}]", time_of(run)]

    columns = ["torus", "vertices", "recipe", "option", "4-colourings per vertex", "time"]
    table("Lattices", columns, rows())
