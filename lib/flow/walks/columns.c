#include "flow/walks/columns.h"

#include "support/kernel.h"

#include <string.h>

enum { POLL_NODES = 32768, SUM_NODES = 64, MOST_SPARSE_LEVELS = 13, AHEAD = 12 };

/* More than all that underflow can take from a cell. */
static const float LEAST_TOP = 0x1p-36F;

typedef float half __attribute__((vector_size(sizeof(float) * FC_COLUMN_HALF)));
typedef int32_t half_bits __attribute__((vector_size(sizeof(half))));

typedef union cell {
    _Alignas(64) half halves[2];
    float lanes[FC_COLUMN_LANES];
} cell;

/* The walks that start by one port of each origin. */
typedef struct column {
    cell *sums; /* by the cell that they enter */
    cell top;   /* the largest size of the longest walks on any one cell */
    double closed[FC_COLUMN_LANES][3], mean_closed[FC_COLUMN_LANES][3];
} column;

typedef struct batch {
    fc_run *run;
    const fc_column_plan *plan;
    uint32_t origins[FC_COLUMN_LANES]; /* 0 for an idle lane */
    unsigned sparse_levels;
    double discounts[FC_MOST_LEVELS]; /* by a walk's inner nodes */
    float rounding;                   /* the relative error of any sum in a column */
    cell *front;                      /* the walks of the current length */
    column columns[3];
    double thetas[FC_COLUMN_LANES];
} batch;

static size_t cell_count(const fc_network *network)
{
    return 3 * ((size_t)network->count + 1);
}

static uint32_t cell_of(uint32_t slot)
{
    return 3 * fc_node_of(slot) + fc_port_of(slot);
}

static fc_column_node column_node(const fc_network *network, uint32_t node, bool is_tilted)
{
    const fc_node *here = &network->nodes[node];
    const fc_steps *steps = &network->steps[here->kind];
    const fc_interval branch = network->gadgets[here->kind].branch;
    const double below = fc_min(branch.lo, 0) * here->lift;
    const double above = fc_max(branch.hi, 0) * here->lift;
    fc_column_node result = {
        .branch = {(float)(above - below), (float)(is_tilted ? above + below : above - below)}};
    for (unsigned port = 0; port < 3; port++) {
        result.across[port] = cell_of(here->across[port]);
        if (here->across[fc_next_port(port)] && here->across[fc_previous_port(port)]) {
            result.step[0][port] = (float)(steps->bound[port] * here->lift);
            result.step[1][port] =
                (float)((is_tilted ? steps->tilt[port] : steps->bound[port]) * here->lift);
        }
    }
    return result;
}

fourcolor_status fourcolor__column_plan_open(fc_run *run, fc_column_plan *plan)
{
    const fc_network *network = plan->network;
    plan->nodes =
        fourcolor__allocate(&run->memory, (size_t)network->count + 1, sizeof *plan->nodes);
    if (!plan->nodes) {
        return fc_memory_failure(&run->memory);
    }
    plan->nodes[0] = (fc_column_node){0};
    for (uint32_t node = 1; node <= network->count; node++) {
        plan->nodes[node] = column_node(network, node, plan->is_tilted);
        FC_TRY(fc_poll_at(run, node));
    }
    return FOURCOLOR_OK;
}

size_t fourcolor__column_scratch_bytes(const fc_network *network)
{
    return 4 * cell_count(network) * sizeof(cell);
}

static void note_return(const batch *work, column *walks, unsigned lane, unsigned port,
                        unsigned level, float weight)
{
    walks->closed[lane][port] += weight;
    walks->mean_closed[lane][port] += weight * work->discounts[level - 1];
}

/* Short walks are few, so each lane follows its own. This one enters `entry` by its edge `level`.
 */
