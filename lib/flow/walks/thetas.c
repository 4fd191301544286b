#include "flow/walks/thetas.h"

#include "flow/walks/columns.h"
#include "flow/walks/islands.h"
#include "support/jobs.h"

static const fc_interval UNBOUNDED = {-INFINITY, INFINITY};

typedef struct bounding {
    fc_run *run;
    fc_column_plan plan, island_plan;
    const float *closed; /* NULL in a forecast */
    double most_term;    /* bounds every term and every signed walk sum */
    fc_deal deal;
    uint32_t count; /* of the dealt nodes, those to do */
    char *scratch;
    fc_interval *errors; /* by job */
    double *widths;      /* in a forecast, by node of its one batch */
} bounding;

/* The walks from a node, and those of them that are not all within the islands. */
typedef struct figures {
    fc_column_sums all, open;
} figures;

static double largest_of(const double *three)
{
    return fc_max(three[0], fc_max(three[1], three[2]));
}

/* Bounds the terms of the edges at a node, and their signed walk sums. */
static double term_bound(const fc_network *network, const float *closed, uint32_t node)
{
    const fc_node *here = &network->nodes[node];
    const double step = largest_of(network->steps[here->kind].bound) * here->lift;
    return closed ? network->discount * (network->colors - 1) * step * closed[node] *
                        (1 + 8 * FC_ROUNDOFF)
                  : 0;
}

/* The most that ln(1 - x) changes for each unit of x, while x is within the bound. */
static double slope_within(double bound)
{
    return fc_up(1 / fc_down(1 - bound));
}

static fc_interval range_of(fc_tilted sum, bool is_tilted)
{
    const fc_interval ends = is_tilted ? fc_outward(sum.tilt - sum.size, sum.tilt + sum.size)
                                       : (fc_interval){-2 * sum.size, 2 * sum.size};
    return (fc_interval){fc_min(ends.lo / 2, 0), fc_max(ends.hi / 2, 0)};
}

/* The flow splits at the node, and the two halves meet again at another. */
static fc_interval split_error(const bounding *work, uint32_t node, const fc_column_sums *sums)
{
    const fc_network *network = work->plan.network;
    const fc_interval edge = fc_edge_weight(network->colors);
    const fc_interval weight = fc_mul(fc_mul(fc_mul(edge, edge), fc_point(network->colors - 2)),
                                      network->gadgets[network->nodes[node].kind].branch);
    return fc_mul(weight, range_of(sums->thetas, work->plan.is_tilted));
}

static fc_tilted cycles_avoiding(const fc_column_sums *sums, unsigned port)
{
    const fc_tilted forth = sums->closed[fc_next_port(port)][fc_previous_port(port)];
    const fc_tilted back = sums->closed[fc_previous_port(port)][fc_next_port(port)];
    return forth.size < back.size ? forth : back;
}

/* Each factor may take another value in each term, so this is wider than a product of intervals. */
static fc_tilted tilted_product(fc_tilted a, fc_tilted b)
{
    return (fc_tilted){a.size * b.size, a.tilt * b.tilt};
}

/* The node's denominator is not 1: a second cycle passes it. */
static fc_interval denominator_error(const bounding *work, uint32_t node, const figures *sums)
{
    const fc_network *network = work->plan.network;
    const fc_node *here = &network->nodes[node];
    const fc_steps *steps = &network->steps[here->kind];
    fc_interval sum = fc_point(0);
    for (unsigned entry = 0; entry < 3; entry++) {
        fc_tilted first = {0, 0};
        for (unsigned turns = 1; turns < 3; turns++) {
            const unsigned avoided = (entry + turns) % 3;
            const fc_tilted cycles =
                tilted_product((fc_tilted){steps->bound[avoided], steps->tilt[avoided]},
                               cycles_avoiding(&sums->open, avoided));
            first = (fc_tilted){first.size + cycles.size, first.tilt + cycles.tilt};
        }
        fc_tilted both = tilted_product(first, cycles_avoiding(&sums->all, entry));
        both.size *= 1 + 16 * FC_ROUNDOFF;
        sum = fc_add(sum, fc_mul(network->gadgets[here->kind].pass[entry],
                                 range_of(both, work->plan.is_tilted)));
    }
    const fc_interval discount = fc_point(network->discount);
    const fc_interval scale = fc_mul(fc_point(here->lift), fc_point(1.0 - network->colors));
    return fc_mul(fc_mul(fc_mul(discount, discount), scale), sum);
}

