#include "flow/walks/rungs.h"

#include "flow/walks/lifts.h"

static const double FIRST_THRESHOLD = 0.03;
static const double LAST_THRESHOLD = 1e-14;
/* Lifts from a higher threshold than the first make the walks of a cubic graph diverge. */
static const fc_interval LIFT_THRESHOLDS = {0.001, 0.005};
/* The reach lags behind the network as it thins, which a sample cannot see. */
static const double TAIL_MARGIN = 1.45;
/*
 * In the first order the tails are most of the width, and a pass that just misses is done again.
 * In a smaller network the sample is smaller, and the cycles that it misses count for more.
 */
static const fc_interval FIRST_ORDER_TAIL_MARGINS = {1.55, 1.95};
static const double MARGIN_NODES = 2e4;
/* A sum gets a preview if it is long, both in all and for each node. */
static const double LEAST_PREVIEWED_WORK = 4;
static const double LEAST_PREVIEWED_NODE_WORK = 5e-6;
/* The few nodes near short cycles, which a sample misses, add to the typical node's error. */
static const double THETA_MARGIN = 2.6;
static const double LUCKY_THETA_MARGIN = 1.5;
/* The part of a second-order width that is left to the tails of the cycles. */
static const double CYCLE_SHARE = 0.06;
/* Beyond this work even a sample of the thetas is slow, so their width is that of a random graph.
 */
static const double MOST_SAMPLED_WORK = 2000;

static const struct {
    double lift_threshold;
    int levels; /* beyond the length at which walks can have covered the network */
    bool is_tilted;
} THETA_RUNGS[] = {{0.004, -4, false}, {0.004, -2, false}, {0.003, 0, false},  {0.003, 1, false},
                   {0.003, 2, false},  {0.003, 3, false},  {0.002, 4, false},  {0.002, 5, false},
                   {0.002, 7, false},  {0.001, 9, true},   {0.0004, 16, true}, {0.0001, 40, true}};

enum { THETA_RUNG_COUNT = sizeof THETA_RUNGS / sizeof *THETA_RUNGS };

static fourcolor_status guess(fc_forecaster *forecaster, bool with_reach, bool *converges)
{
    *converges = true;
    if (!forecaster->has_lifts) {
        FC_TRY(
            fourcolor__lifts_guess(forecaster->run, forecaster->network, FC_TYPICAL_CORRELATION));
        forecaster->has_lifts = true;
    }
    if (with_reach && !forecaster->has_reach) {
        FC_TRY(fourcolor__lifts_estimate(forecaster->run, forecaster->network, converges));
        forecaster->has_reach = *converges;
    }
    return FOURCOLOR_OK;
}

/* Every shard certifies all the lifts. */
static double lifts_work(const fc_forecaster *forecaster, double threshold)
{
    return forecaster->shards * fourcolor__lifts_work(forecaster->network, threshold);
}

/* The tail falls a little faster than the threshold, so rungs close in on the width wanted. */
static double next_threshold(const fc_ladder *ladder, double width)
{
    if (ladder->count == 0) {
        return FIRST_THRESHOLD;
    }
    const fc_rung *last = &ladder->rungs[ladder->count - 1];
    const double ratio = width < last->width ? pow(width / last->width, 0.6) : 0.7;
    return last->effort.cycle_threshold * fc_clamp(ratio, (fc_interval){0.5, 0.93});
}

static fourcolor_status add_first_order_rung(fc_forecaster *forecaster, fc_ladder *ladder,
                                             double width)
{
    const fc_network *network = forecaster->network;
    const double threshold = next_threshold(ladder, width);
    const double lift_threshold = fc_clamp(100 * threshold, LIFT_THRESHOLDS);
    fc_cycles_forecast cycles;
    FC_TRY(fourcolor__forecast_cycles(forecaster->run, network, false, threshold, &cycles));
    const bool has_preview = cycles.work > LEAST_PREVIEWED_WORK * forecaster->shards &&
                             cycles.work > LEAST_PREVIEWED_NODE_WORK * network->mainland;
    const double floor = cycles.found + fc_width(network->ln_base);
    const double margin =
        fc_clamp(FIRST_ORDER_TAIL_MARGINS.lo + MARGIN_NODES / (network->count + 1),
                 FIRST_ORDER_TAIL_MARGINS);
    ladder->rungs[ladder->count++] = (fc_rung){{lift_threshold, threshold, {0, false}, has_preview},
                                               lifts_work(forecaster, lift_threshold) + cycles.work,
                                               1.1 * floor + margin * cycles.tail,
                                               0.7 * floor + cycles.tail,
                                               0.7 * floor};
    ladder->is_complete = ladder->count == FC_MOST_RUNGS || threshold < LAST_THRESHOLD ||
                          (cycles.tail < 0.02 * floor && ladder->count > 2);
    return FOURCOLOR_OK;
}

