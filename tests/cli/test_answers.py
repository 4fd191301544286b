"""What is printed is true as printed, and names stay text."""

import csv
import io
import re
import subprocess
import unittest
from decimal import Decimal, getcontext
from fractions import Fraction
from xml.etree import ElementTree

from tool import CLAW, PETERSEN, ToolTest, cycle_count, cycle_edges, dimacs, records

getcontext().prec = 60
CYCLES = [*range(3, 40), 300, 2000]
INTERVAL = r"\[(\S+), (\S+)\]"
PINS = ["--pin", "2=1", "--pin", "3=2"]
HALF, THIRD, SIXTH = Fraction(1, 2), Fraction(1, 3), Fraction(1, 6)
PINNED_CLAW: list[list[Fraction | int]] = [
    [0, 0, HALF, HALF],
    [1, 0, 0, 0],
    [0, 1, 0, 0],
    [THIRD, THIRD, SIXTH, SIXTH],
]

ODD_NAMES = ['say "hi"', "back\\", "=1+1", "-7", "<b>&amp;", "\x1b[2J", "a,b", "Zoë", "\u202e\x9b"]
ODD_GRAPH = (
    "source,target\n" + "".join('hub,"{}"\n'.format(n.replace('"', '""')) for n in ODD_NAMES)
).encode() + b"hub,caf\xe9\n"


def table(output: bytes) -> list[dict[str, str]]:
    return list(csv.DictReader(io.StringIO(output.decode())))


