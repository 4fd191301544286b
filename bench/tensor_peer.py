"""tensor_peer.py MODEL EDGE-LIST: ln Z by tensor contraction, with opt_einsum's path search.

Each vertex is one index, shared by its edges. Tensors are contracted by batched matrix products in
double precision. For colourings, the symmetry fixes two colours.
"""

import json
import math
import sys
from typing import TypeAlias

import numpy
import opt_einsum
from numpy.typing import NDArray

Array: TypeAlias = NDArray[numpy.float64]
Tensor = tuple[list[int], Array]


def network(model: str, edges: list[list[int]]) -> tuple[list[Tensor], int]:
    """The tensors of the edges, and the factor that the fixed colours stand for."""
    if model != "colorings":
        return [(edge, numpy.array([[1.0, 1.0], [1.0, 0.0]])) for edge in edges], 1
    fixed = dict(zip(edges[0], (0, 1), strict=True))
    differ = 1 - numpy.eye(4)
    return [
        ([v for v in edge if v not in fixed], differ[tuple(fixed.get(v, slice(4)) for v in edge)])
        for edge in edges[1:]
    ], 12


def find_path(tensors: list[Tensor], size: int) -> list[tuple[int, ...]]:
    """Searches in rounds of doubling length, while the contraction looks dearer than a round."""
    inputs = [frozenset(opt_einsum.get_symbol(v) for v in indices) for indices, _ in tensors]
    sizes = {index: size for indices in inputs for index in indices}
    search = opt_einsum.RandomGreedy(max_repeats=8)
    path: list[tuple[int, ...]] = search(inputs, frozenset(), sizes)
    while search.best["flops"] > 2e7 * search.max_repeats and search.max_repeats < 512:
        search.max_repeats *= 2
        path = search(inputs, frozenset(), sizes)
    return path


def arranged(tensor: Tensor, groups: list[list[int]], size: int) -> Array:
    indices, array = tensor
    order = [indices.index(v) for group in groups for v in group]
    return array.transpose(order).reshape([size ** len(group) for group in groups])


def contract(a: Tensor, b: Tensor, needed: set[int], size: int) -> Tensor:
    batch = [v for v in a[0] if v in b[0] and v in needed]
    summed = [v for v in a[0] if v in b[0] and v not in needed]
    left = [v for v in a[0] if v not in b[0]]
    right = [v for v in b[0] if v not in a[0]]
    product = arranged(a, [batch, left, summed], size) @ arranged(b, [batch, summed, right], size)
    indices = batch + left + right
    return indices, product.reshape([size] * len(indices))


def main(model: str, path: str) -> None:
    size = 4 if model == "colorings" else 2
    tensors, factor = network(model, numpy.loadtxt(path, dtype=int).tolist())
    for pair in find_path(tensors, size):
        a, b = (tensors.pop(place) for place in sorted(pair, reverse=True))
        tensors.append(contract(a, b, {v for indices, _ in tensors for v in indices}, size))
    print(json.dumps({"ln_estimate": math.log(factor * tensors[0][1].sum())}))


if __name__ == "__main__":
    main(*sys.argv[1:])
