/* Runs a program on one slice at a time. */
#ifndef FC_EVALUATE_H
#define FC_EVALUATE_H

#include "exact/program.h"
#include "exact/step.h"

/* A sum over slices. Each mass is that of one class of states at one target. */
typedef struct fc_tally {
    fc_natural integer;
    fc_scaled real;
    fc_scaled *masses;
    double roundings; /* the most that any term of these reals has been through */
} fc_tally;

/* A variable in the slice at hand. The last two members are 0 between steps. */
typedef struct fc_slot {
    fc_states allowed;
    uint8_t size; /* how many states are allowed */
    bool is_kept;
    uint32_t stride;
} fc_slot;

typedef struct fc_evaluator {
    const fc_program *program;
    fc_slice slice;
    fc_workshop shop;
    fc_slot *variables;
    fc_table *tables, *environments;
    uint32_t *orders;
    fc_word *stack, *kept;
    double roundings; /* in this slice so far */
} fc_evaluator;

/* With one worker, the tally's integer included. */
double fourcolor__evaluator_bytes(const fc_program *program);

/* Steps are shared among `workers`, each with a panel. To be freed after a failure too. */
fourcolor_status fourcolor__new_evaluator(const fc_program *program, unsigned workers,
                                          fc_evaluator *evaluator);
void fourcolor__free_evaluator(fc_evaluator *evaluator);

/* Adds the evaluator's slice, times its multiplicity. */
fourcolor_status fourcolor__add_slice(fc_evaluator *evaluator, fc_tally *tally);

/* Makes the tables, and then the environments. FOURCOLOR_END if plain reals will not do. */
fourcolor_status fourcolor__contract(fc_evaluator *evaluator);

/* Lists the states of the factor's variables at each entry of a leaf's table in turn. */
typedef struct fc_leaf_cursor {
    const fc_factor *factor;
    uint8_t states[FC_MAX_ARITY];
} fc_leaf_cursor;

static inline fc_leaf_cursor fc_first_entry(const fc_evaluator *evaluator, const fc_factor *factor)
{
    fc_leaf_cursor cursor = {.factor = factor};
    for (unsigned i = 0; i < factor->arity; i++) {
        cursor.states[i] =
            (uint8_t)fc_first_state(evaluator->variables[factor->variables[i]].allowed);
    }
    return cursor;
}

static inline bool fc_next_entry(const fc_evaluator *evaluator, fc_leaf_cursor *cursor)
{
    for (unsigned i = 0; i < cursor->factor->arity; i++) {
        const fc_states allowed = evaluator->variables[cursor->factor->variables[i]].allowed;
        const fc_states later = allowed & ~(fc_states)1 << cursor->states[i];
        cursor->states[i] = (uint8_t)fc_first_state(later ? later : allowed);
        if (later) {
            return true;
        }
    }
    return false;
}

#endif
