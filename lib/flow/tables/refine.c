#include "flow/tables/refine.h"

#include "flow/tables/batch.h"

static const double FIRST_TAU = 3e-4;
/* Widths usually fall like this power of tau. */
static const double TAU_POWER = 0.4;
/* With a sketch they are slower, in tau and in work. */
static const double SKETCH_TAU_POWER = 0.21;
static const double SKETCH_WIDTH_POWER = 0.26;
/* Each level costs about this many times the one before, so that only the last one counts. */
static const double LEVEL_GROWTH = 14;
static const double STEEPEST_FALL = 1.0 / 80;
static const double LEAST_TAU = 0x1p-60;
/* Seconds for a step of the recursion, without sinks and with, and for starting a query. */
static const double STEP_WORK = 8e-8;
static const double SINK_STEP_WORK = 2e-7;
static const double QUERY_WORK = 1e-7;
/* Below this, waking the other threads costs more than it saves. */
static const double LEAST_SHARED_WORK = 2e-4;
enum { BATCHES = 8, LEAST_BATCH = 8, FEW_BATCHES = 3, LEAST_SMALL_BATCH = 5 };

double fourcolor__queries_width(const fc_query *queries, size_t count)
{
    double width = 0;
    for (size_t i = 0; i < count; i++) {
        width += queries[i].weight * fc_width(queries[i].value);
    }
    return width;
}

static double stuck_width(const fc_refinement *refinement)
{
    double stuck = 0;
    for (size_t i = 0; i < refinement->count; i++) {
        stuck += refinement->queries[i].weight * refinement->queries[i].stuck;
    }
    return stuck;
}

static double batch_width(const fc_query_batch *part)
{
    double width = 0;
    for (size_t i = 0; i < part->count; i++) {
        width += fourcolor__queries_width(part->first + i * part->stride, 1);
    }
    return width;
}

/* A marginal's queries are unlike, but every third of them makes a fair sample of the labels. */
static size_t batch_count(const fc_refinement *refinement)
{
    return refinement->count >= BATCHES * LEAST_BATCH             ? BATCHES
           : refinement->count >= FEW_BATCHES * LEAST_SMALL_BATCH ? FEW_BATCHES
                                                                  : 1;
}

static double tau_for(const fc_refinement *refinement, double tau, double narrowing)
{
    return fc_max(tau * pow(narrowing, 1 / refinement->tau_power), LEAST_TAU);
}

/* Aims at `aim`, correcting tau after each batch, and ends early at `enough`. */
static fourcolor_status run_level(fc_refinement *refinement, double width, double aim,
                                  double enough)
{
    const fc_recursion *recursion = refinement->recursion;
    const size_t batches = batch_count(refinement);
    const unsigned workers = refinement->level_work > LEAST_SHARED_WORK ? recursion->workers : 1;
    const double step_work = recursion->tables->has_sinks ? SINK_STEP_WORK : STEP_WORK;
    const double first_tau = refinement->tau;
    double done = 0; /* the width of the batches that have run */
    double untouched = width;
    double at_first = 0; /* what they would have reached with first_tau */
    double work = 0;
    size_t ran = 0;
    for (; ran < batches && (ran == 0 || done + untouched > enough); ran++) {
        if (ran > 0 && at_first > 0) {
            const double expected = untouched * at_first / (width - untouched);
            const fc_interval correction = {pow(0.4, refinement->tau_power),
                                            pow(2.5, refinement->tau_power)};
            refinement->tau =
                tau_for(refinement, first_tau, fc_clamp((aim - done) / expected, correction));
        }
        /* Queries go to the batches in turn, so that each is a fair sample. */
        const size_t count = (refinement->count - ran + batches - 1) / batches;
        const fc_query_batch part = {refinement->queries + ran, count, batches, refinement->tau};
        size_t steps;
        untouched -= batch_width(&part);
        FC_TRY(fourcolor__run_queries(recursion, workers, &part, &steps));
        const double reached = batch_width(&part);
        done += reached;
        at_first += reached * pow(first_tau / part.tau, refinement->tau_power);
        work += step_work * (double)steps + QUERY_WORK * (double)count;
    }
    refinement->work += work;
    refinement->level_work = work * (double)batches / (double)ran;
    return fourcolor__poll(recursion->run);
}

/* The share of the width that tau governs which the next level should leave. */
static double next_narrowing(const fc_refinement *refinement, double needed)
{
    const double stride = pow(LEVEL_GROWTH, -refinement->work_power);
    if (needed >= 0.8 * stride) {
        return fc_min(needed, sqrt(sqrt(stride)));
    }
    return needed >= stride * stride ? fc_min(needed / stride, sqrt(stride)) : stride;
}

/* Levels that are short or close together say little, and count for little. */
static void learn_powers(fc_refinement *refinement, const fc_refinement *before, double narrowing)
{
    const double growth = log(refinement->level_work / before->level_work);
    if (growth < 0.5 || !(narrowing > 0) || refinement->tau >= before->tau) {
        return;
    }
    const double trust = fc_min(growth / 3, 0.8) * (before->level_work > 1e-4 ? 1 : 0.5);
    const double tau_power = log(narrowing) / log(refinement->tau / before->tau);
    refinement->tau_power +=
        trust * (fc_clamp(tau_power, (fc_interval){0.12, 0.6}) - before->tau_power);
    refinement->work_power +=
        trust * (fc_clamp(-log(narrowing) / growth, (fc_interval){0.15, 0.9}) - before->work_power);
}

fourcolor_status fourcolor__refine(fc_refinement *refinement, double width, double most_work)
{
    const double aim = (batch_count(refinement) > 1 ? 0.985 : 0.92) * width;
    double now = fourcolor__queries_width(refinement->queries, refinement->count);
    if (refinement->tau == 0 && now > width) {
        const bool is_sketch = !refinement->recursion->tables->pairs;
        refinement->tau_power = is_sketch ? SKETCH_TAU_POWER : TAU_POWER;
        refinement->work_power = is_sketch ? SKETCH_WIDTH_POWER : FC_WIDTH_POWER;
        refinement->tau = FIRST_TAU * now / (double)refinement->count;
        FC_TRY(run_level(refinement, now, 0, 0));
        now = fourcolor__queries_width(refinement->queries, refinement->count);
    }
    while (now > width && !refinement->is_spent) {
        const fc_refinement before = *refinement;
        const double stuck = stuck_width(refinement);
        const double work_left = most_work - refinement->work;
        refinement->is_spent = stuck >= 0.6 * now || refinement->tau <= LEAST_TAU;
        if (refinement->is_spent || work_left < 1.5 * refinement->level_work) {
            break;
        }
        const double open = now - stuck;
        const double affordable = pow(refinement->level_work / work_left, refinement->work_power);
        const double needed = (fc_max(aim, 1.3 * stuck) - stuck) / open;
        const double wanted = next_narrowing(refinement, fc_max(needed, affordable));
        /* Whatever the powers seem to be, work can grow about as fast as tau falls. */
        const double safe = fc_max(pow(refinement->level_work / work_left, 1.2), STEEPEST_FALL);
        const double narrowing = fc_max(wanted, pow(safe, refinement->tau_power));
        refinement->tau = tau_for(refinement, refinement->tau, narrowing);
        FC_TRY(run_level(refinement, now, stuck + narrowing * open, width));
        now = fourcolor__queries_width(refinement->queries, refinement->count);
        learn_powers(refinement, &before, (now - stuck_width(refinement)) / open);
    }
    return FOURCOLOR_OK;
}
