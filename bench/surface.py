"""Everything that users call, through the tool and through the C interface."""

from collections.abc import Iterator
from dataclasses import replace

from jobs import Bench, Job
from report import Row, duration, memory_of, table, time_of, verdict
from targets import SETS, cubic

CALLS = {
    "count, exact, n = 80": Job(cubic(80), method="exact"),
    "count, flow, n = 1000": Job(cubic(1000), method="flow"),
    "count, decay, n = 1000, ln-eps 0.002": Job(cubic(1000), "ln-eps 0.002", method="decay"),
    "count, decay, n = 1000, depth 4": Job(cubic(1000), method="decay", depth=4),
    "count, girth, n = 1,000,000": Job(cubic(10**6), method="girth"),
    "count, lists, n = 1000": Job("thin 10 SEED " + cubic(1000), restrictions="lists 4 SEED"),
    "count, 5% pinned, n = 1000": Job(cubic(1000), restrictions="pins 4 5 SEED"),
    "count, 5% pinned, n = 10,000, ln-eps 0.001": Job(
        cubic(10_000), "ln-eps 1e-3", restrictions="pins 4 5 SEED"
    ),
    "count, 3 colours, n = 100": Job(cubic(100), colors=3),
    "count, 5 colours, n = 1000, eps 2e-4": Job(cubic(1000), "eps 2e-4", colors=5),
    "count, 8 colours, n = 1000": Job(cubic(1000), colors=8),
    "count, 12 colours, degree 4, n = 1000, ln-eps 0.001": Job(
        "regular 1000 4 SEED", "ln-eps 1e-3", colors=12
    ),
    "count, independent sets, exact, n = 160": Job(cubic(160), model=SETS, method="exact"),
    "count, independent sets, decay, n = 1000": Job(cubic(1000), model=SETS, method="decay"),
    "count, matchings, exact, n = 100": Job(cubic(100), model="matchings", method="exact"),
    "count, matchings, decay, n = 1000": Job(cubic(1000), model="matchings", method="decay"),
}
MARGINALS = {
    "15% pinned, exact, n = 80": Job(cubic(80), "exact", restrictions="pins 4 15 SEED"),
    "5% pinned, n = 1000": Job(cubic(1000), restrictions="pins 4 5 SEED"),
    "5% pinned, n = 200": Job(cubic(200), restrictions="pins 4 5 SEED"),
    "5% pinned, n = 100,000": Job(cubic(100_000), restrictions="pins 4 5 SEED"),
    "lists, n = 1000": Job("thin 10 SEED " + cubic(1000), restrictions="lists 4 SEED"),
    "5 colours, 5% pinned, n = 1000": Job(cubic(1000), colors=5, restrictions="pins 5 5 SEED"),
    "independent sets, n = 10,000": Job(cubic(10_000), model=SETS),
    "matchings, n = 10,000": Job(cubic(10_000), model="matchings"),
}
CALLS |= {
    f"{words}, {name}": replace(job, task=task)
    for name, job in MARGINALS.items()
    for words, task in [("one marginal", "marginal"), ("all marginals", "marginals")]
}

LOOSE = "ln-eps 1e-4"
FAMILIES = {
    "planar, n = 1000": Job("planar 1000 SEED"),
    "planar, n = 100,000, ln-eps 1e-4": Job("planar 100000 SEED", LOOSE),
    "bipartite, n = 1000": Job("bipartite 1000 3 SEED"),
    "bipartite, n = 100,000, ln-eps 1e-4": Job("bipartite 100000 3 SEED", LOOSE),
    "flower snark, n = 4004": Job("flower 1001"),
    "generalised Petersen (500, 22)": Job("petersen 500 22"),
    "Moebius ladder, n = 100,000": Job("moebius 50000"),
    "tree, n = 1,000,000": Job("tree 1000000 3 SEED"),
    "path, n = 1,000,000": Job("path 1000000"),
    "10,000 components of 20 vertices": Job("shuffle SEED copies 10000 " + cubic(20)),
    "20 components of 200 vertices": Job("shuffle SEED copies 20 " + cubic(200)),
    "chains of 20 on each edge, n = 31,000": Job("subdivide 20 " + cubic(1000)),
    "a tenth of the edges gone, n = 1000": Job("thin 10 SEED " + cubic(1000)),
    "relabelled honeycomb, n = 1800": Job("shuffle SEED honeycomb 30 30"),
    "relabelled 4.8.8, n = 40,000, ln-eps 1e-4": Job("shuffle SEED square-octagon 100 100", LOOSE),
    "relabelled 3.12.12, n = 60,000, ln-eps 1e-4": Job(
        "shuffle SEED truncate honeycomb 100 100", LOOSE
    ),
    "honeycomb, 5% pinned, n = 20,000, ln-eps 0.001": Job(
        "shuffle SEED honeycomb 100 100", "ln-eps 1e-3", restrictions="pins 4 5 SEED"
    ),
    "independent sets, square lattice, n = 90,000, ln-eps 1e-4": Job(
        "shuffle SEED square 300 300", LOOSE, model=SETS
    ),
    "matchings, square lattice, n = 10,000, ln-eps 1e-4": Job(
        "shuffle SEED square 100 100", LOOSE, model="matchings"
    ),
    "8 colours, square lattice, n = 10,000, ln-eps 1e-4": Job(
        "shuffle SEED square 100 100", LOOSE, colors=8
    ),
    "30% pinned, n = 1000": Job(cubic(1000), restrictions="pins 4 30 SEED"),
    "60% pinned, n = 100,000": Job(cubic(100_000), restrictions="pins 4 60 SEED"),
}