static void follow(const batch *work, column *walks, unsigned lane, uint32_t entry, unsigned level,
                   float weight)
{
    const uint32_t node = entry / 3;
    const unsigned port = entry % 3;
    if (node == work->origins[lane]) {
        note_return(work, walks, lane, port, level, weight);
    } else if (level == work->sparse_levels) {
        work->front[entry].lanes[lane] += weight;
    } else if (node != 0) {
        walks->sums[entry].lanes[lane] += weight;
        const fc_column_node *here = &work->plan->nodes[node];
        const float *step = here->step[lane / FC_COLUMN_HALF];
        const unsigned one = fc_next_port(port);
        const unsigned other = fc_previous_port(port);
        follow(work, walks, lane, here->across[one], level + 1, weight * step[other]);
        follow(work, walks, lane, here->across[other], level + 1, weight * step[one]);
    }
}

FC_KERNEL_BODY half size_of(half x)
{
    return (half)((half_bits)x & INT32_MAX);
}

/* Floats without a sign are ordered as their bits are. */
FC_KERNEL_BODY half larger_size(half size, half x)
{
    const half_bits a = (half_bits)size;
    const half_bits b = (half_bits)size_of(x);
    const half_bits a_is_larger = a > b;
    return (half)((a & a_is_larger) | (b & ~a_is_larger));
}

/*
 * Takes the front through a range of nodes, in place. Walks that are about to enter a node stand in
 * its own cells and in the cells across from them by turns, and leave from where they stood.
 */
FC_KERNEL_BODY void advance(const batch *work, column *walks, uint32_t first, uint32_t end,
                            bool is_across, bool is_last)
{
    const fc_column_node *nodes = work->plan->nodes;
    cell *front = work->front;
    cell *sums = walks->sums;
    half top[2] = {walks->top.halves[0], walks->top.halves[1]};
    for (size_t node = first; node < end; node++) {
        const fc_column_node here = nodes[node];
        for (unsigned port = 0; port < 3 && end - node > AHEAD; port++) {
            __builtin_prefetch(&sums[3 * (node + AHEAD) + port]);
            __builtin_prefetch(
                &front[is_across ? nodes[node + AHEAD].across[port] : 3 * (node + AHEAD) + port]);
        }
        half *a = front[is_across ? here.across[0] : 3 * node].halves;
        half *b = front[is_across ? here.across[1] : 3 * node + 1].halves;
        half *c = front[is_across ? here.across[2] : 3 * node + 2].halves;
#pragma GCC unroll 2
        for (unsigned h = 0; h < 2; h++) {
            const float *step = here.step[h];
            const half in[3] = {a[h], b[h], c[h]};
            const half out[3] = {step[2] * in[1] + step[1] * in[2],
                                 step[2] * in[0] + step[0] * in[2],
                                 step[1] * in[0] + step[0] * in[1]};
            sums[3 * node].halves[h] += in[0];
            sums[3 * node + 1].halves[h] += in[1];
            sums[3 * node + 2].halves[h] += in[2];
            a[h] = out[0];
            b[h] = out[1];
            c[h] = out[2];
            if (is_last) {
                top[h] =
                    larger_size(top[h], larger_size(larger_size(size_of(out[0]), out[1]), out[2]));
            }
        }
    }
    walks->top = (cell){{top[0], top[1]}};
}

/* Walks stop when they come back. */
static void stop_at_origins(const batch *work, column *walks, unsigned level, bool is_across)
{
    for (unsigned lane = 0; lane < FC_COLUMN_LANES; lane++) {
        const uint32_t origin = work->origins[lane];
        for (unsigned port = 0; port < 3; port++) {
            const uint32_t at =
                is_across ? work->plan->nodes[origin].across[port] : 3 * origin + port;
            note_return(work, walks, lane, port, level, work->front[at].lanes[lane]);
            work->front[at].lanes[lane] = 0;
        }
    }
}

static uint32_t end_of_range(const batch *work, uint32_t first, uint32_t length)
{
    const uint32_t end = work->plan->network->count + 1;
    return end - first > length ? first + length : end;
}

