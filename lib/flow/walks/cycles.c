#include "flow/walks/cycles.h"

#include "flow/walks/meet.h"
#include "flow/walks/reach.h"
#include "support/jobs.h"

/* The reach is tightened before each stage, as the network thins. */
enum { STAGES = 40, STAGE_SWEEPS = 3, JOB_NODES = 16, LEAST_SAMPLES = 16, MOST_SAMPLES = 512 };

/* A preview must cost little beside a long sum, and so tightens the reach less often. */
static const double PREVIEW_THRESHOLD = 0.006;
enum { PREVIEW_STRIDE = 5 };

/* The last node of a walk takes the discount whether or not its third edge is gone. */
static fc_ends ends_at(const fc_meeting *meeting, uint32_t slot, uint32_t time, bool is_last)
{
    const fc_network *network = meeting->network;
    fc_ends ends = {fc_node_of(slot), {0}};
    const fc_node *node = &network->nodes[ends.node];
    for (unsigned port = 0; port < 3; port++) {
        if (port == fc_port_of(slot) ||
            !fc_edge_remains(fc_slot(ends.node, port), node->across[port], time)) {
            continue;
        }
        const unsigned avoided = 3 - port - fc_port_of(slot);
        ends.weight[port] = meeting->of_means ? network->steps[node->kind].mean[avoided]
                            : is_last ? fc_step_bound(network, ends.node, avoided, FC_BEFORE_ALL) *
                                            network->discount
                                      : fc_step_bound(network, ends.node, avoided, time);
    }
    return ends;
}

static double to_sinks_from(const fc_network *network, uint32_t slot, uint32_t time)
{
    const uint32_t node = fc_node_of(slot);
    const unsigned one = fc_next_port(fc_port_of(slot));
    const unsigned other = fc_previous_port(fc_port_of(slot));
    return fc_step_bound(network, node, other, time) * fc_to_sinks(network, node, one, time) +
           fc_step_bound(network, node, one, time) * fc_to_sinks(network, node, other, time);
}

static bool has_term(const fc_network *network, uint32_t slot)
{
    return fc_across(network, slot) > slot;
}

/* The walks that close a cycle with the edge at `slot`. They include that edge's weight. */
static fc_met cycles_through(fc_meeting *meeting, uint32_t slot)
{
    const uint32_t across = fc_across(meeting->network, slot);
    const fc_ends near = ends_at(meeting, slot, slot, false);
    bool is_bridge = true;
    for (unsigned port = fc_port_of(slot) + 1; port < 3; port++) {
        is_bridge = is_bridge && !has_term(meeting->network, fc_slot(near.node, port));
    }
    if (is_bridge) {
        return (fc_met){0};
    }
    const fc_ends far = ends_at(meeting, across, slot, true);
    fourcolor__spread(meeting, &far, slot);
    return fourcolor__gather(meeting, &near);
}

static double through_sinks(const fc_network *network, uint32_t slot)
{
    if (!network->has_sinks) {
        return 0;
    }
    const uint32_t across = fc_across(network, slot);
    return to_sinks_from(network, slot, slot) * to_sinks_from(network, across, slot) *
           (1 + 16 * FC_ROUNDOFF);
}

static fc_interval factor_of(fc_meeting *meeting, uint32_t slot)
{
    const fc_network *network = meeting->network;
    const fc_met met = cycles_through(meeting, slot);
    const fc_interval walks = fc_mul(fc_outward(met.found - met.tail, met.found + met.tail),
                                     fc_point(1.0 - network->colors));
    if (meeting->of_means) {
        return fc_sub(fc_point(1), fc_intersect(walks, FC_ANY_MEAN_SUM));
    }
    const double size = fc_up(fc_size(walks) + through_sinks(network, slot));
    return fc_sub(fc_point(1),
                  fc_intersect((fc_interval){-size, size}, fc_any_correlation(network->colors)));
}

typedef struct stage {
    fc_run *run;
    fc_network *network;
    fc_deal deal;
    bool of_means;
    double threshold;
    fc_meetings meetings;
    uint32_t first, end; /* among the shard's nodes */
    fc_interval *sums;   /* by job */
} stage;

static fourcolor_status sum_job(void *context, size_t job, unsigned worker)
{
    const stage *work = context;
    fc_product product = FC_EMPTY_PRODUCT;
    const uint32_t first = work->first + (uint32_t)job * JOB_NODES;
    for (uint32_t i = first; i < first + JOB_NODES && i < work->end; i++) {
        for (unsigned port = 0; port < 3; port++) {
            const uint32_t slot = fc_slot(fc_dealt_node(work->deal, i), port);
            if (has_term(work->network, slot)) {
                fourcolor__product_times(&product,
                                         factor_of(&work->meetings.of_worker[worker], slot));
                FC_TRY(fourcolor__poll(work->run));
            }
        }
    }
    work->sums[job] = fourcolor__product_ln(&product);
    return FOURCOLOR_OK;
}

