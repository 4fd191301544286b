/*
 * glauber colorings|independent-sets RECIPE
 *
 * The Monte Carlo baseline: ln Z of a cubic graph to a standard error of 0.01, by heat-bath sweeps
 * and thermodynamic integration. docs/benchmarks.md says how it is tuned.
 *
 * The coupling x runs from 0 to 1. For colourings it weighs each edge with equal ends, so that
 * Z(0) is the count and Z(1) = 4^n. For independent sets it is the activity, so that Z(0) = 1.
 * Either way, x d ln Z / dx is the mean energy: the number of such edges, or of chosen vertices.
 */
#include "support/graphs.h"
#include "support/hash.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COLORS = 4, NODES = 3, REPLICAS = 8, BATCH_SWEEPS = 32, PILOT_BATCHES = 4 };
static const double STANDARD_ERROR = 0.01;

/* One lane for each replica. A comparison gives -1 where it holds. */
typedef int32_t integers __attribute__((vector_size(4 * REPLICAS)));
typedef uint32_t words __attribute__((vector_size(4 * REPLICAS)));
typedef float reals __attribute__((vector_size(4 * REPLICAS)));

/* Marsaglia's xorshift128. */
typedef struct generator {
    words a, b, c, d;
} generator;

/* The replicas at one node of the quadrature, and the moments of their batches. */
typedef struct chain {
    generator random;
    integers *state; /* colour c is a 1 in byte c; a vertex is in the set as -1 */
    const uint32_t *neighbors;
    size_t vertices;
    bool colorings;
    double x, weight;
    double samples, mean, control_mean, squares, control_squares, products;
} chain;

/* The energy of a batch as the neighbours predict it, and as it turned out. */
typedef struct energy {
    double expected[REPLICAS], drawn[REPLICAS];
} energy;

static inline reals draw_uniform(generator *random)
{
    const words t = random->a ^ random->a << 11;
    const words d = random->d;
    *random = (generator){random->b, random->c, d, d ^ d >> 19 ^ t ^ t >> 8};
    return __builtin_convertvector((integers)(random->d >> 1), reals) * 0x1p-31F;
}

static inline integers sum_of_neighbors(const integers *state, const uint32_t *around)
{
    return state[around[0]] + state[around[1]] + state[around[2]];
}

/* x^k for k up to 3, as (1 + y)^k. */
static inline reals small_power(float y, integers exponent)
{
    const reals k = __builtin_convertvector(exponent, reals);
    const float cubic = y * y * y / 6;
    const float square = y * y / 2;
    return ((cubic * k + (square - 3 * cubic)) * k + (y - square + 2 * cubic)) * k + 1;
}

static energy sweep_colorings(chain *c)
{
    const chain local = *c;
    const float y = (float)(c->x - 1);
    generator random = c->random;
    integers repeats = {0};
    integers triples = {0};
    integers clashes = {0};
    for (unsigned sweep = 0; sweep < BATCH_SWEEPS; sweep++) {
        for (size_t v = 0; v < local.vertices; v++) {
            const integers seen = sum_of_neighbors(local.state, local.neighbors + 3 * v);
            const reals first = small_power(y, seen & 3);
            const reals second = first + small_power(y, seen >> 8 & 3);
            const reals third = second + small_power(y, seen >> 16 & 3);
            const reals draw = draw_uniform(&random) * (third + small_power(y, seen >> 24));
            const integers shift = -((draw > first) + (draw > second) + (draw > third)) << 3;
            local.state[v] = ((integers){0} + 1) << shift;
            repeats -= (seen & 0x02020202) > 0;
            triples -= (seen & seen >> 1) > 0;
            clashes += seen >> shift & 3;
        }
    }
    c->random = random;

    const double x = c->x;
    const double if_distinct = 3 * x / (3 * x + 1);
    const double if_pair = (2 * x * x + x) / (x * x + x + 2);
    const double if_triple = 3 * x * x * x / (x * x * x + 3);
    energy found;
    for (unsigned r = 0; r < REPLICAS; r++) {
        /* Each edge is seen from both ends. */
        found.expected[r] =
            (if_distinct * (double)c->vertices * BATCH_SWEEPS +
             (if_pair - if_distinct) * repeats[r] + (if_triple - if_pair) * triples[r]) /
            2;
        found.drawn[r] = clashes[r] / 2.0;
    }
    return found;
}

