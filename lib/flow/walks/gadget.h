/*
 * What a part of the graph with at most three outer edges does to a flow (docs/flow-gadgets.md):
 * it weighs one that passes between two ports, and one that branches over all three.
 */
#ifndef FC_FLOW_GADGET_H
#define FC_FLOW_GADGET_H

#include "support/interval.h"

typedef struct fc_gadget {
    fc_interval pass[3]; /* by the port that the flow avoids */
    fc_interval branch;
} fc_gadget;

#define FC_PLAIN_GADGET ((fc_gadget){{{1, 1}, {1, 1}, {1, 1}}, {1, 1}})

/* The weight of an edge that carries a flow. */
static inline fc_interval fc_edge_weight(unsigned colors)
{
    return fc_ratio(-1, colors - 1);
}

/* The range of any correlation between two different vertices. */
static inline fc_interval fc_any_correlation(unsigned colors)
{
    const double most = fc_up(1.0 / (colors - 1));
    return (fc_interval){-most, most};
}

static inline double fc_size(fc_interval x)
{
    return fc_max(-x.lo, x.hi);
}

/* The same gadget with `port` as its port 0 and `next` as its port 1. */
fc_gadget fourcolor__gadget_turned(const fc_gadget *gadget, unsigned port, unsigned next);

/* Port 0 of `gadget` leads through `link`, from its port 0 to its port 1. */
fc_gadget fourcolor__gadget_extended(unsigned colors, const fc_gadget *gadget,
                                     const fc_gadget *link);

/*
 * Closes a ring of one, two or three gadgets: port 1 of each is joined to port 2 of the next. Their
 * ports 0 become the ports of `ring`, in order. Returns the factor that this brings to Z.
 */
fc_interval fourcolor__gadget_ring(unsigned colors, const fc_gadget *parts, unsigned count,
                                   fc_gadget *ring);

/* Steps of a walk through a gadget, by the port that it avoids. Each includes one edge. */
typedef struct fc_steps {
    double mean[3];  /* the step of the flow itself */
    double bound[3]; /* the two ends of the step's range, added in size, before any lift */
    double tilt[3];  /* those two ends, added with their signs */
    double mean_error;
} fc_steps;

fc_steps fourcolor__gadget_steps(unsigned colors, const fc_gadget *gadget, bool is_plain);

#endif
