"""Ctrl-C, output that fails, and the progress line."""

import os
import pty
import signal
import time
import unittest

from tool import ENDLESS, PATIENCE, PETERSEN, ToolTest, cubic, receive, records, send


def read_until(terminal: int, mark: bytes) -> bytes:
    seen = b""
    while mark not in seen:
        seen += os.read(terminal, 4096)
    return seen


class Stopping(ToolTest):
    def open_terminal(self) -> tuple[int, int]:
        ends = pty.openpty()
        for end in ends:
            self.addCleanup(os.close, end)
        return ends

    def test_progress_shows_and_ctrl_c_leaves_the_interval(self) -> None:
        screen, terminal = self.open_terminal()
        graph = self.file("graph", cubic(1000))
        process = self.start("count", graph, "--json", *ENDLESS, stdout=terminal, stderr=terminal)
        seen = read_until(screen, b"so far")
        self.assertRegex(seen, rb"^\r(Z .*e\d{3}|ln Z in \[)")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), 3)
        seen = read_until(screen, b"interrupted")
        erased, line = seen.split(b"\r\n")[0].split(b"\r")[-2:]
        self.assertEqual(erased.strip(), b"")
        (answer,) = records(line)
        self.assertFalse(answer["met"])
        self.assertTrue(0 < answer["ln_lower"] < 960 and answer["ln_upper"] > 950)

    def test_a_pipe_gets_no_progress(self) -> None:
        screen, terminal = self.open_terminal()
        graphs = self.file("graphs", b"p edge 1 0\n" + cubic(1000))
        process = self.start("count", graphs, "--json", *ENDLESS, stderr=terminal)
        self.assertEqual(receive(process)["exact"], "4")
        time.sleep(0.8)
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), 3)
        self.assertEqual(read_until(screen, b"\n"), b"fourcolor: interrupted\r\n")

    def test_ctrl_c_while_waiting_for_input(self) -> None:
        process = self.start("count", "--json")
        send(process, PETERSEN + b"Ihe")
        self.assertEqual(receive(process)["exact"], "12960")
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), 3)
        self.assertEqual(process.communicate(), (b"", b"fourcolor: interrupted\n"))

    def test_ctrl_c_in_a_stream_of_costly_graphs(self) -> None:
        stream = b"p edge 1 0\n" + 5 * cubic(1000)
        process = self.start("count", self.file("graphs", stream), "--json", *ENDLESS)
        self.assertEqual(receive(process)["exact"], "4")
        process.send_signal(signal.SIGINT)
        rest, _ = process.communicate(timeout=PATIENCE)
        self.assertEqual(process.returncode, 3)
        self.assertIn([answer["met"] for answer in records(rest)], ([], [False]))

    def test_a_full_disk_is_a_failure(self) -> None:
        graph = self.file("graph", PETERSEN)
        for request in (["count", graph], ["limit", "--degree", "3"], ["--help"]):
            with open("/dev/full", "wb") as full:
                process = self.start(*request, stdout=full.fileno())
            self.assertIn(b"No space left", process.communicate(timeout=PATIENCE)[1])
            self.assertEqual(process.returncode, 1)

    def test_a_closed_pipe_is_a_quiet_failure_though_input_stays_open(self) -> None:
        reading, writing = os.pipe()
        os.close(reading)
        process = self.start("count", stdout=writing)
        os.close(writing)
        send(process, PETERSEN)
        self.assertEqual(process.wait(PATIENCE), 1)
        self.assertEqual(process.communicate()[1], b"")


if __name__ == "__main__":
    unittest.main()
