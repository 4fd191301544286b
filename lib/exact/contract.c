#include "exact/evaluate.h"

enum { FEW_TERMS = 1024, ROWS_OF_BLOCK = 32 };

static fc_table empty_table(const fc_evaluator *e, fc_word *at, uint32_t *order)
{
    const fc_arithmetic arithmetic = e->shop.arithmetic;
    return (fc_table){at, order, arithmetic == FC_INTEGERS, arithmetic == FC_SCALED ? 2 : 1, 1, 0};
}

static fc_word one_in(fc_arithmetic arithmetic)
{
    return arithmetic == FC_INTEGERS ? (fc_word){1} : (fc_word){.real = 1};
}

/* Entries of 0 and 1 have the exponent 0 when scaled. */
static void clear_exponents(const fc_table *table)
{
    for (size_t i = table->entries; i < table->words * table->entries; i++) {
        table->at[i].exponent = 0;
    }
}

static fourcolor_status write_leaf(fc_evaluator *e, const fc_factor *factor, fc_table *table)
{
    for (unsigned i = 0; i < factor->arity; i++) {
        const unsigned size = e->variables[factor->variables[i]].size;
        if (size > 1) {
            table->order[table->width++] = factor->variables[i];
            table->entries *= size;
        }
    }
    const fc_states fastest = e->variables[factor->variables[0]].allowed;
    if (factor->kind == FC_WEIGHT) {
        double activities[FOURCOLOR_MAX_COLORS];
        double *next = activities;
        for (fc_states rest = fastest; rest; rest &= rest - 1) {
            *next++ = e->slice.network->problem->rules->activity[fc_first_state(rest)];
        }
        return fourcolor__write_activities(table, e->shop.arithmetic, activities);
    }
    const uint64_t one = one_in(e->shop.arithmetic).integer;
    fc_word *entry = table->at;
    if (factor->kind == FC_DIFFER) {
        for (fc_states v = e->variables[factor->variables[1]].allowed; v; v &= v - 1) {
            for (fc_states u = fastest; u; u &= u - 1) {
                entry++->integer = fc_first_state(u) != fc_first_state(v) ? one : 0;
            }
        }
    } else {
        fc_leaf_cursor cursor = fc_first_entry(e, factor);
        do {
            const uint8_t *x = cursor.states;
            entry++->integer = factor->truth >> (x[0] + 2 * x[1] + 4 * x[2]) & 1 ? one : 0;
        } while (fc_next_entry(e, &cursor));
    }
    clear_exponents(table);
    return FOURCOLOR_OK;
}

static void add_axis(fc_step *step, const fc_slot *slot, uint32_t variable, uint32_t left,
                     uint32_t right)
{
    if (slot->is_kept) {
        step->result->order[step->kept.count] = variable;
    }
    fc_add_axis(
        slot->is_kept ? &step->kept : &step->summed,
        (fc_axis){slot->size, {left, right, slot->is_kept ? (uint32_t)step->kept.size : 0}});
}

/* Also lays the result out, so that a block of its rows is written in one piece. */
static void find_axes(fc_evaluator *e, fc_step *step)
{
    const fc_table *left = step->operand[FC_LEFT];
    const fc_table *right = step->operand[FC_RIGHT];
    fc_slot *slots = e->variables;
    fc_clear_axes(&step->kept);
    fc_clear_axes(&step->summed);
    for (uint32_t i = 0, stride = 1; i < right->width; stride *= slots[right->order[i++]].size) {
        slots[right->order[i]].stride = stride;
    }
    uint32_t later[FC_MAX_WIDTH][3];
    unsigned later_count = 0;
    for (uint32_t i = 0, stride = 1; i < left->width; stride *= slots[left->order[i++]].size) {
        fc_slot *slot = &slots[left->order[i]];
        if (slot->is_kept && (slot->stride || step->kept.size >= ROWS_OF_BLOCK)) {
            memcpy(later[later_count++], (uint32_t[]){left->order[i], stride, slot->stride},
                   sizeof *later);
        } else {
            add_axis(step, slot, left->order[i], stride, slot->stride);
        }
        slot->stride = 0;
    }
    step->row_axes = step->kept.count;
    for (uint32_t i = 0; i < right->width; i++) {
        fc_slot *slot = &slots[right->order[i]];
        if (slot->stride) {
            add_axis(step, slot, right->order[i], 0, slot->stride);
        }
        slot->stride = 0;
    }
    step->column_axes = step->kept.count - step->row_axes;
    for (unsigned i = 0; i < later_count; i++) {
        add_axis(step, &slots[later[i][0]], later[i][0], later[i][1], later[i][2]);
    }
}

static void mark_kept(fc_evaluator *e, const fc_node *node, bool is_kept)
{
    const uint32_t *variables = fc_variables_of(e->program, node);
    for (unsigned i = 0; i < node->width; i++) {
        e->variables[variables[i]].is_kept = is_kept;
    }
}

