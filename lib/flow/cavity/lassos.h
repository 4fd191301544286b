/*
 * Bounds on where a walker ends (docs/flow-cavity.md): on another node that the function depends
 * on, by a link, or on one of its own sheds, by a lasso.
 */
#ifndef FC_FLOW_LASSOS_H
#define FC_FLOW_LASSOS_H

#include "flow/cavity/couplings.h"
#include "flow/walks/meet.h"
#include "flow/walks/reach.h"

typedef struct fc_lassos {
    fc_field field;
    fc_coupling *couplings; /* by node */
    double residual;
    /* By node. The network's own lifts are these times the largest steps. */
    float *lifts, *next_lifts;
    float (*links)[3]; /* by node and port: between the neighbours at the other two ports */
    fc_leaks leaks;
    double mean_link;
} fc_lassos;

/*
 * Builds the field, and guesses lifts and a reach from a shallow search. That serves forecasts.
 * `*converges` is false if even so the walk sums diverge.
 */
fourcolor_status fourcolor__lassos_build(fc_run *run, const fc_problem *problem, fc_lassos *lassos,
                                         bool *converges);

/* Accepts lassos whose build failed. */
void fourcolor__lassos_release(fc_lassos *lassos);

/*
 * Finds lifts that hold, with the reach, links and leaks that go with them, if `*converges`. The
 * build must have converged.
 */
fourcolor_status fourcolor__lassos_certify(fc_lassos *lassos, double threshold, bool *converges);

/* The link between two slots' nodes, in the network left at `time`, is at most found + tail. */
void fourcolor__link_from(const fc_lassos *lassos, fc_meeting *meeting, uint32_t slot,
                          uint32_t time);
fc_met fourcolor__link_to(const fc_lassos *lassos, fc_meeting *meeting, uint32_t slot);

/* A unit walker from this slot ends on a variable with launch * link * hit. Not rounded up. */
double fourcolor__launch(const fc_lassos *lassos, uint32_t slot, uint32_t time);

static inline double fc_hit(const fc_lassos *lassos, uint32_t slot)
{
    return lassos->couplings[fc_node_of(slot)].hit;
}

/* The lassos of a unit walker from this slot. Not rounded up. */
static inline double fc_lasso(const fc_lassos *lassos, uint32_t slot, uint32_t time)
{
    return fc_leaked(&lassos->field.network, &lassos->leaks, slot, time) /
           lassos->couplings[fc_node_of(slot)].root[fc_port_of(slot)];
}

#endif
