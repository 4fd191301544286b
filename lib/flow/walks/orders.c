#include "flow/walks/orders.h"

#include "flow/walks/lifts.h"
#include "flow/walks/reach.h"

/* After the lifts are lowered, these sweeps let the reach follow. */
enum { SETTLING_SWEEPS = 12 };

static fourcolor_status first_order(fc_run *run, fc_network *network, fc_deal deal,
                                    const fc_walk_effort *effort, fc_walk_bound *bound)
{
    bool converges;
    FC_TRY(fourcolor__lifts_certify(run, network, effort->lift_threshold, NULL, &converges));
    if (!converges) {
        return FOURCOLOR_OK;
    }
    const fourcolor_status status = fourcolor__sum_cycles(
        run, network, deal, effort->has_preview ? FC_OF_TERMS_WITH_PREVIEW : FC_OF_TERMS,
        effort->cycle_threshold, &bound->ln);
    bound->estimate = fc_middle(bound->ln);
    return status;
}

static fourcolor_status second_order(fc_run *run, fc_network *network, fc_deal deal,
                                     const fc_walk_effort *effort, float *closed,
                                     fc_walk_bound *bound)
{
    bool converges;
    FC_TRY(fourcolor__lifts_certify(run, network, effort->lift_threshold, closed, &converges));
    if (!converges) {
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__reach_tighten(run, network, FC_BEFORE_ALL, SETTLING_SWEEPS));
    fc_interval error;
    FC_TRY(fourcolor__bound_thetas(run, network, closed, deal, effort->thetas, &error));
    if (isinf(error.hi)) {
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__lifts_for_means(run, network));
    FC_TRY(fourcolor__reach_tighten(run, network, FC_BEFORE_ALL, SETTLING_SWEEPS));
    fc_interval cycles;
    FC_TRY(
        fourcolor__sum_cycles(run, network, deal, FC_OF_MEANS, effort->cycle_threshold, &cycles));
    *bound = (fc_walk_bound){fc_add(cycles, error), fc_middle(cycles)};
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__bound_by_walks(fc_run *run, fc_network *network, fc_deal deal,
                                           const fc_walk_effort *effort, fc_walk_bound *bound)
{
    *bound = (fc_walk_bound){{-INFINITY, INFINITY}, 0};
    fourcolor_status status;
    if (effort->thetas.levels == 0) {
        status = first_order(run, network, deal, effort, bound);
    } else {
        float *closed =
            fourcolor__allocate(&run->memory, (size_t)network->count + 1, sizeof(float));
        status = closed ? second_order(run, network, deal, effort, closed, bound)
                        : fc_memory_failure(&run->memory);
        fourcolor__release(&run->memory, closed);
    }
    if (deal.shard == 0) {
        bound->ln = fc_add(bound->ln, network->ln_base);
        bound->estimate += fc_middle(network->ln_base);
    }
    return status;
}
