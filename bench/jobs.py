"""Describes one job, makes its input, and times it through the tool or the C interface."""

import json
import math
import os
import re
import shlex
import signal
import statistics
import subprocess
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

TOP = Path(__file__).resolve().parent.parent
SHARED = TOP.parent / "shared" / "reference"
MEMORY_CAP = 8 << 30
QUICK_TIMEOUT = 3

# In the order of the enums in fourcolor.h.
MODELS = ["colorings", "independent-sets", "matchings"]
METHODS = ["auto", "decay", "flow", "exact", "girth"]
TOLERANCES = ["eps", "ln-eps", "relative-eps", "exact"]


@dataclass(frozen=True)
class Job:
    # A recipe of tests/support/graphs.h, a command after "$ ", or a path. SEED is the run's seed.
    graph: str
    tolerance: str = "eps 0.01"
    # Or marginal, marginals; through the C interface also read, merge, and TASK-pauses.
    task: str = "count"
    model: str = "colorings"
    colors: int = 4
    method: str = "auto"
    depth: int = -1
    threads: int = 2
    restrictions: str = ""  # as the generator takes them: "pins 4 1 SEED" or "lists 4 SEED"
    file_format: str = "sparse6"
    memo: bool = True

    def relabelled(self) -> "Job":
        return replace(self, graph="shuffle SEED " + self.graph)

    def has_recipe(self) -> bool:
        return not self.graph.startswith(("$", "/"))


@dataclass(frozen=True)
class Outcome:
    status: int  # the exit status, or minus the signal
    seconds: float
    mebibytes: float
    answer: dict[str, Any]  # the first line of output, if that is JSON
    text: str

    @property
    def finished(self) -> bool:
        return self.status == 0

    @property
    def timed_out(self) -> bool:
        return self.status == -signal.SIGALRM


@dataclass
class Bench:
    """The settings of a run, and its measurements so far: no command is timed twice."""

    build: Path
    seed: int
    quick: bool
    relabel: bool
    pattern: str
    outcomes: dict[tuple[str, ...], Outcome] = field(default_factory=dict)
    wrong_answers: list[str] = field(default_factory=list)

    def wants(self, name: str) -> bool:
        return re.search(self.pattern, name) is not None

    def program(self, name: str) -> str:
        return str(self.build / ("lib/cli" if name == "fourcolor" else "bench") / name)

    def failures(self) -> Path:
        return self.build / "bench" / "failures.log"

    def scratch(self, name: str) -> Path:
        folder = self.build / "bench" / "inputs"
        folder.mkdir(exist_ok=True)
        return folder / re.sub(r"[^\w.]+", "-", name).strip("-")

    def recipe(self, job: Job) -> str:
        job = job.relabelled() if self.relabel and job.has_recipe() else job
        return job.graph.replace("SEED", str(self.seed))

    def output_of(self, command: list[str]) -> str:
        """The path of a file with the command's output, which is kept for later runs."""
        path = self.scratch(" ".join(Path(word).name for word in command))
        if not path.exists():
            with self.scratch("partial").open("wb") as file:
                subprocess.run(command, stdout=file, check=True, timeout=120)
            self.scratch("partial").rename(path)
        return str(path)

    def graph_file(self, job: Job) -> str:
        recipe = self.recipe(job)
        if job.has_recipe():
            return self.output_of([self.program("generate"), recipe, job.file_format])
        return self.output_of(shlex.split(recipe[2:])) if recipe[0] == "$" else job.graph

    def lists_file(self, job: Job) -> str:
        words = job.restrictions.replace("SEED", str(self.seed)).split()
        return self.output_of([self.program("generate"), self.recipe(job), *words]) if words else ""

    def free_vertex(self, job: Job) -> int:
        lines = Path(self.lists_file(job)).read_text().splitlines() if job.restrictions else []
        pinned = {int(line.split(":")[0]) for line in lines if len(line.split()) == 2}
        return min(set(range(len(pinned) + 1)) - pinned)

    def measure_once(self, command: list[str], timeout: float) -> Outcome:
        output = self.scratch("output")
        limits = [str(math.ceil(timeout)), str(MEMORY_CAP), str(output)]
        report = subprocess.run(
            [self.program("measure"), *limits, *command],
            capture_output=True,
            check=True,
            text=True,
            env=os.environ | {"OMP_NUM_THREADS": "1"},
        )
        status, seconds, kibibytes = report.stdout.split()
        if status != "0":
            with self.failures().open("a") as log:
                print(f"status {status}: {shlex.join(command)}\n{report.stderr}", file=log)
        with output.open() as file:
            text = file.read(1 << 20)
        answer = json.loads(text.splitlines()[0]) if re.match(r"\{.*\}\n", text) else {}
        return Outcome(int(status), float(seconds), int(kibibytes) / 1024, answer, text)

    def measure(self, command: list[str], timeout: float) -> Outcome:
        """The median of three runs, or one run if that is long or the mode is quick."""
        timeout = min(timeout, QUICK_TIMEOUT) if self.quick else timeout
        key = tuple(command)
        known = self.outcomes.get(key)
        if not known or (known.timed_out and known.seconds < timeout):
            runs = [self.measure_once(command, timeout)]
            if runs[0].seconds < 0.5 and not self.quick:
                runs += [self.measure_once(command, timeout) for _ in range(2)]
            median = statistics.median_low(run.seconds for run in runs)
            self.outcomes[key] = next(run for run in runs if run.seconds == median)
        return self.outcomes[key]

    def tool_command(self, job: Job) -> list[str]:
        command = [self.program("fourcolor"), job.task.removesuffix("s"), self.graph_file(job)]
        command += f"--json --model {job.model} --method {job.method}".split()
        command += ["--threads", str(job.threads)]
        command += f"--{job.tolerance}".split() if job.depth < 0 else ["--depth", str(job.depth)]
        if job.model == "colorings":
            command += ["--colors", str(job.colors)]
        if job.restrictions:
            command += ["--lists", self.lists_file(job)]
        if job.task == "marginal":
            command += ["--vertex", str(self.free_vertex(job))]
        return command

    def tool(self, job: Job, timeout: float = 20) -> Outcome:
        """A whole run of the tool."""
        return self.measure(self.tool_command(job), timeout)

    def call(self, job: Job, timeout: float = 20) -> Outcome:
        """The time of one call to the library. The memory is that of the whole process."""
        kind, _, eps = job.tolerance.partition(" ")
        arguments = [job.task, self.graph_file(job), self.lists_file(job), self.free_vertex(job)]
        arguments += [MODELS.index(job.model), job.colors, METHODS.index(job.method)]
        arguments += [TOLERANCES.index(kind), eps or 1, job.depth, job.threads, int(job.memo)]
        outcome = self.measure_once([self.program("call"), *map(str, arguments)], timeout)
        return replace(outcome, seconds=outcome.answer.get("seconds", outcome.seconds))
