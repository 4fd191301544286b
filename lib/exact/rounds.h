/* A round is a few independent annealings, which threads share. */
#ifndef FC_ROUNDS_H
#define FC_ROUNDS_H

#include "exact/anneal.h"

enum { FC_MOST_TRIALS = 8 };

/* Zeroed at first. */
typedef struct fc_round {
    size_t count;
    fc_tree trees[FC_MOST_TRIALS];
} fc_round;

/* Later rounds take longer. */
double fourcolor__round_work(const fc_network *network, unsigned number);

/* The round's trees are to be freed after a failure too. */
fourcolor_status fourcolor__run_round(const fc_tree *start, const fc_purpose *purpose,
                                      double table_words, unsigned number, fc_round *round);

#endif
