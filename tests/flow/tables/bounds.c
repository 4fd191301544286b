/* Steps, K, F and the leaves, each against all the colourings of subgraphs of small hosts. */
#include "cases.h"

#include "flow/tables/leaves.h"

enum { PROBES = 24, MOST_HOST_VERTICES = 10 };

/* A set of sources, and sums over the colourings. */
typedef struct probe {
    fc_sources sources;
    double sign, joined[2], frozen; /* the last two are about the first sources, for p = 1 */
} probe;

typedef struct subgraph {
    const table_case *tables;
    uint32_t vertices;
    uint32_t across[CASE_SLOTS]; /* as in the ground, less the edges that were dropped */
    unsigned color[CASE_VERTICES];
    double total, extensions[CASE_VERTICES]; /* Z(H), and Z(H - v) by vertex */
    probe probes[PROBES];
} subgraph;

/* The ground's corner for the source across this slot of the region. */
static uint32_t corner_of(const subgraph *graph, uint32_t slot)
{
    const fc_region *region = &graph->tables->region;
    return region->origin[region->host.across[slot]];
}

/* The colours of the sinks at a vertex, and of its neighbours below `end`. */
static unsigned taken_at(const subgraph *graph, uint32_t vertex, uint32_t end)
{
    unsigned taken = 0;
    for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
        const uint32_t across = graph->across[slot];
        if (fc_is_sink(across)) {
            taken |= 1U << (across - FC_SINK);
        } else if (fc_is_corner(across) && fc_vertex_of(across) < end) {
            taken |= 1U << graph->color[fc_vertex_of(across)];
        }
    }
    return taken;
}

/* The component of 1-edges, as a set of vertices. */
static uint32_t component(const subgraph *graph, uint32_t vertex, uint32_t seen, bool *is_frozen)
{
    seen |= 1U << vertex;
    for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
        const uint32_t across = graph->across[slot];
        const unsigned partner = graph->color[vertex] ^ 1;
        *is_frozen |= across == FC_SINK + partner;
        if (fc_is_corner(across) && !(seen >> fc_vertex_of(across) & 1) &&
            graph->color[fc_vertex_of(across)] == partner) {
            seen = component(graph, fc_vertex_of(across), seen, is_frozen);
        }
    }
    return seen;
}

static void tally(subgraph *graph)
{
    graph->total++;
    for (uint32_t v = 0; v < graph->vertices; v++) {
        graph->extensions[v] += 1.0 / (4 - __builtin_popcount(taken_at(graph, v, graph->vertices)));
    }
    for (probe *one = graph->probes; one < graph->probes + PROBES; one++) {
        uint32_t at[FC_MOST_SOURCES] = {0};
        int parity = 0;
        for (unsigned i = 0; i < one->sources.count; i++) {
            at[i] = fc_vertex_of(corner_of(graph, one->sources.source[i].slot));
            parity ^= __builtin_parity(graph->color[at[i]] & one->sources.source[i].label);
        }
        bool is_frozen = false;
        const uint32_t reached = component(graph, at[0], 0, &is_frozen);
        one->sign += 1 - 2 * parity;
        one->frozen += is_frozen;
        one->joined[graph->color[at[0]] != graph->color[at[1]]] += reached >> at[1] & 1;
    }
}

static void enumerate(subgraph *graph, uint32_t vertex)
{
    if (vertex == graph->vertices) {
        tally(graph);
        return;
    }
    const unsigned taken = taken_at(graph, vertex, vertex);
    for (unsigned color = 0; color < 4; color++) {
        if (!(taken >> color & 1)) {
            graph->color[vertex] = color;
            enumerate(graph, vertex + 1);
        }
    }
}

static bool fits(const subgraph *graph, uint32_t slot)
{
    return fc_is_corner(graph->tables->region.host.across[slot]) &&
           graph->across[corner_of(graph, slot)] == FC_EMPTY;
}

static fc_sources random_sources(const subgraph *graph, uint64_t *seed)
{
    const fc_region *region = &graph->tables->region;
    const size_t wanted = 2 + random_below(seed, 2) * random_below(seed, 6);
    const bool has_one_label = random_below(seed, 2);
    fc_sources sources = {0};
    uint32_t used = 0;
    for (unsigned attempt = 0; attempt < 100 && sources.count < wanted; attempt++) {
        const uint32_t slot = (uint32_t)random_below(seed, 3 * (size_t)region->host.vertex_count);
        if (fits(graph, slot) && !(used >> fc_vertex_of(corner_of(graph, slot)) & 1)) {
            used |= 1U << fc_vertex_of(corner_of(graph, slot));
            sources.source[sources.count++] =
                (fc_source){slot, has_one_label ? 1 : 1 + (uint32_t)random_below(seed, 3)};
        }
    }
    return sources;
}

