/* ln Z as the Bethe estimate plus one bounded term for each edge (docs/flow-cavity.md). */
#ifndef FC_FLOW_BETHE_H
#define FC_FLOW_BETHE_H

#include "flow/cavity/lassos.h"
#include "flow/walks/cycles.h"

/* Encloses the shard's share of ln Z. The lassos must be certified, and are used up. */
fourcolor_status fourcolor__bound_bethe(fc_lassos *lassos, fc_deal deal, double threshold,
                                        fc_interval *ln, double *estimate);

#endif