class Answers(ToolTest):
    def assert_holds(
        self, lower: str | Decimal, truth: Decimal | Fraction | int, upper: str | Decimal
    ) -> None:
        self.assertTrue(
            Fraction(lower) <= Fraction(truth) <= Fraction(upper), (lower, truth, upper)
        )

    def test_counts_are_true_as_printed(self) -> None:
        stream = b"".join(dimacs(n, cycle_edges(n)) for n in CYCLES)
        for request in (["--exact"], ["--method", "decay"], ["--method", "girth"]):
            lines = self.tool("count", *request, given=stream).stdout.decode().splitlines()
            rows = table(self.tool("count", "--csv", *request, given=stream).stdout)
            objects = self.answers("count", *request, given=stream)
            for n, line, row, record in zip(CYCLES, lines, rows, objects, strict=True):
                ln = Decimal(cycle_count(n)).ln()
                self.assertEqual(list(row), list(record))
                self.assertEqual((record["vertices"], record["edges"]), (n, n))
                self.assert_holds(record["ln_lower"], ln, record["ln_upper"])
                self.assert_holds(row["ln_lower"], ln, row["ln_upper"])
                whole, each = re.findall(INTERVAL, line)
                self.assert_holds(whole[0], ln, whole[1])
                self.assert_holds(each[0], (ln / n).exp(), each[1])

    def test_the_value_per_vertex_holds_at_extreme_activities(self) -> None:
        for activity in (1e-310, 1e-300, 0.1, 1.5, 1e300, 1.7e308):
            line = self.tool("count", "--activity", repr(activity), given=b"@\n").stdout.decode()
            lower, upper = re.findall(INTERVAL, line)[1]
            self.assertTrue(Decimal(lower) <= 4 * Decimal(activity) <= Decimal(upper), line)

    def test_the_line_for_a_person(self) -> None:
        self.assertEqual(
            self.tool("count", given=PETERSEN).stdout.decode(),
            "4-colourings: 12960; ln Z in [9.469622, 9.469623]; per vertex in [2.577866, 2.577867]"
            "; 10 vertices, 15 edges, format graph6, method exact\n",
        )

    def test_a_count_of_zero_has_no_logarithm(self) -> None:
        (record,) = self.answers("count", "--colors", "2", given=PETERSEN)
        self.assertEqual((record["exact"], record["met"]), ("0", True))
        self.assertEqual({record[f"ln_{end}"] for end in ("lower", "upper", "estimate")}, {None})

    def test_models_lists_and_pins(self) -> None:
        lists = self.file("lists", b"1: 1 2\n2: 1\n")
        for request, count in (
            (["--model", "independent-sets"], "9"),
            (["--model", "independent-sets", "--pin", "2=IN"], "4"),
            (["--model", "matchings", "--activity", "2", "--exact"], "7"),
            (["--colors", "2", "--activity", "1,2", "--exact"], "10"),
            (["--lists", lists, "--pin", "3=4"], "3"),
        ):
            twice = self.answers("count", *request, given=2 * CLAW)
            self.assertEqual([record["exact"] for record in twice], [count, count])

    def test_marginals_are_true_as_printed(self) -> None:
        for request in (["--exact"], ["--eps", "0.1"], ["--rel-eps", "1e-3"]):
            objects = self.answers("marginal", *PINS, *request, given=CLAW)
            rows = table(self.tool("marginal", "--csv", *PINS, *request, given=CLAW).stdout)
            lines = self.tool("marginal", *PINS, *request, given=CLAW).stdout.decode().splitlines()
            self.assertEqual([record["vertex"] for record in objects], ["1", "2", "3", "4"])
            for truths, record, row, line in zip(
                PINNED_CLAW, objects, rows, lines[2:], strict=True
            ):
                cells = [cell.strip("[]").split(", ") for cell in re.split("  +", line)[1:]]
                for color, truth in enumerate(truths):
                    self.assert_holds(record["lower"][color], truth, record["upper"][color])
                    self.assert_holds(row[f"lower_{color + 1}"], truth, row[f"upper_{color + 1}"])
                    self.assert_holds(cells[color][0], truth, cells[color][-1])

    def test_one_vertex(self) -> None:
        request = ["--model", "independent-sets", "--vertex", "1", "--exact"]
        (record,) = self.answers("marginal", *request, given=CLAW)
        self.assertEqual(record["vertex"], "1")
        self.assert_holds(record["lower"][1], Fraction(1, 9), record["upper"][1])

    def test_limit(self) -> None:
        (record,) = self.answers("limit", "--degree", "2", "--model", "independent-sets")
        golden = ((1 + Decimal(5).sqrt()) / 2).ln()
        self.assert_holds(record["ln_lower"], golden, record["ln_upper"])
        self.assertAlmostEqual(record["ln_per_vertex"], golden, places=13)

    def test_names_stay_text(self) -> None:
        outputs = {
            style: self.tool("marginal", *style.split(), given=ODD_GRAPH).stdout
            for style in ("", "--json", "--csv", "--dot")
        }
        refusal = self.refusal("count", given=b"a b\n\x1b[2J\xc2\x9b\xff\n")
        for text in (refusal, *(output.decode() for output in outputs.values())):
            self.assertTrue(text.replace("\n", "").isprintable(), text)
        names = [record["vertex"] for record in records(outputs["--json"])]
        self.assertEqual(names, ["hub", *ODD_NAMES, "caf\\xE9"])
        names = [row["vertex"] for row in table(outputs["--csv"])]
        self.assertEqual(
            names[1:8], ['say "hi"', "back\\", "'=1+1", "-7", "<b>&amp;", "\\x1B[2J", "a,b"]
        )

    def test_graphviz_draws_the_picture(self) -> None:
        self.need("dot")
        picture = self.tool("marginal", "--dot", "--pin", "a,b=1", given=ODD_GRAPH).stdout
        drawn = subprocess.run(["dot", "-Tsvg"], input=picture, capture_output=True, check=True)
        self.assertEqual(drawn.stderr, b"")
        svg = ElementTree.fromstring(drawn.stdout)
        wedges = {
            node.findtext("{*}text"): len(node.findall("{*}path"))
            for node in svg.iterfind(".//{*}g[@class='node']")
        }
        self.assertEqual((wedges["a,b"], wedges["hub"]), (0, 3))
        self.assertEqual([wedges[name] for name in ODD_NAMES[:5]], [4] * 5)


if __name__ == "__main__":
    unittest.main()