static fourcolor_status fill_result(fc_step *step)
{
    const size_t words = step->result->words;
    const uint64_t terms = (uint64_t)step->kept.size * step->summed.size;
    if (terms < FEW_TERMS && (words == 1 || (words < FEW_TERMS && terms * words * 8 < FEW_TERMS))) {
        return fourcolor__multiply_directly(step);
    }
    FC_TRY(fourcolor__poll(step->shop->run));
    fc_sort_axes(&step->summed, FC_LEFT, FC_RIGHT);
    const fourcolor_status status =
        step->shop->arithmetic == FC_SCALED ? FOURCOLOR_END : fourcolor__multiply_in_blocks(step);
    return status == FOURCOLOR_END ? fourcolor__multiply_directly(step) : status;
}

/* Lowers the bound on a table's integers to what was seen of them. */
static void tighten(fc_table *table, _Atomic uint64_t *seen)
{
    size_t zeros = 0;
    while (zeros < FC_SEEN_WORDS && zeros + 1 < table->words && !seen[zeros]) {
        zeros++;
    }
    table->words -= zeros;
    const uint64_t top = zeros < FC_SEEN_WORDS ? seen[zeros] | 1 : FC_WORD_MASK;
    table->exponent = (int64_t)(table->words - 1) * FC_WORD_BITS + 64 - __builtin_clzll(top);
}

/* The result keeps the variables of `node`. */
static fourcolor_status multiply(fc_evaluator *e, const fc_table *a, const fc_table *b,
                                 const fc_node *node, fc_table *result)
{
    const fc_arithmetic arithmetic = e->shop.arithmetic;
    _Atomic uint64_t seen[FC_SEEN_WORDS] = {0};
    fc_step step;
    step.shop = &e->shop;
    step.operand[FC_LEFT] = a->entries >= b->entries ? a : b;
    step.operand[FC_RIGHT] = a->entries >= b->entries ? b : a;
    step.result = result;
    step.seen = seen;
    mark_kept(e, node, true);
    find_axes(e, &step);
    mark_kept(e, node, false);
    result->width = step.kept.count;
    result->entries = (uint32_t)step.kept.size;
    result->exponent = a->exponent + b->exponent;
    if (arithmetic == FC_INTEGERS) {
        const size_t words = fc_words_for(result->exponent + fc_exponent_above(step.summed.size));
        result->words = words < node->words ? words : node->words;
    }
    /* A term is rounded as a product, and by each addition that follows. */
    e->roundings += (double)step.summed.size;
    FC_TRY(fill_result(&step));
    if (arithmetic == FC_INTEGERS) {
        tighten(result, seen);
    }
    return arithmetic == FC_REALS ? fourcolor__rescale_table(e->shop.run, result) : FOURCOLOR_OK;
}

static fc_word *on_stack(const fc_evaluator *e, const fc_node *node)
{
    return e->stack + (node->at_far_end ? e->program->stack_words - node->place : node->place);
}

static fourcolor_status poll_at_node(const fc_evaluator *e, uint32_t node)
{
    return node % 256 == 255 ? fourcolor__poll(e->shop.run) : FOURCOLOR_OK;
}

static fourcolor_status make_tables(fc_evaluator *e)
{
    const fc_program *program = e->program;
    const bool keeps_all = program->purpose.target_count > 0;
    for (uint32_t i = 0; i < program->node_count; i++) {
        FC_TRY(poll_at_node(e, i));
        const fc_node *node = &program->nodes[i];
        fc_table *table = &e->tables[i];
        *table = empty_table(e, keeps_all ? e->kept + node->kept_place : on_stack(e, node),
                             e->orders + node->first_variable);
        FC_TRY(node->left == FC_NONE
                   ? write_leaf(e, &e->slice.network->factors[node->factor], table)
                   : multiply(e, &e->tables[node->left], table - 1, node, table));
    }
    return FOURCOLOR_OK;
}

/*
 * A node's environment is the contraction of all that lies outside it. They are needed in the
 * reverse of the order in which a count needs its tables, so the same places serve. Those of
 * leaves are needed last, and stand after the leaves' tables.
 */
static fourcolor_status make_environments(fc_evaluator *e)
{
    const fc_program *program = e->program;
    const uint32_t root = program->node_count - 1;
    e->environments[root] = empty_table(e, on_stack(e, &program->nodes[root]), NULL);
    e->environments[root].at[0] = one_in(e->shop.arithmetic);
    clear_exponents(&e->environments[root]);
    for (uint32_t i = root; i > 0; i--) {
        FC_TRY(poll_at_node(e, i));
        const uint32_t children[2] = {program->nodes[i].left, i - 1};
        for (unsigned side = 0; side < 2 && children[0] != FC_NONE; side++) {
            const fc_node *child = &program->nodes[children[side]];
            const fc_table *own = &e->tables[children[side]];
            fc_table *environment = &e->environments[children[side]];
            fc_word *at =
                child->left == FC_NONE ? own->at + own->entries * own->words : on_stack(e, child);
            *environment = empty_table(e, at, own->order + program->variable_count);
            if (child->observed) {
                FC_TRY(multiply(e, &e->environments[i], &e->tables[children[1 - side]], child,
                                environment));
            }
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__contract(fc_evaluator *evaluator)
{
    evaluator->roundings = 0;
    FC_TRY(make_tables(evaluator));
    return evaluator->program->purpose.target_count > 0 ? make_environments(evaluator)
                                                        : FOURCOLOR_OK;
}