static fc_walk_effort second_order_effort(const fc_forecaster *forecaster)
{
    const fc_ladder *ladder = &forecaster->orders[1];
    const int covering = ilogb(4.3 * fmax(forecaster->network->count, 16));
    return (fc_walk_effort){
        THETA_RUNGS[ladder->count].lift_threshold,
        ladder->count > 0 ? ladder->rungs[ladder->count - 1].effort.cycle_threshold : 1e-3,
        {(unsigned)(covering + THETA_RUNGS[ladder->count].levels),
         THETA_RUNGS[ladder->count].is_tilted},
        false};
}

double fourcolor__next_rung_work(const fc_forecaster *forecaster, unsigned order)
{
    const fc_ladder *ladder = &forecaster->orders[order];
    if (order == 0) {
        return ladder->count > 0 ? ladder->rungs[ladder->count - 1].work
                                 : lifts_work(forecaster, LIFT_THRESHOLDS.hi);
    }
    const fc_walk_effort effort = second_order_effort(forecaster);
    return lifts_work(forecaster, effort.lift_threshold) +
           fourcolor__theta_work(forecaster->network, effort.thetas);
}

/* Two cycles that meet cost about the product of their weights. */
static double unsampled_theta_width(const fc_forecaster *forecaster, const fc_walk_effort *effort)
{
    const fc_ladder *first = &forecaster->orders[0];
    const double cycles = first->count > 0 ? first->rungs[first->count - 1].floor : 0;
    const double random = effort->lift_threshold > 0.002 ? 1000
                          : effort->thetas.is_tilted     ? 20
                                                         : 50;
    return (random + cycles * cycles) / forecaster->network->count;
}

static fourcolor_status add_second_order_rung(fc_forecaster *forecaster, fc_ladder *ladder,
                                              double work)
{
    const fc_network *network = forecaster->network;
    fc_walk_effort effort = second_order_effort(forecaster);
    double typical = unsampled_theta_width(forecaster, &effort);
    if (work <= MOST_SAMPLED_WORK) {
        FC_TRY(fourcolor__forecast_thetas(forecaster->run, network, effort.thetas, &typical));
    }
    const double width = THETA_MARGIN * typical + fc_width(network->ln_base);
    fc_cycles_forecast cycles;
    for (;;) {
        FC_TRY(fourcolor__forecast_cycles(forecaster->run, network, true, effort.cycle_threshold,
                                          &cycles));
        if (TAIL_MARGIN * cycles.tail <= CYCLE_SHARE * width || cycles.work > work ||
            effort.cycle_threshold < LAST_THRESHOLD) {
            break;
        }
        effort.cycle_threshold /= 3;
    }
    /* Once the tails are short, the tilt can still halve the width. */
    const bool is_settled = THETA_RUNGS[ladder->count].levels >= 7;
    ladder->rungs[ladder->count++] =
        (fc_rung){effort, work + cycles.work, width + TAIL_MARGIN * cycles.tail,
                  LUCKY_THETA_MARGIN * typical + cycles.tail, is_settled ? typical / 3 : 0};
    ladder->is_complete = ladder->count == THETA_RUNG_COUNT;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__add_rung(fc_forecaster *forecaster, unsigned order, double width)
{
    const fc_network *network = forecaster->network;
    fc_ladder *ladder = &forecaster->orders[order];
    if (order == 1 && (network->has_sinks || network->mainland == 0)) {
        ladder->is_complete = true;
        return FOURCOLOR_OK;
    }
    const double work = fourcolor__next_rung_work(forecaster, order);
    bool converges;
    FC_TRY(
        guess(forecaster, order == 0 ? network->has_sinks : work <= MOST_SAMPLED_WORK, &converges));
    if (!converges) {
        ladder->is_complete = true;
        return FOURCOLOR_OK;
    }
    return order == 0 ? add_first_order_rung(forecaster, ladder, width)
                      : add_second_order_rung(forecaster, ladder, work);
}