/* The signed walk sum has walks that come back to the node, and the recursion has none. */
static double return_error(const bounding *work, uint32_t node, const figures *sums)
{
    const fc_network *network = work->plan.network;
    const double step = largest_of(network->steps[network->nodes[node].kind].bound) *
                        network->discount * (1 + 16 * FC_ROUNDOFF);
    const double(*closed)[3] = sums->all.mean_closed;
    double sum = 0;
    for (unsigned entry = 0; entry < 3; entry++) {
        const unsigned j = fc_next_port(entry);
        const unsigned k = fc_previous_port(entry);
        const double loop = step * (closed[j][j] + closed[j][k] + closed[k][j] + closed[k][k]);
        if (loop > 0.5) {
            return INFINITY;
        }
        const double *open = sums->open.mean_closed[entry];
        sum += (open[j] + open[k]) * loop / (1 - loop);
    }
    return sum * step * (network->colors - 1);
}

/* Each error is charged half for each end of its term's edge. */
static fc_interval error_at(const bounding *work, uint32_t node, const figures *sums)
{
    const double any_slope = slope_within(work->most_term);
    const double slope = fc_max(
        fc_up(work->plan.network->discount * any_slope),
        slope_within(fc_min(term_bound(work->plan.network, work->closed, node), work->most_term)));
    const fc_interval forks =
        fc_add(split_error(work, node, &sums->open), denominator_error(work, node, sums));
    const double returns = return_error(work, node, sums) * any_slope * (0.5 + 4 * FC_ROUNDOFF);
    return fc_add(fc_mul(forks, (fc_interval){-slope / 2, 0}), (fc_interval){-returns, returns});
}

static fc_tilted tilted_less(fc_tilted whole, fc_tilted part)
{
    return (fc_tilted){whole.size - part.size, whole.tilt - part.tilt};
}

static figures without_islands(const fc_column_sums *all, const fc_column_sums *inside)
{
    figures result = {*all, {.thetas = tilted_less(all->thetas, inside->thetas)}};
    for (unsigned i = 0; i < 3; i++) {
        for (unsigned j = 0; j < 3; j++) {
            result.open.closed[i][j] = tilted_less(all->closed[i][j], inside->closed[i][j]);
            result.open.mean_closed[i][j] = all->mean_closed[i][j] - inside->mean_closed[i][j];
        }
    }
    return result;
}

static fourcolor_status bound_batch(void *context, size_t job, unsigned worker)
{
    const bounding *work = context;
    const unsigned batch = fc_column_batch(work->plan.is_tilted);
    uint32_t origins[FC_COLUMN_LANES];
    uint32_t on_islands[FC_COLUMN_LANES];
    unsigned count = 0;
    unsigned island_count = 0;
    for (uint32_t i = (uint32_t)job * batch; count < batch && i < work->count; i++) {
        const uint32_t node = fc_dealt_node(work->deal, i);
        origins[count++] = node;
        if (node > work->plan.network->mainland) {
            on_islands[island_count++] = node - work->plan.network->mainland;
        }
    }
    fc_column_sums all[FC_COLUMN_LANES];
    fc_column_sums inside[FC_COLUMN_LANES] = {0};
    char *scratch = work->scratch + worker * fourcolor__column_scratch_bytes(work->plan.network);
    FC_TRY(fourcolor__column_sums(work->run, &work->plan, scratch, origins, count, all));
    if (island_count > 0) {
        FC_TRY(fourcolor__column_sums(work->run, &work->island_plan, scratch, on_islands,
                                      island_count, inside + count - island_count));
    }
    fc_interval error = fc_point(0);
    for (unsigned i = 0; i < count; i++) {
        const figures sums = without_islands(&all[i], &inside[i]);
        const fc_interval own = error_at(work, origins[i], &sums);
        error = fc_add(error, own);
        if (work->widths) {
            work->widths[i] = fc_width(own);
        }
    }
    work->errors[job] = error;
    return FOURCOLOR_OK;
}

