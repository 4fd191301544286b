#include "specimen.h"

#include "support/jobs.h"

static void join_if_free(small_case *small, unsigned u, unsigned v)
{
    if (u != v && small_degree(small, u) < 3 && small_degree(small, v) < 3) {
        small_join(small, u, v);
    }
}

/* A tree whose neighbours have close numbers, so that short chords close short cycles. */
static void add_edges(small_case *small, uint64_t *seed)
{
    const size_t span = 1 + random_below(seed, 4);
    for (unsigned v = 1; v < small->vertices; v++) {
        join_if_free(small, v, v - 1 - (unsigned)random_below(seed, v < span ? v : span));
        if (small->adjacent[v] == 0) {
            small_join(small, v, v - 1);
        }
    }
    for (size_t i = random_below(seed, small->vertices); i > 0; i--) {
        const unsigned v = (unsigned)random_below(seed, small->vertices);
        join_if_free(small, v, (v + 2 + (unsigned)random_below(seed, 3)) % small->vertices);
    }
    static const unsigned LONG_CHORDS[] = {0, 2, 8, 400};
    small_add_random_edges(small, seed, LONG_CHORDS[random_below(seed, 4)], 3);
}

small_case random_case(unsigned most_vertices, uint64_t *seed)
{
    const unsigned vertices = 2 + (unsigned)random_below(seed, most_vertices - 1);
    small_case small = small_empty(FOURCOLOR_COLORINGS, FC_COLORS, vertices);
    add_edges(&small, seed);
    if (random_below(seed, 4) > 0) {
        small_add_random_lists(&small, seed, false);
    }
    static const double RATIOS[] = {1, 1, 1.5, 4, FC_MOST_ACTIVITY_RATIO};
    const double ratio = RATIOS[random_below(seed, 5)];
    for (unsigned c = 0; c < FC_COLORS; c++) {
        small.activity[c] = 0.25 * pow(ratio, (double)random_below(seed, 3) / 2);
    }
    return small;
}

static void pose_problem(specimen *one)
{
    const small_case *small = &one->small;
    one->rules = (fc_rules){.model = FOURCOLOR_COLORINGS, .states = FC_COLORS};
    for (unsigned c = 0; c < FC_COLORS; c++) {
        one->rules.activity[c] = small->activity[c];
    }
    uint32_t ends = 0;
    for (unsigned v = 0; v < small->vertices; v++) {
        for (unsigned u = 0; u < small->vertices; u++) {
            if (small->adjacent[v] >> u & 1) {
                one->neighbors[ends++] = u;
            }
        }
        one->first[v + 1] = ends;
        one->lists[v] = small->allowed[v];
    }
    one->problem = (fc_problem){&one->rules, small->vertices, ends / 2,   3,
                                one->first,  one->neighbors,  one->lists, NULL};
}

static void shake_messages(specimen *one, double share, uint64_t *seed)
{
    fc_lassos *lassos = &one->lassos;
    for (uint32_t slot = fc_slot(1, 0); slot < fc_slot(one->network->count, 3); slot++) {
        if (fc_port_of(slot) < 3 && fc_is_joined(&lassos->field, slot)) {
            float *message = lassos->field.inboxes[fc_node_of(slot)].message[fc_port_of(slot)];
            message[random_below(seed, FC_COLORS)] *= (float)(1 - share * random_unit(seed));
        }
    }
    fourcolor__release(&one->run.memory, lassos->field.network.steps);
    assert_int_equal(fourcolor__couple(&lassos->field, lassos->couplings, &lassos->residual), 0);
}

static double message_at(const specimen *one, uint32_t slot, unsigned color)
{
    return one->lassos.field.inboxes[fc_node_of(slot)].message[fc_port_of(slot)][color];
}

static void work_out_belief(specimen *one, unsigned vertex)
{
    const uint32_t node = one->lassos.field.node_of[vertex];
    double *belief = one->belief[node];
    double norm = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        belief[c] = one->small.allowed[vertex] >> c & 1 ? one->small.activity[c] : 0;
        for (unsigned port = 0; port < small_degree(&one->small, vertex); port++) {
            belief[c] *= message_at(one, fc_slot(node, port), c);
        }
        norm += belief[c];
    }
    for (unsigned c = 0; c < FC_COLORS; c++) {
        belief[c] /= norm;
    }
    one->ln_node_norm[node] = log(norm);
}

/* Off the lists the factor is never used, and is set to 1. */
static void work_out_factor(specimen *one, uint32_t slot)
{
    const uint32_t across = fc_across(one->network, slot);
    const double *near = one->belief[fc_node_of(slot)];
    const double *far = one->belief[fc_node_of(across)];
    double(*factor)[FC_COLORS] = one->factor[slot];
    double norm = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        for (unsigned d = 0; d < FC_COLORS; d++) {
            factor[c][d] = (c != d) / (message_at(one, slot, c) * message_at(one, across, d));
            norm += near[c] * far[d] * factor[c][d];
        }
    }
    for (unsigned c = 0; c < FC_COLORS; c++) {
        for (unsigned d = 0; d < FC_COLORS; d++) {
            factor[c][d] = near[c] * far[d] > 0 ? factor[c][d] / norm : 1;
        }
    }
    one->ln_edge_norm[slot] = log(norm);
}

