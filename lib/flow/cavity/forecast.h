/* What a pass at some threshold would cost and leave, from a sample of the links. */
#ifndef FC_FLOW_CAVITY_FORECAST_H
#define FC_FLOW_CAVITY_FORECAST_H

#include "flow/cavity/lassos.h"

/* A quantity that goes as a power of the threshold. */
typedef struct fc_power_law {
    double at_sample, exponent;
} fc_power_law;

/* For all shards together. Widths are of ln Z, or of a typical probability. */
typedef struct fc_cavity_forecast {
    double floor; /* the width that no threshold removes */
    fc_power_law tail, work;
} fc_cavity_forecast;

/* Before anything is built: the forecast for a random graph of this size. */
fc_cavity_forecast fourcolor__guess_cavity(const fc_task *task);

/* The lassos must be as they were built. */
fourcolor_status fourcolor__forecast_cavity(const fc_lassos *lassos, const fc_task *task,
                                            fc_cavity_forecast *forecast);

double fourcolor__value_at(fc_power_law law, double threshold);
double fourcolor__threshold_for(fc_power_law law, double value);

#endif
