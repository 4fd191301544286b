/* Regular graphs of large girth, after Bandyopadhyay and Gamarnik. See docs/regular.md. */
#ifndef FC_REGULAR_H
#define FC_REGULAR_H

#include "model/problem.h"
#include "support/interval.h"
#include "support/message.h"

double fourcolor__threshold_activity(unsigned degree);

/* The limit of ln Z per vertex, enclosed. Outside the theorems' range it is refused. */
fourcolor_status fourcolor__regular_limit(const fc_rules *rules, unsigned degree,
                                          fc_interval *ln_per_vertex, fc_message *message);

/* Refuses all but plain colourings, and independent sets of regular graphs. */
fourcolor_status fourcolor__check_girth_range(const fc_problem *problem, fc_message *message);

/* Guesses for independent sets and matchings, from the tree whose degree is the graph's mean. */
typedef struct fc_tree_guess {
    double ln_per_vertex, probability_in;
} fc_tree_guess;

fc_tree_guess fourcolor__tree_guess(const fc_rules *rules, double degree);

#endif