static fourcolor_status run_batches(bounding *work, fc_interval *error)
{
    fc_run *run = work->run;
    const unsigned batch = fc_column_batch(work->plan.is_tilted);
    const size_t jobs = (work->count + batch - 1) / batch;
    const size_t bytes = fourcolor__column_scratch_bytes(work->plan.network);
    work->errors = fourcolor__allocate(&run->memory, jobs, sizeof *work->errors);
    const unsigned workers = jobs > 1 ? fourcolor__workers(run, bytes) : 1;
    work->scratch = fourcolor__allocate(&run->memory, workers, bytes);
    const fourcolor_status status = work->errors && work->scratch
                                        ? fourcolor__run_jobs(run, workers, jobs, bound_batch, work)
                                        : fc_memory_failure(&run->memory);
    *error = fc_point(0);
    for (size_t job = 0; status == FOURCOLOR_OK && job < jobs; job++) {
        *error = fc_add(*error, work->errors[job]);
    }
    fourcolor__release(&run->memory, work->errors);
    fourcolor__release(&run->memory, work->scratch);
    return status;
}

static fourcolor_status bound_batches(bounding *work, const fc_network *network,
                                      fc_theta_effort effort, fc_interval *error)
{
    fc_run *run = work->run;
    fc_network islands;
    FC_TRY(fourcolor__cut_out_islands(run, network, &islands));
    work->plan = (fc_column_plan){network, NULL, effort.levels, effort.is_tilted, false};
    work->island_plan = (fc_column_plan){&islands, NULL, effort.levels, effort.is_tilted, true};
    fourcolor_status status = fourcolor__column_plan_open(run, &work->plan);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__column_plan_open(run, &work->island_plan);
    }
    if (status == FOURCOLOR_OK) {
        status = run_batches(work, error);
    }
    fourcolor__release(&run->memory, work->plan.nodes);
    fourcolor__release(&run->memory, work->island_plan.nodes);
    fourcolor__release(&run->memory, islands.nodes);
    return status;
}

fourcolor_status fourcolor__bound_thetas(fc_run *run, const fc_network *network,
                                         const float *closed, fc_deal deal, fc_theta_effort effort,
                                         fc_interval *error)
{
    bounding work = {
        .run = run, .closed = closed, .deal = deal, .count = fc_dealt_count(deal, network->count)};
    for (uint32_t node = 1; node <= network->mainland; node++) {
        work.most_term = fc_max(work.most_term, term_bound(network, closed, node));
        FC_TRY(fc_poll_at(run, node));
    }
    *error = UNBOUNDED;
    return work.most_term <= FC_ANY_MEAN_SUM.hi ? bound_batches(&work, network, effort, error)
                                                : FOURCOLOR_OK;
}

/* The least value that is no smaller than `rank` of them. */
static double ranked(const double *values, unsigned count, unsigned rank)
{
    double least = INFINITY;
    for (unsigned i = 0; i < count; i++) {
        unsigned up_to = 0;
        for (unsigned j = 0; j < count; j++) {
            up_to += values[j] <= values[i];
        }
        least = up_to >= rank ? fc_min(least, values[i]) : least;
    }
    return least;
}

/* One large value in a sample is luck, and two are a sign. */
static double typical_of(const double *values, unsigned count)
{
    return fc_max(ranked(values, count, count / 2), ranked(values, count, count - 1) / 16);
}

fourcolor_status fourcolor__forecast_thetas(fc_run *run, const fc_network *network,
                                            fc_theta_effort effort, double *width)
{
    const unsigned batch = fc_column_batch(effort.is_tilted);
    const uint32_t count = network->count < batch ? network->count : batch;
    const uint32_t stride = network->count / count;
    double widths[FC_COLUMN_LANES];
    bounding work = {.run = run, .deal = {stride / 2, stride}, .widths = widths, .count = count};
    fc_interval error;
    FC_TRY(bound_batches(&work, network, effort, &error));
    *width = typical_of(widths, count) * network->count;
    return FOURCOLOR_OK;
}

double fourcolor__theta_work(const fc_network *network, fc_theta_effort effort)
{
    return fourcolor__column_work(network, effort.levels) * network->count /
           fc_column_batch(effort.is_tilted);
}

size_t fourcolor__theta_bytes(const fc_network *network)
{
    return fourcolor__column_scratch_bytes(network) +
           ((size_t)network->count + 64) *
               (2 * sizeof(fc_column_node) + sizeof(fc_node) + sizeof(fc_interval));
}
