/* Counts the steps of one worker, polls the run, and ends a query that passes its allowance. */
#ifndef FC_DECAY_METER_H
#define FC_DECAY_METER_H

#include "support/run.h"

typedef struct fc_meter {
    fc_run *run;
    uint64_t steps, next_check;
    double step_work, allowance;
} fc_meter;

enum { FC_STEPS_PER_CHECK = 4096 };

static inline void fc_meter_reset(fc_meter *meter, double allowance)
{
    meter->steps = 0;
    meter->next_check = FC_STEPS_PER_CHECK;
    meter->allowance = allowance;
}

static inline double fc_meter_work(const fc_meter *meter)
{
    return (double)meter->steps * meter->step_work;
}

static inline fourcolor_status fc_meter_add(fc_meter *meter, uint64_t steps)
{
    meter->steps += steps;
    if (meter->steps < meter->next_check) {
        return FOURCOLOR_OK;
    }
    meter->next_check = meter->steps + FC_STEPS_PER_CHECK;
    return fc_meter_work(meter) > meter->allowance ? FOURCOLOR_OUT_OF_REACH
                                                   : fourcolor__poll(meter->run);
}

#endif
