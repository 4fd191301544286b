/*
 * A 4-colouring problem as a network whose nodes are its vertices, each in the field of its
 * messages (docs/flow-cavity.md). Any positive messages describe the problem exactly.
 */
#ifndef FC_FLOW_FIELD_H
#define FC_FLOW_FIELD_H

#include "flow/walks/network.h"
#include "support/jobs.h"

enum { FC_COLORS = 4, FC_MOST_ACTIVITY_RATIO = 16 };

typedef struct fc_inbox {
    float message[3][FC_COLORS]; /* by port; all 1 where it has no edge */
    float listed[FC_COLORS];     /* 1 or 0 */
} fc_inbox;

typedef struct fc_field {
    fc_run *run;
    const fc_problem *problem;
    fc_network network;
    uint32_t *node_of; /* by vertex */
    fc_inbox *inboxes; /* by node */
} fc_field;

/* Numbers the vertices breadth-first, and passes messages until they settle. */
fourcolor_status fourcolor__field_build(fc_run *run, const fc_problem *problem, fc_field *field);

/* Accepts a field whose build failed. */
void fourcolor__field_release(fc_field *field);

/* Equal fields split Z into equal shares. */
fourcolor_status fourcolor__field_fingerprint(const fc_field *field, uint64_t *fingerprint);

/* Beliefs, factors and both kinds of norm are computed to within this relative error. */
#define FC_FIELD_ROUNDOFF (128 * FC_ROUNDOFF)

/* Returns the node's norm. */
double fourcolor__belief(const fc_field *field, uint32_t node, double belief[FC_COLORS]);

/* An edge, seen from one of its slots. */
typedef struct fc_edge {
    double near[FC_COLORS], far[FC_COLORS]; /* the beliefs at its ends */
    double factor[FC_COLORS][FC_COLORS];    /* by near and far colour; 1 off the lists */
    double norm;
} fc_edge;

void fourcolor__edge_at(const fc_field *field, uint32_t slot, fc_edge *edge);

static inline bool fc_is_joined(const fc_field *field, uint32_t slot)
{
    return fc_across(&field->network, slot) != FC_TO_NOTHING;
}

/* Visits one node, and returns a number for the caller's tally. */
typedef double fc_node_visit(void *context, uint32_t node, unsigned worker);

typedef struct fc_tally {
    double sum, most; /* the sum is not rounded either way */
} fc_tally;

/* Visits all nodes on these workers, with a poll after each `batch` of them. */
fourcolor_status fourcolor__visit_nodes(const fc_field *field, unsigned workers, uint32_t batch,
                                        fc_node_visit *visit, void *context, fc_tally *tally);

#endif
