"""Other ways to count, on the same graphs and on one thread, and the two plots."""

import math
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from jobs import TOP, Bench, Job, Outcome
from report import Row, half_width, ratio, table, time_of
from targets import SETS, cubic

Curves = dict[str, list[tuple[float, float]]]
TIMEOUT = 20


def glauber(bench: Bench, job: Job) -> Outcome:
    return bench.measure([bench.program("glauber"), job.model, bench.recipe(job)], 3 * TIMEOUT)


def opt_einsum(bench: Bench, job: Job) -> Outcome:
    python = str(bench.build / "peers" / "bin" / "python")
    edges = bench.graph_file(replace(job, file_format="edges"))
    return bench.measure([python, str(TOP / "bench" / "tensor_peer.py"), job.model, edges], TIMEOUT)


def toulbar2(bench: Bench, job: Job) -> Outcome:
    """Counts along a min-fill tree decomposition."""
    edges = Path(bench.graph_file(replace(job, file_format="edges"))).read_text().splitlines()
    vertices = 2 * len(edges) // 3
    states, exclusive = (2, [1]) if job.model == SETS else (4, [0, 1, 2, 3])
    forbidden = "".join(f"{state} {state} 1\n" for state in exclusive)
    problem = bench.scratch(f"{job.model} {bench.recipe(job)}.wcsp")
    problem.write_text(
        f"graph {vertices} {states} {len(edges)} 1\n{f'{states} ' * vertices}\n"
        + "".join(f"2 {edge} 0 {len(exclusive)}\n{forbidden}" for edge in edges)
    )
    run = bench.measure(["toulbar2", str(problem), "-a", "-B=1", "-O=-3", "-hbfs:"], TIMEOUT)
    count = re.search(r"Number of solutions\s*: =\s*(\S+)", run.text)
    return replace(run, answer={"ln_estimate": math.log(float(count[1]))}) if count else run


@dataclass(frozen=True)
class Peer:
    name: str
    run: Callable[[Bench, Job], Outcome]
    tolerance: str  # what libfourcolor is asked for beside it
    sizes: dict[str, list[int]]


PEERS = [
    Peer(
        "Glauber",
        glauber,
        "eps 0.01",
        {"colorings": [100, 300, 1000, 3000, 10_000], SETS: [1000, 10_000]},
    ),
    Peer("opt_einsum", opt_einsum, "exact", {"colorings": [40, 60, 80, 100], SETS: [120, 160]}),
    Peer("toulbar2", toulbar2, "exact", {"colorings": [20, 30, 40], SETS: [60, 80]}),
]


def contests(bench: Bench, model: str) -> Iterator[tuple[Peer, int, Outcome, Outcome]]:
    for peer in PEERS:
        for vertices in peer.sizes[model][: 1 if bench.quick else None]:
            if not bench.wants(name := f"{peer.name}, {model}, n = {vertices}"):
                continue
            job = Job(cubic(vertices), peer.tolerance, model=model, threads=1)
            ours, theirs = bench.tool(job, TIMEOUT), peer.run(bench, job)
            if ours.finished and theirs.finished:
                slack = half_width(ours) + 5 * theirs.answer.get("standard_error", 1e-6)
                if abs(ours.answer["ln_estimate"] - theirs.answer["ln_estimate"]) > slack:
                    bench.wrong_answers.append(f"{name}: the peer disagrees")
            yield peer, vertices, ours, theirs


def peers(bench: Bench) -> None:
    """Glauber dynamics, opt_einsum and toulbar2"""

    def rows() -> Iterator[Row]:
        for model in ["colorings", SETS]:
            for peer, vertices, ours, theirs in contests(bench, model):
                job = f"{model}, n = {vertices:,}, {peer.tolerance}"
                yield [job, time_of(ours), peer.name, time_of(theirs), ratio(theirs, ours)]

    columns = ["job", "libfourcolor", "peer", "its time", "ratio"]
    table("Peers, on random cubic graphs and one thread", columns, rows())


def draw(bench: Bench, name: str, title: str, labels: tuple[str, str], curves: Curves) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7.5, 4.5), dpi=110, layout="constrained")
    axes = figure.subplots()
    for (label, points), marker in zip(curves.items(), "osD^v<>", strict=False):
        style = "-" if "libfourcolor" in label or "n = 1000" in label else "--"
        axes.loglog([x for x, _ in points], [y for _, y in points], marker + style, label=label)
    axes.set(title=title, xlabel=labels[0], ylabel=labels[1])
    axes.grid(alpha=0.3)
    axes.legend(fontsize="small")
    figure.savefig(bench.build / "bench" / name)
    print(f"drew {bench.build / 'bench' / name}", file=sys.stderr)


def time_against_size(bench: Bench) -> Curves:
    ours: Curves = {}
    for label, tolerance, sizes in [
        ("libfourcolor, certified to 1%", "eps 0.01", [20, 60, 100, 300, 1000, 3000, 10_000]),
        ("libfourcolor, exact", "exact", [20, 40, 60, 80, 100, 120]),
    ]:
        for vertices in sizes[: 3 if bench.quick else None]:
            run = bench.tool(Job(cubic(vertices), tolerance, threads=1), TIMEOUT)
            if run.finished:
                ours.setdefault(label, []).append((vertices, run.seconds))
    theirs: Curves = {}
    for peer, vertices, _, run in contests(bench, "colorings"):
        promise = "exact" if peer.tolerance == "exact" else "standard error 1%"
        if run.finished:
            theirs.setdefault(f"{peer.name}, {promise}", []).append((vertices, run.seconds))
    return ours | theirs


def width_against_time(bench: Bench) -> Curves:
    curves: Curves = {}
    for vertices in [100, 1000]:
        job = Job(cubic(vertices), threads=1)
        ladders = {
            "decay": [replace(job, depth=depth) for depth in range(1, 12)],
            "flow": [replace(job, tolerance=f"eps {0.3 * 0.2**step:.2g}") for step in range(10)],
            "exact": [replace(job, tolerance="exact")] if vertices == 100 else [],
        }
        for method, ladder in ladders.items():
            for rung in ladder:
                run = bench.tool(replace(rung, method=method), 10)
                if run.finished and 0 < half_width(run) < math.inf:
                    points = curves.setdefault(f"{method}, n = {vertices}", [])
                    points.append((run.seconds, half_width(run)))
                if not run.finished or run.seconds > (0.1 if bench.quick else 1):
                    break
    return curves


def plots(bench: Bench) -> None:
    """time against size, and certified width against time, as PNG files in build/bench"""
    title = "4-colourings of random cubic graphs, one thread"
    if bench.pattern == "":
        labels = ("vertices", "seconds")
        draw(bench, "time-against-size.png", title, labels, time_against_size(bench))
        labels = ("seconds", "certified half-width of ln Z")
        draw(bench, "width-against-time.png", title, labels, width_against_time(bench))
