"""Shards through GNU parallel, and what merge refuses."""

import os
import shlex
import subprocess
import unittest

from tool import PATIENCE, TOOL, ToolTest, cubic

# While the file "doomed" is there, shard 2 is killed as it waits for its graph.
JOB = """
if [ "$1" = 2 ] && rm doomed 2>/dev/null; then
    mkfifo silence
    exec timeout -s KILL 0.2 {tool} count --shard "$1/4" <>silence >"$1.json"
fi
exec {tool} count graph {request} --shard "$1/4" >"$1.json"
"""


class Shards(ToolTest):
    def parallel(self, *options: str) -> int:
        return subprocess.run(
            ["parallel", "--will-cite", "--joblog", "log", *options, "sh", "job", ":::", *"0123"],
            cwd=self.folder,
            env=os.environ | {"PARALLEL_HOME": str(self.folder)},
            timeout=PATIENCE,
            check=False,
        ).returncode

    def run_with_a_killed_shard(self, *request: str) -> list[str]:
        self.need("parallel")
        self.file("job", JOB.format(tool=shlex.quote(TOOL), request=" ".join(request)).encode())
        self.file("doomed", b"")
        files = [str(self.folder / f"{shard}.json") for shard in (3, 1, 0, 2)]
        self.assertEqual(self.parallel(), 1)
        self.assertIn("missing shards: 2/4", self.refusal("merge", *files))
        self.assertEqual(self.parallel("--resume-failed"), 0)
        return files

    def test_an_exact_count(self) -> None:
        (whole,) = self.answers("count", "--exact", self.file("graph", cubic(50)))
        (merged,) = self.answers("merge", *self.run_with_a_killed_shard("--exact"))
        self.assertEqual(merged | {"seconds": 0}, whole | {"seconds": 0})

    def test_an_approximate_count(self) -> None:
        request = ["--eps", "0.05"]
        (whole,) = self.answers("count", *request, self.file("graph", cubic(400)))
        (merged,) = self.answers("merge", *self.run_with_a_killed_shard(*request))
        self.assertTrue(merged["met"])
        self.assertLessEqual(merged["ln_lower"], whole["ln_upper"])
        self.assertLessEqual(whole["ln_lower"], merged["ln_upper"])

    def test_merge_names_the_file_and_line_at_fault(self) -> None:
        first, second, foreign = (
            self.tool("count", "--shard", shard, given=cubic(20, seed)).stdout
            for shard, seed in (("0/2", 1), ("1/2", 1), ("1/2", 2))
        )
        windows = b"\xef\xbb\xbf" + (second + b"\n" + first).replace(b"\n", b"\r\n")
        self.assertTrue(self.answers("merge", given=windows)[0]["met"])
        for faulty, cause in ((first, "repeated"), (foreign, "another graph"), (second[:-9], "")):
            message = self.refusal("merge", self.file("lines", first + b"\n" + faulty))
            self.assertRegex(message, f"/lines:3: .*{cause}")
        self.assertIn("no shards", self.refusal("merge"))


if __name__ == "__main__":
    unittest.main()
