#include "exact/rounds.h"

#include "exact/draft.h"
#include "support/jobs.h"

enum { FIRST_SWEEPS = 32, MOST_SWEEPS_OF_FACTOR = 12, FEWEST_FACTORS_TO_CUT = 30 };

/* Threads take longer to start than a shorter round to end. */
static const double WORK_FOR_THREADS = 2e-3;

typedef struct trials {
    const fc_tree *start;
    fc_annealing annealing; /* with the first trial's seed */
    fc_round *round;
} trials;

/* Rounds first grow longer, and then, as fresh starts gain more than patience, more numerous. */
static size_t sweeps_of(const fc_network *network, unsigned number)
{
    return (size_t)fc_min(FIRST_SWEEPS * exp2(number),
                          MOST_SWEEPS_OF_FACTOR * network->factor_count);
}

static size_t trials_of(unsigned number)
{
    return number < 2 ? 1 : number < 5 ? 2 : number < 12 ? 4 : FC_MOST_TRIALS;
}

double fourcolor__round_work(const fc_network *network, unsigned number)
{
    return (double)(sweeps_of(network, number) * trials_of(number)) *
           fourcolor__sweep_work(network);
}

static fourcolor_status run_trial(void *context, size_t job, unsigned worker)
{
    static const fc_outset OUTSETS[] = {FC_REHEAT, FC_FROM_THIRDS, FC_REHEAT, FC_MELT};
    (void)worker;
    const trials *all = context;
    const fc_network *network = all->start->network;
    fc_annealing annealing = all->annealing;
    annealing.seed += job;
    annealing.outset = network->factor_count < FEWEST_FACTORS_TO_CUT ? FC_REHEAT : OUTSETS[job % 4];
    if (annealing.outset != FC_FROM_THIRDS) {
        return fourcolor__anneal(all->start, &annealing, &all->round->trees[job]);
    }
    fc_tree thirds;
    fourcolor_status status = fourcolor__new_tree(network, &thirds);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__cut_in_thirds(all->start, &annealing, &thirds);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__anneal(&thirds, &annealing, &all->round->trees[job]);
    }
    fourcolor__free_tree(&thirds);
    return status;
}

fourcolor_status fourcolor__run_round(const fc_tree *start, const fc_purpose *purpose,
                                      double table_words, unsigned number, fc_round *round)
{
    const fc_network *network = start->network;
    trials all = {start,
                  {purpose, table_words, sweeps_of(network, number), FC_REHEAT,
                   (uint64_t)number * FC_MOST_TRIALS},
                  round};
    round->count = trials_of(number);
    for (size_t i = 0; i < round->count; i++) {
        FC_TRY(fourcolor__new_tree(network, &round->trees[i]));
    }
    /* Twice the draft covers all else that a trial allocates. */
    const size_t bytes = 2 * fourcolor__draft_bytes(network);
    const bool is_short = fourcolor__round_work(network, number) < WORK_FOR_THREADS;
    return fourcolor__run_jobs(network->run, is_short ? 1 : fourcolor__workers(network->run, bytes),
                               round->count, run_trial, &all);
}