static void assert_at_most(double value, double bound, const char *what)
{
    if (value > bound + 1e-12) {
        fail_msg("%s is %.9g, above its bound %.9g", what, value, bound);
    }
}

static void check_probe(const subgraph *graph, const probe *one)
{
    const fc_tables *tables = &graph->tables->tables;
    const fc_source *source = one->sources.source;
    const fc_interval leaf = fourcolor__leaf(tables, &one->sources);
    assert_at_most(one->sign / graph->total, leaf.hi, "m");
    assert_at_most(-one->sign / graph->total, -leaf.lo, "-m");
    if (one->sources.count >= 2) {
        const fc_pair pair = fc_pair_of(tables, source[0].slot, source[1].slot);
        assert_at_most(one->frozen / graph->total, tables->frozen[source[0].slot], "F");
        assert_at_most(one->joined[0] / graph->total, fc_pair_even(pair), "E");
        assert_at_most(one->joined[1] / graph->total, fc_pair_odd(pair), "O");
        assert_at_most((one->joined[0] + one->joined[1]) / graph->total, fc_pair_kempe(pair), "K");
    }
}

/* Dropping few edges keeps the subgraph close to the host, where the bounds are tightest. */
static void check_subgraph(const table_case *opened, uint64_t *seed)
{
    const fc_region *region = &opened->region;
    subgraph graph = {.tables = opened, .vertices = opened->ground.host.vertex_count};
    memcpy(graph.across, opened->ground.host.across, 3 * sizeof(uint32_t) * graph.vertices);
    for (size_t drops = 1 + random_below(seed, 4); drops > 0;) {
        const uint32_t slot = (uint32_t)random_below(seed, 3 * (size_t)graph.vertices);
        const uint32_t across = opened->ground.host.across[slot];
        if (fc_is_corner(across)) {
            graph.across[slot] = graph.across[across] = FC_EMPTY;
            drops--;
        }
    }
    for (probe *one = graph.probes; one < graph.probes + PROBES; one++) {
        one->sources = random_sources(&graph, seed);
    }
    enumerate(&graph, 0);
    for (const probe *one = graph.probes; one < graph.probes + PROBES; one++) {
        check_probe(&graph, one);
    }
    for (uint32_t corner = 0; corner < 3 * region->host.vertex_count; corner++) {
        const uint32_t origin = region->origin[corner];
        if (graph.across[origin] == FC_EMPTY) {
            assert_at_most(graph.extensions[fc_vertex_of(origin)] / graph.total,
                           opened->tables.step[corner], "Z(H - u) / Z(H)");
        }
    }
}

static void check_hosts(uint64_t seed, bool has_exits, float threshold)
{
    for (size_t round = 0; round < test_rounds(80); round++) {
        const unsigned vertices = 3 + (unsigned)random_below(&seed, MOST_HOST_VERTICES - 2);
        const unsigned sinks = round % 2 ? 0 : 1 + (unsigned)random_below(&seed, 5);
        const small_case small = random_host(&seed, vertices, sinks);
        const fc_table_effort effort = {round % 5 ? 1e-7F : 0.1F, (unsigned)random_below(&seed, 4),
                                        round % 3 ? 1e-3F : 0.3F, threshold,
                                        random_below(&seed, 2)};
        const uint32_t size =
            has_exits ? 2 + (uint32_t)random_below(&seed, vertices - 2) : vertices;
        table_case opened;
        open_case(&opened, &small, size, &effort);
        for (unsigned i = 0; i < 3; i++) {
            check_subgraph(&opened, &seed);
        }
        close_case(&opened);
    }
}

static void whole_graphs(void **state)
{
    (void)state;
    check_hosts(1, false, 0);
}

static void balls(void **state)
{
    (void)state;
    check_hosts(2, true, 0);
}

static void surveys(void **state)
{
    (void)state;
    check_hosts(3, false, 1e-3F);
    check_hosts(4, false, 0.5F);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_graphs),
        cmocka_unit_test(balls),
        cmocka_unit_test(surveys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
