#include "exact/evaluate.h"

#include "support/jobs.h"

/* Turning words into decimal takes this many bytes for each at its peak, in the transforms. */
enum { NATURAL_BYTES = 160, BLOCKS = 16 };

/* Marginals need an environment beside each table. */
static size_t copies(const fc_program *program)
{
    return program->purpose.target_count > 0 ? 2 : 1;
}

static size_t tally_words(const fc_program *program)
{
    const bool is_integer = program->purpose.arithmetic == FC_INTEGERS;
    return is_integer ? fc_words_for(program->exponent + 1) + program->tree.slicing.count / 8 + 2
                      : 0;
}

/* The bytes of the one block that holds all but the words. */
static size_t record_bytes(const fc_program *program)
{
    return copies(program) * (program->node_count * sizeof(fc_table) +
                              program->variable_count * sizeof(uint32_t)) +
           (size_t)program->tree.network->variable_count * sizeof(fc_slot) +
           (program->tree.slicing.count + 1) * (sizeof(fc_level) + 1);
}

static size_t spare_bytes(const fc_program *program)
{
    return NATURAL_BYTES * tally_words(program) + BLOCKS * FC_BLOCK_OVERHEAD;
}

double fourcolor__evaluator_bytes(const fc_program *program)
{
    const size_t words =
        program->stack_words + program->kept_words + program->shared_words + program->panel_words;
    return (double)(words * sizeof(fc_word) + record_bytes(program) + spare_bytes(program));
}

fourcolor_status fourcolor__new_evaluator(const fc_program *program, unsigned workers,
                                          fc_evaluator *evaluator)
{
    const fc_network *network = program->tree.network;
    fc_memory *memory = &network->run->memory;
    fc_evaluator e = {.program = program};
    e.shop = (fc_workshop){
        network->run, program->purpose.arithmetic, workers, NULL, program->shared_words,
        NULL,         program->panel_words};
    e.shop.panels = fourcolor__allocate(memory,
                                        workers * program->panel_words + program->shared_words +
                                            program->stack_words + program->kept_words,
                                        sizeof(fc_word));
    e.tables = fourcolor__allocate(memory, record_bytes(program), 1);
    *evaluator = e;
    if (!e.shop.panels || !e.tables) {
        return fc_memory_failure(memory);
    }
    e.shop.shared = e.shop.panels + workers * program->panel_words;
    e.stack = e.shop.shared + program->shared_words;
    e.kept = e.stack + program->stack_words;
    e.environments = e.tables + program->node_count;
    e.variables = (fc_slot *)(e.tables + copies(program) * program->node_count);
    fc_level *levels = (fc_level *)(e.variables + network->variable_count);
    e.orders = (uint32_t *)(levels + program->tree.slicing.count + 1);
    uint8_t *states = (uint8_t *)(e.orders + copies(program) * program->variable_count);
    e.slice = (fc_slice){network, &program->tree.slicing, states, levels, 0};
    levels[0].used = 0;
    *evaluator = e;
    return FOURCOLOR_OK;
}

void fourcolor__free_evaluator(fc_evaluator *evaluator)
{
    if (evaluator->program) {
        fourcolor__release(&evaluator->shop.run->memory, evaluator->shop.panels);
        fourcolor__release(&evaluator->shop.run->memory, evaluator->tables);
    }
}

