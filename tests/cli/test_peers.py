"""What nauty and networkx really write, piped straight in."""

import io
import re
import subprocess
import unittest
from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from tool import Edges, ToolTest, dimacs

GENERATORS = [
    "nauty-geng -q -h 5",
    "nauty-geng -q -c -D3 7 | nauty-copyg -q -i",
    "nauty-geng -q -s 4",
    "nauty-genrang -q -S1 -r3 -g 36 3",
    "nauty-genrang -q -S2 -r3 -l1 16 30",
    "nauty-genrang -q -S3 -e3 8 60",
    "nauty-genrang -q -S4 -t 300 2",
    "nauty-genspecialg -q -P10,2 -G4,5 -c63 -e2",
]
PLANAR = ["nauty-geng -q -c -D3 7 | nauty-planarg -q", "nauty-genspecialg -q -c300 -P30,1 -c255"]


def shell(line: str, given: bytes = b"") -> bytes:
    return subprocess.run(line, shell=True, input=given, capture_output=True, check=True).stdout


def listed(graphs: bytes) -> Iterator[tuple[int, Edges]]:
    numbers = map(int, shell("nauty-listg -q -e", graphs).split())
    for vertices in numbers:
        yield vertices, [(next(numbers), next(numbers)) for _ in range(next(numbers))]


class Peers(ToolTest):
    def edges_read(self, given: bytes) -> list[tuple[int, Edges]]:
        """The picture is where the tool shows the edges. Matchings bear loops."""
        request = ["marginal", "--dot", "--model", "matchings", "--eps", "1"]
        pictures = self.tool(*request, given=given).stdout.decode().split("strict graph")[1:]
        graphs = []
        for picture in pictures:
            pairs = [sorted(map(int, pair)) for pair in re.findall(r"(\d+) -- (\d+)", picture)]
            graphs.append((picture.count("[label="), sorted({(u, v) for u, v in pairs})))
        return graphs

    def counts(self, given: bytes, *request: str) -> list[str]:
        return [one["exact"] for one in self.answers("count", "--exact", *request, given=given)]

    def test_nauty_generators(self) -> None:
        self.need("nauty-geng")
        for line in GENERATORS:
            with self.subTest(line):
                graphs = shell(line)
                expected = list(listed(graphs))
                self.assertEqual(self.edges_read(graphs), expected)
                rebuilt = b"".join(dimacs(*graph) for graph in expected)
                self.assertEqual(self.counts(graphs), self.counts(rebuilt))

    def test_nauty_converters(self) -> None:
        self.need("nauty-geng")
        for source in PLANAR:
            graphs = shell(source)
            for converter in (
                "planarg -q -p",
                "listg",
                "listg -l12",
                "listg -a",
                "listg -A",
                "listg -b",
            ):
                with self.subTest(converter):
                    converted = shell(f"nauty-{converter}", graphs)
                    self.assertEqual(self.edges_read(converted), list(listed(graphs)))

    def test_networkx_writers(self) -> None:
        if not find_spec("networkx"):
            self.skipTest("networkx is not installed")
        nx = import_module("networkx")
        weighted = nx.petersen_graph()
        nx.set_edge_attributes(weighted, 1.5, "weight")
        lonely = nx.path_graph(["ann", "bob", "cat"])
        lonely.add_node("dan")
        writers: list[tuple[Any, dict[str, Any]]] = [
            (nx.write_graph6, {}),
            (nx.write_sparse6, {}),
            (nx.write_adjlist, {}),
            (nx.write_adjlist, {"delimiter": ","}),
            (nx.write_edgelist, {}),
            (nx.write_edgelist, {"data": False}),
            (nx.write_edgelist, {"delimiter": ","}),
            (nx.write_edgelist, {"delimiter": "\t"}),
            (nx.write_weighted_edgelist, {}),
        ]
        for graph in (nx.hexagonal_lattice_graph(2, 3), nx.hypercube_graph(3), weighted, lonely):
            count = self.counts(dimacs(len(graph), nx.convert_node_labels_to_integers(graph).edges))
            for write, options in writers:
                with self.subTest(graph=str(graph), writer=write.__name__, **options):
                    file = io.BytesIO()
                    write(graph, file, **options)
                    stated = ["--vertices", "4"] if graph is lonely else []
                    self.assertEqual(self.counts(file.getvalue(), *stated), count)
        for write in (
            nx.write_gml,
            nx.write_graphml_xml,
            nx.write_pajek,
            nx.write_multiline_adjlist,
        ):
            file = io.BytesIO()
            write(nx.petersen_graph(), file)
            self.assertIn("not read", self.refusal("count", given=file.getvalue()))


if __name__ == "__main__":
    unittest.main()
