"""Counts the 4-colourings of a networkx graph, through ctypes."""

from ctypes import CDLL, c_char_p, c_double, c_size_t, c_void_p

import networkx

library = CDLL("libfourcolor.so.1")
for name, result_type, argument_types in [
    ("instance_new", c_void_p, [c_void_p]),
    ("instance_free", None, [c_void_p]),
    ("instance_message", c_char_p, [c_void_p]),
    ("result_new", c_void_p, [c_void_p]),
    ("result_free", None, [c_void_p]),
    ("result_message", c_char_p, [c_void_p]),
    ("result_text", c_char_p, [c_void_p]),
    ("result_ln_lower", c_double, [c_void_p]),
    ("result_ln_upper", c_double, [c_void_p]),
]:
    function = getattr(library, "fourcolor_" + name)
    function.restype, function.argtypes = result_type, argument_types
# These return a status, which is an int: ctypes' default.
library.fourcolor_instance_add_vertices.argtypes = [c_void_p, c_size_t]
library.fourcolor_instance_add_edge.argtypes = [c_void_p, c_size_t, c_size_t]
library.fourcolor_count.argtypes = [c_void_p, c_void_p, c_void_p]


def count_colorings(graph: networkx.Graph) -> tuple[str, float, float]:
    """Returns the count as text, and bounds on its natural logarithm."""
    number = {vertex: index for index, vertex in enumerate(graph)}
    instance = library.fourcolor_instance_new(None)
    result = library.fourcolor_result_new(None)
    try:
        if not instance or not result:
            raise MemoryError

        if library.fourcolor_instance_add_vertices(instance, len(number)) or any(
            library.fourcolor_instance_add_edge(instance, number[u], number[v])
            for u, v in graph.edges()
        ):
            raise ValueError(library.fourcolor_instance_message(instance).decode())
        if library.fourcolor_count(instance, None, result):
            raise RuntimeError(library.fourcolor_result_message(result).decode())
        return (
            library.fourcolor_result_text(result).decode(),
            library.fourcolor_result_ln_lower(result),
            library.fourcolor_result_ln_upper(result),
        )
    finally:
        library.fourcolor_result_free(result)
        library.fourcolor_instance_free(instance)


if __name__ == "__main__":
    text, ln_lower, ln_upper = count_colorings(networkx.dodecahedral_graph())
    print(f"the dodecahedron has {text} colourings")
    print(f"ln Z is about {(ln_lower + ln_upper) / 2:.4f}")
