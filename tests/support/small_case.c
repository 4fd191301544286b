#include "support/support.h"

small_case small_empty(fourcolor_model model, unsigned colors, unsigned vertices)
{
    small_case small = {
        .model = model, .states = model == FOURCOLOR_COLORINGS ? colors : 2, .vertices = vertices};
    for (unsigned state = 0; state < SMALL_STATES; state++) {
        small.activity[state] = 1;
    }
    for (unsigned v = 0; v < vertices; v++) {
        small.allowed[v] = (1U << small.states) - 1;
    }
    return small;
}

void small_join(small_case *small, unsigned u, unsigned v)
{
    small->adjacent[u] |= 1U << v;
    small->adjacent[v] |= 1U << u;
}

unsigned small_degree(const small_case *small, unsigned vertex)
{
    return (unsigned)__builtin_popcount(small->adjacent[vertex]);
}

void small_add_random_edges(small_case *small, uint64_t *seed, unsigned attempts,
                            unsigned max_degree)
{
    for (unsigned i = 0; i < attempts; i++) {
        const unsigned u = (unsigned)random_below(seed, small->vertices);
        const unsigned v = (unsigned)random_below(seed, small->vertices);
        if (u != v && small_degree(small, u) < max_degree && small_degree(small, v) < max_degree) {
            small_join(small, u, v);
        }
    }
}

void small_add_random_lists(small_case *small, uint64_t *seed, bool pins)
{
    for (unsigned v = 0; v < small->vertices && small->model != FOURCOLOR_MATCHINGS; v++) {
        for (unsigned i = 0; small->model == FOURCOLOR_COLORINGS && i < small->states / 2; i++) {
            if ((unsigned)__builtin_popcount(small->allowed[v]) > small_degree(small, v) + 1 &&
                random_below(seed, 3) > 0) {
                small->allowed[v] &= ~(1U << random_below(seed, small->states));
            }
        }
        if (pins && random_below(seed, 6) == 0) {
            small->allowed[v] = 1U << random_below(seed, small->states);
        }
    }
}

fourcolor_instance *small_instance(const small_case *small)
{
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_non_null(instance);
    const size_t activities = small->model == FOURCOLOR_COLORINGS ? small->states : 1;
    assert_int_equal(fourcolor_instance_set_model(instance, small->model, small->states), 0);
    assert_int_equal(fourcolor_instance_set_activities(instance, small->activity, activities), 0);
    assert_int_equal(fourcolor_instance_add_vertices(instance, small->vertices), 0);
    for (unsigned v = 0; v < small->vertices; v++) {
        for (unsigned u = 0; u <= v; u++) {
            if (small->adjacent[v] >> u & 1) {
                assert_int_equal(fourcolor_instance_add_edge(instance, u, v), 0);
            }
        }
        unsigned list[SMALL_STATES];
        size_t length = 0;
        for (unsigned state = 0; state < small->states; state++) {
            if (small->allowed[v] >> state & 1) {
                list[length++] = state;
            }
        }
        if (length < small->states) {
            assert_int_equal(fourcolor_instance_restrict(instance, v, list, length), 0);
        }
    }
    return instance;
}

enum { MOST_CLASSES = 600 };

typedef struct census {
    small_case graph, found[MOST_CLASSES];
    size_t count;
} census;

/* Whether image[0..placed), a partial isomorphism from a to b, extends to a whole one. */
static bool extends(const small_case *a, const small_case *b, unsigned *image, unsigned placed,
                    uint32_t taken)
{
    for (unsigned v = 0; placed < a->vertices && v < b->vertices; v++) {
        bool fits = !(taken >> v & 1) && small_degree(a, placed) == small_degree(b, v);
        for (unsigned u = 0; fits && u < placed; u++) {
            fits = (a->adjacent[placed] >> u & 1) == (b->adjacent[v] >> image[u] & 1);
        }
        image[placed] = v;
        if (fits && extends(a, b, image, placed + 1, taken | 1U << v)) {
            return true;
        }
    }
    return placed == a->vertices;
}

static void keep_if_new(census *all)
{
    unsigned image[SMALL_VERTICES];
    for (size_t i = 0; i < all->count; i++) {
        if (extends(&all->graph, &all->found[i], image, 0, 0)) {
            return;
        }
    }
    assert_true(all->count < MOST_CLASSES);
    all->found[all->count++] = all->graph;
}

/* Every connected graph is a smaller connected one with a vertex added. */
static void add_a_vertex(const small_case *smaller, void *context)
{
    census *all = context;
    const unsigned last = smaller->vertices;
    for (uint32_t joined = 1; joined < 1U << last; joined++) {
        all->graph = *smaller;
        all->graph.vertices++;
        all->graph.allowed[last] = smaller->allowed[0];
        bool subcubic = __builtin_popcount(joined) <= 3;
        for (unsigned u = 0; subcubic && u < last; u++) {
            if (joined >> u & 1) {
                small_join(&all->graph, u, last);
                subcubic = small_degree(&all->graph, u) <= 3;
            }
        }
        if (subcubic) {
            keep_if_new(all);
        }
    }
}

void for_each_subcubic_graph(unsigned vertices, void (*visit)(const small_case *, void *),
                             void *context)
{
    census *all = test_calloc(1, sizeof *all);
    if (vertices == 1) {
        all->found[all->count++] = small_empty(FOURCOLOR_COLORINGS, 4, 1);
    } else {
        for_each_subcubic_graph(vertices - 1, add_a_vertex, all);
    }
    for (size_t i = 0; i < all->count; i++) {
        visit(&all->found[i], context);
    }
    test_free(all);
}
