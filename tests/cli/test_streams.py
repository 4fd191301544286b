"""Many graphs: their order, the threads, and input that comes slowly."""

import unittest
from typing import Any

from tool import ENDLESS, PETERSEN, ToolTest, cubic, cycle_count, cycle_edges, dimacs, receive, send


def untimed(answers: list[dict[str, Any]]) -> list[dict[str, Any]]:
    return [answer | {"seconds": 0} for answer in answers]


class Streams(ToolTest):
    def test_answers_come_in_order(self) -> None:
        sizes = [3 + 7 * i % 41 for i in range(1500)]
        stream = b"".join(dimacs(n, cycle_edges(n)) for n in sizes)
        for threads in ("1", "2", "7"):
            answers = self.answers("count", "--exact", "--threads", threads, given=stream)
            self.assertEqual([int(one["exact"]) for one in answers], list(map(cycle_count, sizes)))
            self.assertEqual([one["graph"] for one in answers], list(range(1, len(sizes) + 1)))

    def test_answers_do_not_depend_on_the_threads(self) -> None:
        """With 64 threads a graph's share of the memory is too small, so it runs again alone."""
        stream = b"".join(cubic(400 if i % 10 == 5 else 12, i) for i in range(30))
        request = ["count", "--model", "independent-sets", "--memory-limit", "2M", "--threads"]
        alone = untimed(self.answers(*request, "1", given=stream))
        for threads in ("3", "64"):
            self.assertEqual(untimed(self.answers(*request, threads, given=stream)), alone)

    def test_each_answer_comes_before_the_next_graph(self) -> None:
        process = self.start("count", "--json")
        for graph, count in ((PETERSEN, "12960"), (b":An\n", "12"), (b"@\r\n", "4")):
            send(process, graph)
            self.assertEqual(receive(process)["exact"], count)
        self.assertEqual(process.communicate(), (b"", b""))
        self.assertEqual(process.returncode, 0)

    def test_answers_before_a_damaged_line_stand(self) -> None:
        done = self.tool("count", "--csv", given=300 * PETERSEN + b"Ihe\n" + PETERSEN, status=2)
        self.assertEqual(done.stdout.count(b",12960,"), 300)
        self.assertIn(b"standard input:301: the line is too short", done.stderr)

    def test_a_refused_graph_does_not_end_the_stream(self) -> None:
        answers = self.answers("count", "--pin", "1=1", given=b"A_\n@\nA?\n", status=2)
        self.assertEqual([(one["graph"], one["exact"]) for one in answers], [(1, "3"), (3, "4")])

    def test_the_status_is_the_worst(self) -> None:
        stream = dimacs(1, []) + cubic(1000) + dimacs(1, [])
        request = ["count", *ENDLESS, "--time-limit", "0.05"]
        answers = self.answers(*request, given=stream, status=3)
        self.assertEqual([one["met"] for one in answers], [True, False, True])
        self.tool(*request, given=stream + b"p ?\n", status=2)

    def test_several_files_are_one_stream(self) -> None:
        files = [self.file("a", b"a b\n"), self.file("empty", b""), "-"]
        done = self.tool("count", "--csv", *files, given=PETERSEN)
        rows = [line.split(b",")[:2] for line in done.stdout.splitlines()]
        self.assertEqual(rows, [[b"graph", b"vertices"], [b"1", b"2"], [b"2", b"10"]])
        self.assertIn(b"empty holds no graph", done.stderr)

    def test_a_size_past_the_limit_is_refused(self) -> None:
        self.assertIn("too many vertices", self.refusal("count", given=b":~~~~~~~~"))


if __name__ == "__main__":
    unittest.main()