FC_KERNEL_BODY fourcolor_status sweep_level(const batch *work, column *walks, unsigned level)
{
    const bool is_across = (level - work->sparse_levels) % 2 == 1;
    stop_at_origins(work, walks, level, is_across);
    for (uint32_t first = 1; first <= work->plan->network->count; first += POLL_NODES) {
        const uint32_t end = end_of_range(work, first, POLL_NODES);
        if (level == work->plan->levels) {
            advance(work, walks, first, end, is_across, true);
        } else if (is_across) {
            advance(work, walks, first, end, true, false);
        } else {
            advance(work, walks, first, end, false, false);
        }
        FC_TRY(fourcolor__poll(work->run));
    }
    return FOURCOLOR_OK;
}

FC_KERNEL_BODY fourcolor_status fill_column(batch *work, unsigned port)
{
    column *walks = &work->columns[port];
    const size_t bytes = cell_count(work->plan->network) * sizeof(cell);
    FC_TRY(fourcolor__fill(work->run, walks->sums, 0, bytes));
    FC_TRY(fourcolor__fill(work->run, work->front, 0, bytes));
    for (unsigned lane = 0; lane < FC_COLUMN_LANES; lane++) {
        const uint32_t entry = work->plan->nodes[work->origins[lane]].across[port];
        if (entry != FC_TO_NOTHING) {
            follow(work, walks, lane, entry, 1, 1);
        }
    }
    for (unsigned level = work->sparse_levels; level <= work->plan->levels; level++) {
        FC_TRY(sweep_level(work, walks, level));
    }
    /* A tilted lane has no tail of its own: the size takes it, which widens both ends. */
    cell *top = &walks->top;
    if (work->plan->is_from_below) {
        *top = (cell){0};
    } else if (work->plan->is_tilted) {
        top->halves[0] += top->halves[1] + LEAST_TOP;
        top->halves[1] = (half){0};
    } else {
        top->halves[0] += LEAST_TOP;
        top->halves[1] += LEAST_TOP;
    }
    return FOURCOLOR_OK;
}

/* The permanent of the three columns' sums at the three ports of a node. */
FC_KERNEL_BODY half thetas_at(const batch *work, size_t node, unsigned h, half scale)
{
    const float *reach = work->plan->network->nodes[node].reach;
    half arms[3][3];
#pragma GCC unroll 3
    for (unsigned i = 0; i < 3; i++) {
        const column *walks = &work->columns[i];
#pragma GCC unroll 3
        for (unsigned j = 0; j < 3; j++) {
            arms[i][j] =
                (walks->sums[3 * node + j].halves[h] + walks->top.halves[h] * (1 + reach[j])) *
                scale;
        }
    }
    return work->plan->nodes[node].branch[h] *
           (arms[0][0] * (arms[1][1] * arms[2][2] + arms[1][2] * arms[2][1]) +
            arms[0][1] * (arms[1][0] * arms[2][2] + arms[1][2] * arms[2][0]) +
            arms[0][2] * (arms[1][0] * arms[2][1] + arms[1][1] * arms[2][0]));
}

