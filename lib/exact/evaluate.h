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

typedef struct fc_evaluator {
    const fc_program *program;
    fc_slice slice;
    fc_workshop shop;
    fc_states *allowed; /* by variable */
    uint8_t *sizes;     /* by variable: how many states are allowed */
    fc_table *tables, *environments;
    fc_word *stack, *kept;
    double roundings; /* in this slice so far */
} fc_evaluator;

/* With one worker, the tally's integer included. */
double fourcolor__evaluator_bytes(const fc_program *program);

/* Steps are shared among up to `workers`, as memory allows. To be freed after a failure too. */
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
    uint8_t by_speed[FC_MAX_ARITY]; /* the factor's variables, from the fastest */
} fc_leaf_cursor;

fc_leaf_cursor fourcolor__first_entry(const fc_evaluator *evaluator, const fc_node *leaf);

static inline bool fc_next_entry(const fc_evaluator *evaluator, fc_leaf_cursor *cursor)
{
    for (unsigned i = 0; i < cursor->factor->arity; i++) {
        uint8_t *state = &cursor->states[cursor->by_speed[i]];
        const fc_states allowed =
            evaluator->allowed[cursor->factor->variables[cursor->by_speed[i]]];
        const fc_states later = allowed & ~(fc_states)1 << *state;
        *state = (uint8_t)fc_first_state(later ? later : allowed);
        if (later) {
            return true;
        }
    }
    return false;
}

#endif