/* A stop leaves `ln` as it was. */
static fourcolor_status sum_stage(stage *work, fc_interval *ln)
{
    fc_run *run = work->run;
    const size_t jobs = (work->end - work->first + JOB_NODES - 1) / JOB_NODES;
    work->sums = fourcolor__allocate(&run->memory, jobs, sizeof *work->sums);
    fourcolor_status status = work->sums
                                  ? fourcolor__meetings_open(run, work->network, work->of_means,
                                                             work->threshold, &work->meetings)
                                  : fc_memory_failure(&run->memory);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__run_jobs(run, work->meetings.workers, jobs, sum_job, work);
    }
    for (size_t job = 0; status == FOURCOLOR_OK && job < jobs; job++) {
        *ln = job == 0 ? work->sums[0] : fc_add(*ln, work->sums[job]);
    }
    fourcolor__meetings_close(run, &work->meetings);
    fourcolor__release(&run->memory, work->sums);
    return status;
}

/* Stages and samples crowd towards the start, where the network is thickest. */
static uint32_t crowded(uint32_t count, double share)
{
    return (uint32_t)(count * share * share);
}

static fourcolor_status sum_stages(stage work, unsigned stride, fc_interval *by_stage)
{
    for (unsigned i = 0; i < STAGES; i++) {
        work.first = work.end;
        work.end = crowded(fc_dealt_count(work.deal, work.network->mainland), (i + 1.0) / STAGES);
        if (work.end == work.first) {
            by_stage[i] = fc_point(0);
            continue;
        }
        const uint32_t time = fc_slot(fc_dealt_node(work.deal, work.first), 0) - 1;
        if (i % stride == 0) {
            FC_TRY(fourcolor__reach_tighten(work.run, work.network, time, STAGE_SWEEPS));
        }
        FC_TRY(sum_stage(&work, &by_stage[i]));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status sum_after_preview(stage work, fc_interval *by_stage)
{
    stage preview = work;
    preview.threshold = PREVIEW_THRESHOLD;
    FC_TRY(sum_stages(preview, PREVIEW_STRIDE, by_stage));
    bool converges;
    FC_TRY(fourcolor__reach_solve(work.run, work.network, &converges));
    return converges ? sum_stages(work, 1, by_stage) : FOURCOLOR_OK;
}

fourcolor_status fourcolor__sum_cycles(fc_run *run, fc_network *network, fc_deal deal,
                                       fc_cycle_sum kind, double threshold, fc_interval *ln)
{
    const stage work = {.run = run,
                        .network = network,
                        .deal = deal,
                        .of_means = kind == FC_OF_MEANS,
                        .threshold = threshold};
    fc_interval by_stage[STAGES];
    for (unsigned i = 0; i < STAGES; i++) {
        by_stage[i] = (fc_interval){-INFINITY, INFINITY};
    }
    const fourcolor_status status = kind == FC_OF_TERMS_WITH_PREVIEW
                                        ? sum_after_preview(work, by_stage)
                                        : sum_stages(work, 1, by_stage);
    *ln = fc_point(0);
    for (unsigned i = 0; i < STAGES; i++) {
        *ln = fc_add(*ln, by_stage[i]);
    }
    return status;
}

static fourcolor_status sample_terms(fc_run *run, fc_meeting *meeting, fc_cycles_forecast *forecast)
{
    const fc_network *network = meeting->network;
    const uint32_t samples = (uint32_t)fc_clamp(floor(network->mainland / 64.0),
                                                (fc_interval){LEAST_SAMPLES, MOST_SAMPLES});
    double heaviest = 0;
    for (uint32_t i = 0; i < samples && network->mainland > 0; i++) {
        const double share = (i + 0.5) / samples;
        const double nodes = 2 * share * network->mainland / samples;
        const double widths = 2 * nodes * (network->colors - 1);
        for (unsigned port = 0; port < 3; port++) {
            const uint32_t slot = fc_slot(1 + crowded(network->mainland, share), port);
            if (has_term(network, slot)) {
                const fc_met met = cycles_through(meeting, slot);
                forecast->found += widths * fabs(met.found);
                heaviest = fc_max(heaviest, widths * fabs(met.found));
                /* The sums to the sinks are still those of the whole network: about twice too much.
                 */
                forecast->found += nodes * through_sinks(network, slot);
                forecast->tail += widths * met.likely_tail;
                forecast->work += fourcolor__meeting_work(network, nodes * (met.steps + 30));
                FC_TRY(fourcolor__poll(run));
            }
        }
    }
    /* In a large network, a short cycle that is met by chance would stand for thousands. */
    forecast->found -= samples == MOST_SAMPLES ? heaviest : 0;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__forecast_cycles(fc_run *run, const fc_network *network, bool of_means,
                                            double threshold, fc_cycles_forecast *forecast)
{
    *forecast = (fc_cycles_forecast){0};
    fc_meetings meetings;
    fourcolor_status status =
        fourcolor__meetings_open(run, network, of_means, threshold, &meetings);
    if (status == FOURCOLOR_OK) {
        status = sample_terms(run, meetings.of_worker, forecast);
    }
    fourcolor__meetings_close(run, &meetings);
    return status;
}
