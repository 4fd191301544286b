"""The command line, and what the tool says when it is wrong."""

import re
import unittest
from pathlib import Path

from tool import CLAW, PETERSEN, ToolTest

MANUAL = Path(__file__).parents[2] / "docs" / "fourcolor.1"

REFUSED = {
    "": "give a command",
    "cuont": "did you mean 'count'?",
    "marginals": "did you mean 'marginal'?",
    "count --thraeds 2": "did you mean '--threads'?",
    "count --epsilon 0.1": "did you mean '--eps'?",
    "count --colours 5": "did you mean '--colors'?",
    "count -json": "did you mean '--json'?",
    "count --frobnicate": "--help",
    "count --eps": "--eps needs a positive number",
    "count --eps 0": "not '0'",
    "count --eps -1": "not '-1'",
    "count --eps nan": "not 'nan'",
    "count --eps 0,01": "not '0,01'",
    "count --eps 0.1 --exact": "exclude each other",
    "count --json --csv": "exclude each other",
    "count --json=yes": "takes no value",
    "count --dot": "takes no --dot",
    "marginal --ln-eps 0.1": "takes no --ln-eps",
    "marginal --shard 0/2": "takes no --shard",
    "count --depth 3": "--method decay",
    "count --exact --method flow": "auto or exact",
    "count --threads 0": "from 1 to 1024",
    "count --colors 65": "from 1 to 64",
    "count --colors 3 --model matchings": "--colors belongs",
    "count --activity 1,2": "2 activities for 4 colours",
    "count --activity 1,,2": "positive numbers",
    "count --memory-limit 12X": "such as 512M",
    "count --time-limit 0": "seconds",
    "count --shard 2/2": "I/N",
    "count --shard 1": "I/N",
    "count --vertices 500000001": "500000000",
    "count --format gml": "planar_code",
    "count --pin 1": "VERTEX=COLOR",
    "count --pin 1=5": "1 to 4",
    "count --pin 1=1 --model independent-sets": "'in' or 'out'",
    "count --pin 1=in --model matchings": "no lists or pins",
    "count --pin 0=1": "no vertex '0'; the first is '1' and the last '4'",
    "marginal --vertex 5": "no vertex '5'",
    "marginal --pin 1=1 --pin 2=1": "graph 1",
    "count --lists -": "both",
    "count --lists missing.txt": "missing.txt: No such file",
    "count missing.g6": "missing.g6: No such file",
    "count /": "Is a directory",
    "limit": "needs --degree",
    "limit --degree 4": "5 colours or more",
}


class Usage(ToolTest):
    def test_bad_usage_has_status_2_and_a_cause(self) -> None:
        for line, cause in REFUSED.items():
            with self.subTest(line):
                self.assertIn(cause, self.refusal(*line.split(), given=CLAW))

    def test_options_go_anywhere_in_either_form(self) -> None:
        graph = self.file("claw", CLAW)
        line = ["--colors=3", "count", "--memory-limit", "1.5GiB", graph, "--threads=1"]
        self.assertEqual(self.answers(*line)[0]["exact"], "24")
        self.assertIn("--eps: No such file", self.refusal("count", "--", "--eps"))

    def test_a_doubt_about_the_input_points_to_the_option_that_settles_it(self) -> None:
        sized = b"4 2\n1 2\n2 3\n"
        self.assertIn("--vertices and --format", self.refusal("count", given=sized))
        settled = self.answers("count", "--format", "edges", "--vertices", "5", given=sized)
        self.assertEqual(settled[0]["exact"], "432")

    def test_version(self) -> None:
        self.assertRegex(self.tool("--version").stdout, rb"^fourcolor \d+\.\d+\.\d+\n$")

    def test_help_fits_a_terminal_and_agrees_with_the_manual(self) -> None:
        text = self.tool("count", "--help").stdout.decode()
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        self.assertIn(PETERSEN.decode().strip(), text)
        manual = MANUAL.read_text().replace("\\-", "-")
        described = re.findall(r"^\.TP\n\.BI? (--[a-z-]+)", manual, re.MULTILINE)
        self.assertEqual(described, re.findall(r"^  (--[a-z-]+)", text, re.MULTILINE))


if __name__ == "__main__":
    unittest.main()
