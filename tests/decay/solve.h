/* Runs the decay method through the public calls. */
#ifndef TEST_DECAY_SOLVE_H
#define TEST_DECAY_SOLVE_H

#include "support/graphs.h"
#include "support/support.h"

#include "api/options.h"
#include "support/run.h"

/* At a fixed depth, or deepening to a tolerance. Both force the decay method. */
fourcolor_options *at_depth(int32_t depth, unsigned switches);
fourcolor_options *to_tolerance(fourcolor_tolerance kind, double eps);

/* These require FOURCOLOR_OK, and free the options. */
fourcolor_result *count_with(const fourcolor_instance *instance, fourcolor_options *options);
fourcolor_result *marginals_with(const fourcolor_instance *instance, fourcolor_options *options);

/* `colors` is ignored by the other models. */
fourcolor_instance *model_on(const char *recipe, fourcolor_model model, unsigned colors,
                             double activity);

typedef struct bounded {
    double estimate, lower, upper;
} bounded;

bounded probability_of(const fourcolor_result *result, size_t vertex, unsigned state);

/* Requires FOURCOLOR_OK, and frees the options. */
bounded marginal_with(const fourcolor_instance *instance, size_t vertex, unsigned state,
                      fourcolor_options *options);

/* ln Z. Frees the result. */
bounded take_count(fourcolor_result *result);

/* For internal calls: one thread and ample memory. */
void start_run(fc_run *run);

#define assert_near(a, b, distance) assert_true(fabsl((long double)(a) - (b)) <= (distance))

#endif
