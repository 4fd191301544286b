#include "flow/walks/reach.h"

#include "support/jobs.h"

enum { JOB_NODES = 4096, MOST_SWEEPS = 240, AHEAD = 32 };

/* A sum has settled when no sweep adds more than this, and diverges when one adds that much. */
static const double SETTLED_REACH = 0.1;
static const double SETTLED_SINKS = 1e-4;
static const double DIVERGING = 8;

typedef struct sweep {
    fc_run *run;
    fc_network *network;
    uint32_t time;
    bool of_sinks;
    const fc_leaks *leaks; /* if these are summed, and neither reach nor sinks */
    size_t jobs;
    float (*entering)[3]; /* by node and port: the new sum over the walks that enter there */
    double *largest;      /* by job: its rise, or its reach */
    double rise;          /* the most that the last sweep added to any sum */
    double tail_weight;
} sweep;

typedef struct node_range {
    uint32_t first, end;
} node_range;

static node_range range_of(const sweep *work, size_t job)
{
    const uint32_t first = fc_node_of(work->time + 1) + (uint32_t)job * JOB_NODES;
    const uint32_t end = work->network->count + 1;
    return (node_range){first, end - first > JOB_NODES ? first + JOB_NODES : end};
}

static float *sums_of(const sweep *work, uint32_t node)
{
    if (work->leaks) {
        return work->leaks->sums[node];
    }
    return work->of_sinks ? work->network->to_sinks[node] : work->network->nodes[node].reach;
}

static double leaving(const sweep *work, uint32_t node, unsigned port)
{
    if (work->of_sinks) {
        return fc_to_sinks(work->network, node, port, work->time);
    }
    const fc_node *here = &work->network->nodes[node];
    return fc_edge_remains(fc_slot(node, port), here->across[port], work->time) *
           (1.0 + here->reach[port]);
}