/* FOURCOLOR_END if some variable has no state left. */
static fourcolor_status find_allowed(fc_evaluator *e)
{
    const fc_slice *slice = &e->slice;
    for (uint32_t v = 0; v < slice->network->variable_count; v++) {
        FC_TRY(fc_poll_at(e->shop.run, v));
        const uint32_t level = slice->slicing->level_of[v];
        fc_states allowed = level == FC_NONE ? 0 : fc_state_bit(slice->states[level]);
        if (level == FC_NONE) {
            FC_TRY(fourcolor__allowed_states(slice, slice->slicing->count, v, &allowed));
        }
        e->variables[v] = (fc_slot){allowed, (uint8_t)fc_state_count(allowed), false, 0};
        if (!allowed) {
            return FOURCOLOR_END;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status add_integer(fc_evaluator *e, fc_tally *tally)
{
    fc_run *run = e->shop.run;
    const fc_table *root = &e->tables[e->program->node_count - 1];
    const uint32_t levels = e->slice.slicing->count;
    fc_natural value = {0};
    fc_natural factor = {0};
    fourcolor_status status = fourcolor__natural_from_words(run, &value, root->at, root->words);
    for (uint32_t level = 0; level < levels && status == FOURCOLOR_OK;) {
        uint64_t multiplicity = 1;
        while (level < levels && multiplicity <= UINT64_MAX / FOURCOLOR_MAX_COLORS) {
            multiplicity *= fc_level_multiplicity(&e->slice, level++);
        }
        status = fourcolor__natural_set(run, &factor, multiplicity);
        if (status == FOURCOLOR_OK) {
            status = fourcolor__natural_multiply(run, &value, &value, &factor);
        }
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__natural_add(run, &tally->integer, &tally->integer, &value);
    }
    fourcolor__natural_free(run, &value);
    fourcolor__natural_free(run, &factor);
    return status;
}

static unsigned observed_state(const fc_network *network, const fc_leaf_cursor *cursor,
                               uint32_t vertex)
{
    const uint8_t *states = cursor->states;
    if (network->problem->rules->model == FOURCOLOR_MATCHINGS) {
        return states[0] | states[1] | states[2];
    }
    return states[cursor->factor->variables[0] != vertex];
}

/* An environment has an order of its own, and lacks the variables that only its leaf has. */
static size_t environment_index(const fc_evaluator *e, const fc_table *environment,
                                const fc_leaf_cursor *cursor)
{
    size_t index = 0;
    for (uint32_t i = environment->width; i-- > 0;) {
        const fc_slot *slot = &e->variables[environment->order[i]];
        unsigned own = 0;
        while (cursor->factor->variables[own] != environment->order[i]) {
            own++;
        }
        index = index * slot->size +
                fc_state_count(slot->allowed & (fc_state_bit(cursor->states[own]) - 1));
    }
    return index;
}

/* Returns the most roundings that this adds to a term. */
static double add_masses(const fc_evaluator *e, uint32_t vertex, fc_scaled multiplicity,
                         fc_scaled *masses)
{
    const fc_network *network = e->slice.network;
    const uint32_t leaf = e->program->leaf_of[fc_observer(network, vertex)];
    const fc_table *environment = &e->environments[leaf];
    fc_scaled own[FOURCOLOR_MAX_COLORS];
    memset(own, 0, network->class_count * sizeof *own);
    fc_leaf_cursor cursor = fc_first_entry(e, &network->factors[e->program->nodes[leaf].factor]);
    size_t entry = 0;
    do {
        fc_scaled *mass = &own[network->class_of[observed_state(network, &cursor, vertex)]];
        *mass = fc_scaled_sum(
            *mass, fc_scaled_product(
                       fc_scaled_entry(&e->tables[leaf], entry),
                       fc_scaled_entry(environment, environment_index(e, environment, &cursor))));
        entry++;
    } while (fc_next_entry(e, &cursor));
    for (unsigned i = 0; i < network->class_count; i++) {
        masses[i] = fc_scaled_sum(masses[i], fc_scaled_product(own[i], multiplicity));
    }
    return (double)entry;
}

static fourcolor_status add_reals(const fc_evaluator *e, fc_tally *tally)
{
    const fc_purpose *purpose = &e->program->purpose;
    fc_scaled multiplicity = {1, 0};
    for (uint32_t level = 0; level < e->slice.slicing->count; level++) {
        multiplicity =
            fc_scaled_product(multiplicity, fc_scale(fc_level_multiplicity(&e->slice, level), 0));
    }
    const fc_scaled value = fc_scaled_entry(&e->tables[e->program->node_count - 1], 0);
    tally->real = fc_scaled_sum(tally->real, fc_scaled_product(value, multiplicity));
    double in_masses = 0;
    for (uint32_t i = 0; i < purpose->target_count; i++) {
        FC_TRY(i % 64 == 63 ? fourcolor__poll(e->shop.run) : FOURCOLOR_OK);
        fc_scaled *masses = tally->masses + (size_t)i * e->slice.network->class_count;
        in_masses =
            fc_max(in_masses, add_masses(e, purpose->first_target + i, multiplicity, masses));
    }
    const double own = e->roundings + in_masses + e->slice.slicing->count + 1;
    tally->roundings = fc_max(tally->roundings, own) + 1;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__add_slice(fc_evaluator *evaluator, fc_tally *tally)
{
    fourcolor_status status = find_allowed(evaluator);
    if (status != FOURCOLOR_OK) {
        return status == FOURCOLOR_END ? FOURCOLOR_OK : status;
    }
    evaluator->shop.arithmetic = evaluator->program->purpose.arithmetic;
    status = fourcolor__contract(evaluator);
    if (status == FOURCOLOR_END) {
        evaluator->shop.arithmetic = FC_SCALED;
        status = fourcolor__contract(evaluator);
    }
    FC_TRY(status);
    return evaluator->shop.arithmetic == FC_INTEGERS ? add_integer(evaluator, tally)
                                                     : add_reals(evaluator, tally);
}
