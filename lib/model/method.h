/*
 * How the driver sees a method. It opens those that apply, and then repeats: ask each for a plan,
 * run one pass of the cheapest, and stop once the answer is narrow enough.
 *
 * Work is counted in seconds of one reference core, but modelled from operation counts and never
 * read from a clock. Plans and answers depend on neither the clock nor the thread count.
 */
#ifndef FC_METHOD_H
#define FC_METHOD_H

#include "model/problem.h"
#include "support/interval.h"
#include "support/message.h"
#include "support/natural.h"
#include "support/run.h"

typedef struct fc_task {
    fc_run *run;
    const fc_problem *problem; /* for colourings, only exact is given a list within its degree */
    /* Marginals are asked of these vertices. A count has target_count 0. */
    uint32_t first_target, target_count;
    int32_t depth; /* a fixed depth for decay, or -1 */
    /* A count's share of the terms or slices: 0 of 1 when the run is not sharded. */
    uint32_t shard, shards;
    /* The tolerance on Z when decay is forced, which caps its depth; otherwise 0. */
    double paper_eps;
} fc_task;

typedef struct fc_goal {
    /*
     * The full width wanted: of ln Z over all shards, each of which must stay within width /
     * shards; or of each probability, relative to its lower bound if `relative`.
     */
    double width;
    bool relative;
    /* The next pass should cost no more than this, and then do the best that it can for it. */
    double pass_work;
    /*
     * No pass that costs more than this is of interest. Planning spends a small part of it at most,
     * and may give up. The driver may ask again with more.
     */
    double rival_work;
} fc_goal;

typedef struct fc_plan {
    /*
     * The work still needed to reach the width, and INFINITY if that cannot be done within the
     * memory left. In a first plan it is for all shards together, and the same in each.
     */
    double work;
    /* The work of the next pass, and the width expected after it. 0 work: it has none to offer. */
    double pass_work, pass_width;
    double bytes; /* the memory needed to reach the width, whether or not it is there */
    /*
     * A fingerprint of how Z is split into shares. Each share is one fixed number, whatever the
     * effort, in all plans with one fingerprint. 0 if the method cannot be sharded.
     */
    uint64_t split;
    /* A constant phrase for the user on why `work` is infinite or vast, or NULL. */
    const char *obstacle;
} fc_plan;

/* What is known so far. It starts with true bounds, which a pass narrows. */
typedef struct fc_answer {
    fc_interval ln; /* of Z, or of the shard's share; [-inf, -inf] if that is 0 */
    double ln_estimate;
    bool has_integer;
    fc_natural integer;
    /* Marginals, at (vertex - first_target) * states + state. */
    fc_interval *probability;
    double *estimate;
} fc_answer;

static inline void fc_narrow_ln(fc_answer *answer, fc_interval ln, double estimate)
{
    answer->ln = fc_intersect(answer->ln, ln);
    answer->ln_estimate = estimate;
}

/* As fc_narrow_ln, but a pass that ends wider than what was known leaves the estimate alone. */
static inline void fc_offer_ln(fc_answer *answer, fc_interval ln, double estimate)
{
    fc_narrow_ln(answer, ln, fc_width(ln) < fc_width(answer->ln) ? estimate : answer->ln_estimate);
}

static inline void fc_narrow_probability(fc_answer *answer, size_t index, fc_interval probability,
                                         double estimate)
{
    answer->probability[index] = fc_intersect(answer->probability[index], probability);
    answer->estimate[index] = estimate;
}

typedef struct fc_method {
    fourcolor_method name;
    /* Shares add up to Z, and one whole pass ends the task. Otherwise they multiply to Z. */
    bool is_exact;
    /* NULL if it applies, or else a constant phrase that says what it needs. Costs O(n) at most. */
    const char *(*refusal)(const fc_task *task);
    /* The task outlives the state. After a failure there is nothing to close. */
    fourcolor_status (*open)(const fc_task *task, void **state);
    /* Chooses the next pass. Cheap beside that pass, and cheaper still when asked again. */
    fourcolor_status (*plan)(void *state, const fc_goal *goal, const fc_answer *so_far,
                             fc_plan *plan);
    /*
     * Runs the pass last planned. When stopped it may still narrow the answer, and must leave it
     * true. What outgrows the graph is freed before it returns, as another method may be next.
     */
    fourcolor_status (*pass)(void *state, fc_answer *answer);
    void (*close)(void *state);
} fc_method;

#endif