# Vertices, and the target in seconds for reading them.
READERS = {
    "sparse6": (10**6, 0.5),
    "dimacs": (10**6, 0.5),
    "edges": (10**6, 0.5),
    "pace": (10**6, None),
    "matrix-market": (10**6, None),
    "adjacency-list": (10**6, None),
    "planar_code": (60_000, None),
    "graph6": (20_000, None),
    "adjacency-matrix": (2000, None),
}


def both_ways(bench: Bench, title: str, jobs: dict[str, Job]) -> None:
    def rows() -> Iterator[Row]:
        for name, job in jobs.items():
            if bench.wants(name):
                run = bench.tool(job, 10)
                call = time_of(bench.call(job)) if run.finished else "-"
                yield [name, time_of(run), call, memory_of(run), run.answer.get("method", "-")]

    table(title, ["job", "tool", "C interface", "peak memory", "method"], rows())


def calls(bench: Bench) -> None:
    """each model and method, marginals, lists and pins"""
    both_ways(bench, "Each call, on random regular graphs", CALLS)


def families(bench: Bench) -> None:
    """families that have no target"""
    both_ways(bench, "Other families, with 4 colours unless said", FAMILIES)


def readers(bench: Bench) -> None:
    """each file format"""

    def rows() -> Iterator[Row]:
        for name, (vertices, target) in READERS.items():
            if bench.wants(name) and (target or not bench.quick):
                job = Job(cubic(vertices), method="girth", file_format=name)
                read = bench.call(replace(job, task="read"))
                met = verdict(read.finished and read.seconds <= target) if target else "-"
                times = [time_of(read), memory_of(read), time_of(bench.tool(job))]
                yield [name, f"{vertices:,}", *times, duration(target) if target else "-", met]

    columns = ["format", "vertices", "reading", "peak memory", "tool, --method girth"]
    table("Reading a random cubic graph", columns + ["target for reading", "met"], rows())


def merge_row(bench: Bench, shards: int) -> Row:
    command = bench.tool_command(Job(cubic(200), method="flow"))
    lines = bench.scratch("shards")
    parts = (command + ["--shard", f"{index}/{shards}"] for index in range(shards))
    lines.write_text("".join(bench.measure_once(part, 10).text for part in parts))
    merged = bench.measure([bench.program("fourcolor"), "merge", str(lines)], 10)
    return [time_of(merged), time_of(bench.call(Job(str(lines), task="merge"))), "-"]


def overheads(bench: Bench) -> None:
    """start-up, tiny graphs and merging"""
    tool = bench.program("fourcolor")

    def rows() -> Iterator[Row]:
        for name, words in [("start-up", "--version"), ("limit", "limit --degree 3")]:
            if bench.wants(name):
                yield [name, time_of(bench.measure([tool, *words.split()], 10)), "-", "-"]
        if bench.wants(name := "the Petersen graph"):
            job = Job("petersen 5 2", threads=1)
            call = bench.call(job)
            met = verdict(call.finished and call.seconds <= 20e-6)
            yield [name, time_of(bench.tool(job)), time_of(call), f"20 µs: {met}"]
        graphs = 10**4 if bench.quick else 10**6
        if bench.wants(name := f"each of {graphs:,} random cubic graphs, n = 10"):
            job = Job(f"$ nauty-genrang -q -g -r3 -SSEED 10 {graphs}")
            run = bench.tool(job, 60)
            each = replace(run, seconds=run.seconds / graphs) if run.finished else run
            yield [name, time_of(each), time_of(bench.call(job, 60)), "-"]
        if bench.wants(name := "merging 50 shards"):
            yield [name, *merge_row(bench, 50)]

    table("Fixed costs", ["job", "tool", "C interface", "target"], rows())
