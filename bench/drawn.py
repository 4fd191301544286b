"""The automatic method on jobs drawn at random, so that no forecast can be tuned to them."""

import math
import random
from dataclasses import replace

from jobs import Bench, Job, Outcome
from report import duration, ratio, table, time_of
from targets import SETS

DRAWS = 120
TIMEOUT = 1
NOTICED = 0.05
ALLOWED = 1.5


def draw_graph(dice: random.Random) -> str:
    n = dice.choice([60, 90, 130, 200, 400, 1000, 4000, 20_000])
    side = math.isqrt(n // 2)
    return dice.choice(
        [
            f"regular {n} 3 SEED",
            f"thin 3 SEED regular {n} 3 SEED",
            f"truncate regular {n // 6 * 2} 3 SEED",
            f"copies 10 regular {n // 20 * 2 + 10} 3 SEED",
            f"bipartite {n} 3 SEED",
            f"planar {n} SEED",
            f"honeycomb {side} {side}",
            f"thin 5 SEED honeycomb {side} {side}",
            f"honeycomb 5 {n // 10}",
            f"square-octagon {math.isqrt(n // 4)} {math.isqrt(n // 4)}",
            f"petersen {n // 2} 7",
            f"flower {n // 8 * 2 + 1}",
        ]
    )


def draw_job(dice: random.Random) -> Job:
    job = Job(draw_graph(dice)).relabelled()
    pinned = replace(job, restrictions=f"pins 4 {dice.choice([1, 3, 8, 15, 30])} SEED")
    others = [replace(job, model=SETS), replace(job, model="matchings")]
    if dice.random() < 0.2:
        tolerance = dice.choice(["eps 0.01", "eps 1e-3", "eps 1e-5"])
        return replace(dice.choice([pinned, *others]), task="marginals", tolerance=tolerance)
    job = dice.choice([job, job, pinned, replace(job, colors=5), *others])
    tolerances = ["eps 0.1", "eps 0.01", "eps 1e-4", "ln-eps 1e-3", "ln-eps 1e-4", "ln-eps 1e-5"]
    return replace(job, tolerance=dice.choice(tolerances))


def name_of(job: Job) -> str:
    model = f"{job.colors} colours" if job.model == "colorings" else job.model
    words = [job.task, model, job.graph.removeprefix("shuffle SEED "), job.restrictions]
    return ", ".join(word.replace(" SEED", "") for word in [*words, job.tolerance] if word)


def drawn(bench: Bench) -> None:
    """the automatic method against the forced ones, on random jobs"""

    def run(job: Job, timeout: float) -> Outcome:
        return bench.measure_once(bench.tool_command(job), timeout)

    dice = random.Random(bench.seed)
    tally = {"quick": 0, "judged": 0, "slow": 0}
    misses = []
    for job in (draw_job(dice) for _ in range(10 if bench.quick else DRAWS)):
        if not bench.wants(name_of(job)):
            continue
        automatic = run(job, TIMEOUT)
        if automatic.finished and automatic.seconds <= NOTICED:
            tally["quick"] += 1
            continue
        to_beat = (automatic.seconds if automatic.finished else TIMEOUT) / ALLOWED
        forced = {m: run(replace(job, method=m), to_beat) for m in ["decay", "flow", "exact"]}
        method, best = min(forced.items(), key=lambda one: (not one[1].finished, one[1].seconds))
        tally["judged" if automatic.finished or best.finished else "slow"] += 1
        if best.finished and best.seconds < to_beat:
            times = [time_of(automatic), f"{time_of(best)}, {method}", ratio(automatic, best)]
            misses.append([name_of(job), *times])

    limits = [f"under {duration(NOTICED)}", "compared", f"over {duration(TIMEOUT)} by any method"]
    counts = [str(count) for count in [*tally.values(), len(misses)]]
    table("Jobs drawn at random", [*limits, f"auto over {ALLOWED} times the best"], [counts])
    table("Where auto lost", ["job", "auto", "best forced", "ratio"], misses)