static energy sweep_independent_sets(chain *c)
{
    const chain local = *c;
    const double chance = c->x / (1 + c->x);
    generator random = c->random;
    integers unblocked = {0};
    integers chosen = {0};
    for (unsigned sweep = 0; sweep < BATCH_SWEEPS; sweep++) {
        for (size_t v = 0; v < local.vertices; v++) {
            const integers is_free = sum_of_neighbors(local.state, local.neighbors + 3 * v) == 0;
            local.state[v] = is_free & (draw_uniform(&random) < (float)chance);
            unblocked -= is_free;
            chosen -= local.state[v];
        }
    }
    c->random = random;

    energy found;
    for (unsigned r = 0; r < REPLICAS; r++) {
        found.expected[r] = chance * unblocked[r];
        found.drawn[r] = chosen[r];
    }
    return found;
}

static energy run_batch(chain *c)
{
    return c->colorings ? sweep_colorings(c) : sweep_independent_sets(c);
}

static void measure_batch(chain *c)
{
    const energy found = run_batch(c);
    for (unsigned r = 0; r < REPLICAS; r++) {
        const double offset = found.expected[r] - c->mean;
        const double control_offset = found.drawn[r] - found.expected[r] - c->control_mean;
        c->samples++;
        c->mean += offset / c->samples;
        c->control_mean += control_offset / c->samples;
        const double share = 1 - 1 / c->samples;
        c->squares += share * offset * offset;
        c->control_squares += share * control_offset * control_offset;
        c->products += share * offset * control_offset;
    }
}

/* The estimate and its variance are those of a regression on the control, whose true mean is 0. */
static double estimate(const chain *c)
{
    return c->weight * (c->mean - c->products / c->control_squares * c->control_mean);
}

static double variance(const chain *c)
{
    const double residual = c->squares - c->products * c->products / c->control_squares;
    return c->weight * c->weight * residual / (c->samples - 2) / c->samples;
}

/*
 * Gauss-Legendre in s, where x = a (e^s - 1). That sends the singularity of the infinite tree, at
 * x = -a, to infinity, so that three nodes suffice where short cycles are few.
 */
static void start_chain(chain *c, unsigned node)
{
    static const double point[NODES] = {-0.774596669241483, 0, 0.774596669241483};
    static const double weight[NODES] = {5.0 / 9, 8.0 / 9, 5.0 / 9};
    const double a = c->colorings ? 3 : 4.0 / 27;
    const double half_range = log1p(1 / a) / 2;
    c->x = a * expm1(half_range * (1 + point[node]));
    c->weight = weight[node] * half_range * (c->x + a) / c->x / BATCH_SWEEPS;

    uint32_t seeds[4 * REPLICAS];
    for (unsigned i = 0; i < 4 * REPLICAS; i++) {
        seeds[i] = (uint32_t)fc_hash(fc_hash(c->vertices, node), i);
    }
    memcpy(&c->random, seeds, sizeof seeds);
    c->state = aligned_alloc(sizeof *c->state, c->vertices * sizeof *c->state);
    if (!c->state) {
        exit(1);
    }
    memset(c->state, 0, c->vertices * sizeof *c->state);
    run_batch(c);
    run_batch(c);
    for (unsigned batch = 0; batch < PILOT_BATCHES; batch++) {
        measure_batch(c);
    }
}

/* Gives each batch to the node where it removes the most variance. Returns what is left. */
static double refine(chain *chains)
{
    for (;;) {
        double total = 0;
        chain *best = chains;
        for (chain *c = chains; c < chains + NODES; c++) {
            total += variance(c);
            best = variance(c) / c->samples > variance(best) / best->samples ? c : best;
        }
        if (total <= STANDARD_ERROR * STANDARD_ERROR) {
            return total;
        }
        measure_batch(best);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        (void)fputs("usage: glauber colorings|independent-sets RECIPE\n", stderr);
        return 2;
    }
    const bool colorings = strcmp(argv[1], "colorings") == 0;
    edge_list graph = generate_edges(argv[2]);
    adjacency_list adjacency = adjacency_of(&graph);
    for (size_t v = 0; v <= graph.vertices; v++) {
        if (adjacency.first[v] != 3 * v) {
            (void)fputs("glauber: the graph is not cubic\n", stderr);
            exit(2);
        }
    }

    chain chains[NODES];
    for (unsigned node = 0; node < NODES; node++) {
        chains[node] = (chain){
            .neighbors = adjacency.neighbors, .vertices = graph.vertices, .colorings = colorings};
        start_chain(&chains[node], node);
    }
    const double error = sqrt(refine(chains));
    double integral = 0;
    for (unsigned node = 0; node < NODES; node++) {
        integral += estimate(&chains[node]);
        free(chains[node].state);
    }
    printf("{\"ln_estimate\": %.6f, \"standard_error\": %.6f}\n",
           colorings ? graph.vertices * log(COLORS) - integral : integral, error);
    adjacency_free(&adjacency);
    edge_list_free(&graph);
    return 0;
}
