"""What the tests of the tool share: ways to run it, and graphs whose counts are known."""

import json
import os
import random
import shutil
import subprocess
import tempfile
import unittest
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

TOOL = os.environ["FOURCOLOR_TOOL"]
PATIENCE = 120
PETERSEN = b"IheA@GUAo\n"
CLAW = b"p edge 4 3\ne 1 2\ne 1 3\ne 1 4\n"

Edges = list[tuple[int, int]]


def dimacs(vertices: int, edges: Iterable[tuple[int, int]]) -> bytes:
    lines = [f"e {u + 1} {v + 1}\n" for u, v in edges]
    return f"p edge {vertices} {len(lines)}\n{''.join(lines)}".encode()


def cycle_edges(vertices: int) -> Edges:
    return [(v, (v + 1) % vertices) for v in range(vertices)]


def cycle_count(vertices: int) -> int:
    return int(3**vertices + 3 * (-1) ** vertices)


def cubic(vertices: int, seed: int = 1) -> bytes:
    """A cycle with a random perfect matching across it."""
    ends = random.Random(seed).sample(range(vertices), vertices)
    return dimacs(vertices, cycle_edges(vertices) + list(zip(ends[::2], ends[1::2], strict=True)))


# A job that outlasts any test, and that the tool does not turn down as out of reach.
ENDLESS = ["--method", "decay", "--depth", "12", "--time-limit", "1e9"]


def records(output: bytes) -> list[dict[str, Any]]:
    """Numbers come as Decimal, so that they are judged as printed."""
    return [json.loads(line, parse_float=Decimal) for line in output.splitlines()]


class ToolTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return str(self.folder / name)

    def need(self, program: str) -> None:
        if not shutil.which(program):
            self.skipTest(f"{program} is not installed")

    def tool(
        self, *arguments: str, given: bytes = b"", status: int = 0
    ) -> subprocess.CompletedProcess[bytes]:
        done = subprocess.run(
            [TOOL, *arguments], input=given, capture_output=True, timeout=PATIENCE, check=False
        )
        self.assertEqual(done.returncode, status, (arguments, done.stderr))
        return done

    def answers(self, *arguments: str, given: bytes = b"", status: int = 0) -> list[dict[str, Any]]:
        return records(self.tool(*arguments, "--json", given=given, status=status).stdout)

    def refusal(self, *arguments: str, given: bytes = b"") -> str:
        done = self.tool(*arguments, given=given, status=2)
        self.assertEqual(done.stdout, b"")
        return done.stderr.decode()

    def start(
        self, *arguments: str, stdout: int = subprocess.PIPE, stderr: int = subprocess.PIPE
    ) -> subprocess.Popen[bytes]:
        process = self.enterContext(
            subprocess.Popen(
                [TOOL, *arguments], stdin=subprocess.PIPE, stdout=stdout, stderr=stderr, bufsize=0
            )
        )
        self.addCleanup(process.kill)
        return process


def send(process: subprocess.Popen[bytes], data: bytes) -> None:
    assert process.stdin
    process.stdin.write(data)


def receive(process: subprocess.Popen[bytes]) -> dict[str, Any]:
    assert process.stdout
    return records(process.stdout.readline())[0]
