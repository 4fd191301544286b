#include "flow/cavity/bethe.h"

/* The walk sums are tightened before each stage, as the network thins. */
enum { STAGES = 16, STAGE_SWEEPS = 3, JOB_NODES = 16 };

typedef struct share {
    fc_interval bethe, terms;
} share;

typedef struct stage {
    fc_lassos *lassos;
    fc_deal deal;
    double threshold;
    fc_meetings meetings;
    uint32_t first, end; /* among the shard's nodes */
    share *shares;       /* by job */
} stage;

static fc_interval around(double norm)
{
    return fc_outward(norm * (1 - FC_FIELD_ROUNDOFF), norm * (1 + FC_FIELD_ROUNDOFF));
}

static bool has_way_on(const fc_network *network, uint32_t slot, uint32_t time)
{
    bool remains = false;
    for (unsigned port = 0; port < 3; port++) {
        const uint32_t way = fc_slot(fc_node_of(slot), port);
        remains = remains || fc_edge_remains(way, fc_across(network, way), time);
    }
    return remains;
}

/* The term's distance from 1, by a walker that starts at this end of the edge. */
static double walked_from(const fc_lassos *lassos, uint32_t slot, uint32_t time, double link)
{
    const uint32_t across = fc_across(&lassos->field.network, slot);
    const double ends = fc_lasso(lassos, slot, time) +
                        fourcolor__launch(lassos, slot, time) * link * fc_hit(lassos, across);
    return lassos->couplings[fc_node_of(slot)].pull[fc_port_of(slot)] * ends + lassos->residual;
}

/* Whatever the other nodes do, this one has two colours free, and one of them fits the edge. */
static double least_term(const fc_field *field, uint32_t slot, double norm)
{
    double least = 0.49 / (FC_MOST_ACTIVITY_RATIO * norm);
    for (unsigned port = 0; port < 3; port++) {
        const float *message = field->inboxes[fc_node_of(slot)].message[port];
        least *= fminf(fminf(message[0], message[1]), fminf(message[2], message[3]));
    }
    return least;
}

static fc_interval term_at(const fc_lassos *lassos, fc_meeting *meeting, uint32_t slot, double norm)
{
    const fc_network *network = &lassos->field.network;
    const uint32_t across = fc_across(network, slot);
    double size = lassos->residual;
    if (has_way_on(network, slot, slot) && has_way_on(network, across, slot)) {
        fourcolor__link_from(lassos, meeting, across, slot);
        const fc_met met = fourcolor__link_to(lassos, meeting, slot);
        const double link = met.found + met.tail;
        size = fc_float_above(
            fc_min(walked_from(lassos, slot, slot, link), walked_from(lassos, across, slot, link)));
    }
    return size < 0.75 ? fc_outward(1 - size, 1 + size)
                       : (fc_interval){least_term(&lassos->field, slot, norm), fc_up(1 + size)};
}

static fourcolor_status share_job(void *context, size_t job, unsigned worker)
{
    const stage *work = context;
    const fc_field *field = &work->lassos->field;
    fc_product bethe = FC_EMPTY_PRODUCT;
    fc_product terms = FC_EMPTY_PRODUCT;
    const uint32_t first = work->first + (uint32_t)job * JOB_NODES;
    for (uint32_t i = first; i < first + JOB_NODES && i < work->end; i++) {
        const uint32_t node = fc_dealt_node(work->deal, i);
        fc_edge edge;
        fourcolor__product_times(&bethe, around(fourcolor__belief(field, node, edge.near)));
        for (uint32_t slot = fc_slot(node, 0); slot < fc_slot(node, 3); slot++) {
            if (fc_across(&field->network, slot) > slot) {
                fourcolor__edge_at(field, slot, &edge);
                fourcolor__product_times(&bethe, around(edge.norm));
                fourcolor__product_times(
                    &terms,
                    term_at(work->lassos, &work->meetings.of_worker[worker], slot, edge.norm));
            }
        }
        FC_TRY(fourcolor__poll(field->run));
    }
    work->shares[job] = (share){fourcolor__product_ln(&bethe), fourcolor__product_ln(&terms)};
    return FOURCOLOR_OK;
}

static fourcolor_status sum_stage(stage *work, share *total)
{
    fc_run *run = work->lassos->field.run;
    fc_network *network = &work->lassos->field.network;
    const uint32_t time = fc_slot(fc_dealt_node(work->deal, work->first), 0) - 1;
    FC_TRY(fourcolor__reach_tighten(run, network, time, STAGE_SWEEPS));
    FC_TRY(fourcolor__leaks_tighten(run, network, &work->lassos->leaks, time, STAGE_SWEEPS));
    const size_t jobs = (work->end - work->first + JOB_NODES - 1) / JOB_NODES;
    work->shares = fourcolor__allocate(&run->memory, jobs, sizeof *work->shares);
    fourcolor_status status =
        work->shares
            ? fourcolor__meetings_open(run, network, false, work->threshold, &work->meetings)
            : fc_memory_failure(&run->memory);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__run_jobs(run, work->meetings.workers, jobs, share_job, work);
    }
    for (size_t job = 0; status == FOURCOLOR_OK && job < jobs; job++) {
        total->bethe = fc_add(total->bethe, work->shares[job].bethe);
        total->terms = fc_add(total->terms, work->shares[job].terms);
    }
    fourcolor__meetings_close(run, &work->meetings);
    fourcolor__release(&run->memory, work->shares);
    return status;
}

fourcolor_status fourcolor__bound_bethe(fc_lassos *lassos, fc_deal deal, double threshold,
                                        fc_interval *ln, double *estimate)
{
    stage work = {.lassos = lassos, .deal = deal, .threshold = threshold};
    const uint32_t count = fc_dealt_count(deal, lassos->field.network.count);
    share total = {{0, 0}, {0, 0}};
    for (unsigned i = 1; i <= STAGES; i++) {
        work.first = work.end;
        work.end = (uint32_t)((uint64_t)count * i * i / ((uint64_t)STAGES * STAGES));
        if (work.end > work.first) {
            FC_TRY(sum_stage(&work, &total));
        }
    }
    *ln = fc_add(total.bethe, total.terms);
    *estimate = fc_middle(total.bethe);
    return FOURCOLOR_OK;
}
