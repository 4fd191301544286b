/* Correlation decay: truncated recursions with two-sided bounds. See docs/decay.md. */
#ifndef FC_DECAY_H
#define FC_DECAY_H

#include "model/method.h"

/* For all three models, with the paper's recursion for four colours at degree 3. */
extern const fc_method fourcolor__decay_method;

/*
 * The depth at which the paper's proof puts its estimate of Z within a factor 1 +- eps, capped at
 * vertices - 1, where it is exact. -1 if eps is not a positive number.
 */
int32_t fourcolor__paper_depth(size_t vertices, double eps);

#endif
