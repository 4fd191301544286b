#include "flow/cavity/forecast.h"

enum { SAMPLES = 24 };

static const double SAMPLE_THRESHOLD = 5e-4;
static const double COARSER = 6;

/* Widths for each unit of the mean link, fitted on random cubic graphs, whose reach is this. */
static const double FITTED_REACH = 4.6;
static const double COUNT_FLOOR = 1.0, COUNT_TAIL = 0.52; /* for each node */
static const double MARGINAL_FLOOR = 2.2, MARGINAL_TAIL = 4.2;

static const double RESIDUAL_LINKS = 10; /* the residual is as bad as a link this many times it */

static const double SEARCHES = 2.4; /* for each node, each as long as one sampled */
static const double SWEEP_STEPS = 150;

typedef struct sample {
    double tail, steps, reach;
} sample;

/* Of a random cubic graph with some pins. */
static const sample TYPICAL_FINE = {6.5e-4, 700, FITTED_REACH};
static const sample TYPICAL_COARSE = {5.6e-3, 190, FITTED_REACH};
static const double TYPICAL_LINKS = 2; /* summed over the nodes */

static fourcolor_status take_sample(const fc_lassos *lassos, double threshold, sample *mean)
{
    const fc_network *network = &lassos->field.network;
    fc_meetings meetings;
    const fourcolor_status status =
        fourcolor__meetings_open(lassos->field.run, network, false, threshold, &meetings);
    *mean = (sample){FC_ROUNDOFF, 1, 0};
    for (uint32_t i = 0; status == FOURCOLOR_OK && i < SAMPLES; i++) {
        const fc_node *node = &network->nodes[1 + (uint32_t)((i + 0.5) / SAMPLES * network->count)];
        if (node->across[1] != FC_TO_NOTHING) {
            fourcolor__link_from(lassos, meetings.of_worker, node->across[i % 2], FC_BEFORE_ALL);
            const fc_met met =
                fourcolor__link_to(lassos, meetings.of_worker, node->across[1 - i % 2]);
            mean->tail += met.tail / SAMPLES;
            mean->steps += met.steps / SAMPLES;
        }
        mean->reach += node->reach[0] / SAMPLES;
    }
    fourcolor__meetings_close(lassos->field.run, &meetings);
    return status;
}

static fc_cavity_forecast forecast_from(const fc_task *task, double link, sample fine,
                                        sample coarse)
{
    const fc_network size = {.count = task->problem->vertex_count};
    const bool is_count = task->target_count == 0;
    const double scale = (is_count ? size.count : 1.0) * (1 + fine.reach) / (1 + FITTED_REACH);
    const double steps = size.count * (SEARCHES * fine.steps + SWEEP_STEPS);
    return (fc_cavity_forecast){
        scale * (is_count ? COUNT_FLOOR : MARGINAL_FLOOR) * link,
        {scale * (is_count ? COUNT_TAIL : MARGINAL_TAIL) * fine.tail,
         fc_clamp(log(coarse.tail / fine.tail) / log(COARSER), (fc_interval){1, 2})},
        {task->shards * fourcolor__meeting_work(&size, steps),
         fc_clamp(log(coarse.steps / fine.steps) / log(COARSER), (fc_interval){-1, -0.3})}};
}

fc_cavity_forecast fourcolor__guess_cavity(const fc_task *task)
{
    return forecast_from(task, TYPICAL_LINKS / task->problem->vertex_count, TYPICAL_FINE,
                         TYPICAL_COARSE);
}

fourcolor_status fourcolor__forecast_cavity(const fc_lassos *lassos, const fc_task *task,
                                            fc_cavity_forecast *forecast)
{
    sample fine;
    sample coarse;
    FC_TRY(take_sample(lassos, SAMPLE_THRESHOLD, &fine));
    FC_TRY(take_sample(lassos, COARSER * SAMPLE_THRESHOLD, &coarse));
    *forecast =
        forecast_from(task, lassos->mean_link + RESIDUAL_LINKS * lassos->residual, fine, coarse);
    return FOURCOLOR_OK;
}

double fourcolor__value_at(fc_power_law law, double threshold)
{
    return law.at_sample * pow(threshold / SAMPLE_THRESHOLD, law.exponent);
}

double fourcolor__threshold_for(fc_power_law law, double value)
{
    return SAMPLE_THRESHOLD * pow(value / law.at_sample, 1 / law.exponent);
}