FC_KERNEL_BODY fourcolor_status sum_batch(batch *work)
{
    for (unsigned port = 0; port < 3; port++) {
        FC_TRY(fill_column(work, port));
    }
    const half upward = (half){0} + (work->plan->is_from_below ? 1 : 1 + work->rounding);
    const half second = work->plan->is_tilted ? (half){0} + 1 : upward;
    for (uint32_t first = 1; first <= work->plan->network->count; first += SUM_NODES) {
        cell sum = {0};
        const uint32_t end = end_of_range(work, first, SUM_NODES);
        for (size_t node = first; node < end; node++) {
            sum.halves[0] += thetas_at(work, node, 0, upward);
            sum.halves[1] += thetas_at(work, node, 1, second);
        }
        for (unsigned lane = 0; lane < FC_COLUMN_LANES; lane++) {
            work->thetas[lane] += sum.lanes[lane];
        }
        FC_TRY(fc_poll_at(work->run, first + SUM_NODES - 2));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status sum_batch_plain(batch *work)
{
    return sum_batch(work);
}

FC_WIDE_KERNEL fourcolor_status sum_batch_wide(batch *work)
{
    return sum_batch(work);
}

static fc_column_sums sums_of_lane(const batch *work, unsigned lane)
{
    const fc_column_plan *plan = work->plan;
    const unsigned twin = (lane + FC_COLUMN_HALF) % FC_COLUMN_LANES;
    const float *reach = plan->network->nodes[work->origins[lane]].reach;
    const double outward = plan->is_from_below ? -1 : 1;
    const double arm_scale = 1 + outward * work->rounding;
    const double theta_rounding =
        4.0 * SUM_NODES * FC_FLOAT_ROUNDOFF + (plan->is_from_below ? 4 * work->rounding : 0);
    fc_column_sums sums = {.thetas = {work->thetas[lane] * (1 + outward * theta_rounding) +
                                          outward * plan->network->count * 0x1p-60,
                                      plan->is_tilted ? work->thetas[twin] : 0}};
    for (unsigned i = 0; i < 3; i++) {
        const column *walks = &work->columns[i];
        for (unsigned j = 0; j < 3; j++) {
            const double tail = walks->top.lanes[lane] * (1.0 + reach[j]);
            const double underflow = outward * LEAST_TOP;
            sums.closed[i][j] = (fc_tilted){(walks->closed[lane][j] + tail + underflow) * arm_scale,
                                            plan->is_tilted ? walks->closed[twin][j] : 0};
            sums.mean_closed[i][j] =
                (walks->mean_closed[lane][j] + tail * work->discounts[plan->levels] + underflow) *
                arm_scale;
        }
    }
    return sums;
}

/* Until the walks of all lanes together would fill a good part of the cells. */
static unsigned sparse_levels_for(const fc_network *network, unsigned levels)
{
    unsigned sparse = 1;
    while (sparse < MOST_SPARSE_LEVELS && sparse < levels && (24U << sparse) < network->count) {
        sparse++;
    }
    return sparse;
}

fourcolor_status fourcolor__column_sums(fc_run *run, const fc_column_plan *plan, void *scratch,
                                        const uint32_t *origins, unsigned count,
                                        fc_column_sums *sums)
{
    batch work = {.run = run,
                  .plan = plan,
                  .sparse_levels = sparse_levels_for(plan->network, plan->levels),
                  .discounts = {1},
                  .front = scratch};
    work.rounding =
        (float)((1U << work.sparse_levels) + 8 * plan->levels + 16) * 4 * FC_FLOAT_ROUNDOFF;
    for (unsigned level = 1; level <= plan->levels; level++) {
        work.discounts[level] = work.discounts[level - 1] * plan->network->discount;
    }
    for (unsigned port = 0; port < 3; port++) {
        work.columns[port].sums = work.front + (port + 1) * cell_count(plan->network);
    }
    memcpy(work.origins, origins, count * sizeof *origins);
    if (plan->is_tilted) {
        memcpy(work.origins + FC_COLUMN_HALF, origins, count * sizeof *origins);
    }
    FC_TRY(fc_wide_kernels(run) ? sum_batch_wide(&work) : sum_batch_plain(&work));
    for (unsigned lane = 0; lane < count; lane++) {
        sums[lane] = sums_of_lane(&work, lane);
    }
    return FOURCOLOR_OK;
}

double fourcolor__column_work(const fc_network *network, unsigned levels)
{
    const double sweeps = levels - sparse_levels_for(network, levels) + 4.0;
    return 3 * sweeps * network->count * (network->count > 30000 ? 25e-9 : 11e-9);
}