bool specimen_build(specimen *one, const fc_problem *problem)
{
    one->run = (fc_run){.threads = 1};
    fourcolor__memory_init(&one->run.memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(&one->run, INFINITY);
    one->network = &one->lassos.field.network;
    bool converges;
    assert_int_equal(fourcolor__lassos_build(&one->run, problem, &one->lassos, &converges), 0);
    return converges;
}

static bool try_case(specimen *one, unsigned most_vertices, uint64_t *seed)
{
    *one = (specimen){.small = random_case(most_vertices, seed)};
    pose_problem(one);
    if (!specimen_build(one, &one->problem)) {
        return false;
    }
    if (random_below(seed, 3) == 0) {
        shake_messages(one, random_below(seed, 2) ? 0.03 : 0.001, seed);
    }
    return one->lassos.residual < 0.1; /* the lifts need less than 1/4 */
}

void specimen_open(specimen *one, unsigned most_vertices, uint64_t *seed)
{
    while (!try_case(one, most_vertices, seed)) {
        specimen_close(one);
    }
    for (unsigned v = 0; v < one->small.vertices; v++) {
        work_out_belief(one, v);
    }
    const subnetwork all = left_at(one, FC_BEFORE_ALL);
    for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
        if (all.has[slot]) {
            work_out_factor(one, slot);
        }
    }
}

void specimen_close(specimen *one)
{
    fourcolor__lassos_release(&one->lassos);
    fourcolor__dismiss_crew(&one->run);
    assert_int_equal(one->run.memory.used, 0);
}

bool specimen_certify(specimen *one, double threshold)
{
    bool converges;
    assert_int_equal(fourcolor__lassos_certify(&one->lassos, threshold, &converges), 0);
    return converges;
}

subnetwork left_at(const specimen *one, uint32_t time)
{
    subnetwork edges = {{false}};
    for (uint32_t slot = time + 1; slot < fc_slot(one->network->count, 3); slot++) {
        edges.has[slot] = fc_port_of(slot) < 3 && fc_across(one->network, slot) > time;
    }
    return edges;
}

void remove_edge(const specimen *one, subnetwork *edges, uint32_t slot)
{
    edges->has[slot] = edges->has[fc_across(one->network, slot)] = false;
}

typedef struct coloring {
    const specimen *one;
    const subnetwork *edges;
    coloring_visit *visit;
    void *context;
    bool is_colored[SMALL_VERTICES + 1];
    unsigned color[SMALL_VERTICES + 1];
} coloring;

static double color_rest(coloring *work, const uint32_t *nodes, unsigned count, double weight)
{
    if (count == 0) {
        if (work->visit) {
            work->visit(work->color, weight, work->context);
        }
        return weight;
    }
    const specimen *one = work->one;
    double sum = 0;
    work->is_colored[*nodes] = true;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        work->color[*nodes] = c;
        double next = weight * one->belief[*nodes][c];
        for (uint32_t slot = fc_slot(*nodes, 0); slot < fc_slot(*nodes, 3); slot++) {
            const uint32_t far = fc_node_of(fc_across(one->network, slot));
            if (work->edges->has[slot] && work->is_colored[far]) {
                next *= one->factor[slot][c][work->color[far]];
            }
        }
        sum += next > 0 ? color_rest(work, nodes + 1, count - 1, next) : 0;
    }
    work->is_colored[*nodes] = false;
    return sum;
}

double each_coloring(const specimen *one, const subnetwork *edges, const uint32_t *nodes,
                     unsigned count, coloring_visit *visit, void *context)
{
    return color_rest(&(coloring){one, edges, visit, .context = context}, nodes, count, 1);
}

truth exact_marginals(const small_case *small)
{
    fourcolor_instance *instance = small_instance(small);
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_EXACT), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_threads(options, 1), FOURCOLOR_OK);
    assert_int_equal(fourcolor_marginals(instance, options, result), FOURCOLOR_OK);
    truth known = {0};
    for (unsigned i = 0; i < small->vertices * FC_COLORS; i++) {
        double lower;
        double estimate;
        double upper;
        assert_true(fourcolor_result_probability(result, i / FC_COLORS, i % FC_COLORS, &estimate,
                                                 &lower, &upper));
        assert_true(upper - lower < 1e-10);
        known.probability[i / FC_COLORS][i % FC_COLORS] = estimate;
    }
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
    return known;
}

void assert_bounds(const char *name, double bound, double value)
{
    if (!(value <= bound * (1 + 1e-12) + 1e-12)) {
        fail_msg("%s: %.15g is above its bound %.15g", name, value, bound);
    }
}

void assert_inside(double value, fc_interval interval)
{
    if (!(interval.lo - 1e-12 <= value && value <= interval.hi + 1e-12)) {
        fail_msg("%.15g is outside [%.15g, %.15g]", value, interval.lo, interval.hi);
    }
}