static fourcolor_status step_through_nodes(void *context, size_t job, unsigned worker)
{
    (void)worker;
    const sweep *work = context;
    const node_range range = range_of(work, job);
    for (uint32_t node = range.first; node < range.end; node++) {
        if (work->leaks) {
            for (unsigned port = 0; port < 3; port++) {
                work->entering[node][port] = fc_float_above(
                    fc_leaked(work->network, work->leaks, fc_slot(node, port), work->time));
            }
            continue;
        }
        double step[3];
        double out[3];
        for (unsigned port = 0; port < 3; port++) {
            step[port] = fc_step_bound(work->network, node, port, work->time);
            out[port] = leaving(work, node, port);
        }
        work->entering[node][0] = fc_float_above(step[2] * out[1] + step[1] * out[2]);
        work->entering[node][1] = fc_float_above(step[2] * out[0] + step[0] * out[2]);
        work->entering[node][2] = fc_float_above(step[1] * out[0] + step[0] * out[1]);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status step_along_edges(void *context, size_t job, unsigned worker)
{
    (void)worker;
    const sweep *work = context;
    const node_range range = range_of(work, job);
    double rise = 0;
    for (uint32_t node = range.first; node < range.end; node++) {
        float *sums = sums_of(work, node);
        const fc_node *ahead = &work->network->nodes[range.end - node > AHEAD ? node + AHEAD : 0];
        for (unsigned port = 0; port < 3; port++) {
            __builtin_prefetch(work->entering[fc_node_of(ahead->across[port])]);
            const uint32_t across = work->network->nodes[node].across[port];
            const bool remains = fc_edge_remains(fc_slot(node, port), across, work->time);
            const uint32_t from = across * remains;
            const float sum = work->entering[fc_node_of(from)][fc_port_of(from)];
            rise = fc_max(rise, (double)sum - sums[port]);
            sums[port] = sum;
        }
    }
    work->largest[job] = rise;
    return FOURCOLOR_OK;
}

static fourcolor_status clear_sums(void *context, size_t job, unsigned worker)
{
    (void)worker;
    const sweep *work = context;
    const node_range range = range_of(work, job);
    for (uint32_t node = range.first; node < range.end; node++) {
        float *sums = sums_of(work, node);
        sums[0] = sums[1] = sums[2] = 0;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status add_job_tails(void *context, size_t job, unsigned worker)
{
    (void)worker;
    const sweep *work = context;
    const node_range range = range_of(work, job);
    double most = 0;
    for (uint32_t node = range.first; node < range.end; node++) {
        const float *reach = work->network->nodes[node].reach;
        float *sums = sums_of(work, node);
        for (unsigned port = 0; port < 3; port++) {
            sums[port] = fc_float_above(sums[port] + work->tail_weight * reach[port]);
            most = fc_max(most, reach[port]);
        }
    }
    work->largest[job] = most;
    return FOURCOLOR_OK;
}

static fourcolor_status on_all_nodes(sweep *work, fc_job *job)
{
    return fourcolor__run_jobs(work->run, work->run->threads, work->jobs, job, work);
}

static double largest_of_jobs(const sweep *work)
{
    double largest = 0;
    for (size_t job = 0; job < work->jobs; job++) {
        largest = fc_max(largest, work->largest[job]);
    }
    return largest;
}

static fourcolor_status sweep_once(sweep *work)
{
    FC_TRY(on_all_nodes(work, step_through_nodes));
    FC_TRY(on_all_nodes(work, step_along_edges));
    work->rise = fc_up(largest_of_jobs(work));
    return FOURCOLOR_OK;
}

/* Sweeps up from 0. */
static fourcolor_status approach(sweep *work, double settled)
{
    FC_TRY(on_all_nodes(work, clear_sums));
    unsigned sweeps = 0;
    do {
        FC_TRY(sweep_once(work));
    } while (work->rise > settled && work->rise < DIVERGING && ++sweeps < MOST_SWEEPS);
    return FOURCOLOR_OK;
}

/* What further sweeps would add is at most `weight` times the reach, which may be the new one. */
static fourcolor_status add_tails(sweep *work, double weight)
{
    work->tail_weight = weight;
    FC_TRY(on_all_nodes(work, add_job_tails));
    work->network->most_reach = largest_of_jobs(work);
    return FOURCOLOR_OK;
}

static fourcolor_status solve(sweep *work, bool *converges)
{
    FC_TRY(approach(work, SETTLED_REACH));
    *converges = work->rise <= 0.5;
    if (!*converges) {
        return FOURCOLOR_OK;
    }
    FC_TRY(add_tails(work, work->rise / (1 - work->rise)));
    if (work->network->has_sinks) {
        work->of_sinks = true;
        FC_TRY(approach(work, SETTLED_SINKS));
        FC_TRY(add_tails(work, work->rise));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status tighten(sweep *work, unsigned sweeps)
{
    for (unsigned i = 0; i < sweeps * (1U + work->network->has_sinks); i++) {
        work->of_sinks = i >= sweeps;
        FC_TRY(sweep_once(work));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status open_sweep(fc_run *run, fc_network *network, uint32_t time, sweep *work)
{
    const size_t jobs = (network->count + JOB_NODES - fc_node_of(time + 1)) / JOB_NODES;
    *work = (sweep){.run = run, .network = network, .time = time, .jobs = jobs};
    work->entering =
        fourcolor__allocate(&run->memory, (size_t)network->count + 1, sizeof *work->entering);
    work->largest = fourcolor__allocate(&run->memory, jobs, sizeof *work->largest);
    if (!work->entering || !work->largest) {
        return fc_memory_failure(&run->memory);
    }
    work->entering[0][FC_TO_NOTHING] = 0;
    return FOURCOLOR_OK;
}

static fourcolor_status close_sweep(sweep *work, fourcolor_status status)
{
    fourcolor__release(&work->run->memory, work->entering);
    fourcolor__release(&work->run->memory, work->largest);
    return status;
}

fourcolor_status fourcolor__reach_solve(fc_run *run, fc_network *network, bool *converges)
{
    sweep work;
    const fourcolor_status status = open_sweep(run, network, FC_BEFORE_ALL, &work);
    return close_sweep(&work, status == FOURCOLOR_OK ? solve(&work, converges) : status);
}

fourcolor_status fourcolor__reach_tighten(fc_run *run, fc_network *network, uint32_t time,
                                          unsigned sweeps)
{
    sweep work;
    const fourcolor_status status = open_sweep(run, network, time, &work);
    return close_sweep(&work, status == FOURCOLOR_OK ? tighten(&work, sweeps) : status);
}

static fourcolor_status solve_leaks(sweep *work, double settled)
{
    FC_TRY(approach(work, settled));
    return add_tails(work, work->rise);
}

fourcolor_status fourcolor__leaks_solve(fc_run *run, fc_network *network, const fc_leaks *leaks,
                                        double settled)
{
    sweep work;
    const fourcolor_status status = open_sweep(run, network, FC_BEFORE_ALL, &work);
    work.leaks = leaks;
    return close_sweep(&work, status == FOURCOLOR_OK ? solve_leaks(&work, settled) : status);
}

fourcolor_status fourcolor__leaks_tighten(fc_run *run, fc_network *network, const fc_leaks *leaks,
                                          uint32_t time, unsigned sweeps)
{
    sweep work;
    const fourcolor_status status = open_sweep(run, network, time, &work);
    work.leaks = leaks;
    return close_sweep(&work, status == FOURCOLOR_OK ? tighten(&work, sweeps) : status);
}
