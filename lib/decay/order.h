/* The order in which a count deletes the vertices. */
#ifndef FC_DECAY_ORDER_H
#define FC_DECAY_ORDER_H

#include "model/problem.h"
#include "support/run.h"

/*
 * Relabels `problem` so that deleting 0, 1, 2, ... thins it out early: walks then branch less, and
 * most terms are cheap and narrow. The copy has no origins, its neighbours are not sorted, and it
 * is one block to release.
 */
fourcolor_status fourcolor__thinning_order(fc_run *run, const fc_problem *problem,
                                           fc_problem **relabelled);

#endif
