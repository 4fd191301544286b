#include "exact/evaluate.h"

enum { FEW_TERMS = 1024 };

fc_leaf_cursor fourcolor__first_entry(const fc_evaluator *evaluator, const fc_node *leaf)
{
    const fc_factor *factor = &evaluator->slice.network->factors[leaf->factor];
    fc_leaf_cursor cursor = {.factor = factor};
    for (unsigned i = 0; i < factor->arity; i++) {
        unsigned faster = 0;
        for (unsigned j = 0; j < factor->arity; j++) {
            faster += factor->variables[j] > factor->variables[i];
        }
        cursor.by_speed[faster] = (uint8_t)i;
        cursor.states[i] = (uint8_t)fc_first_state(evaluator->allowed[factor->variables[i]]);
    }
    return cursor;
}

/* 0 or 1 in any arithmetic. */
static void append_bit(fc_table *table, fc_arithmetic arithmetic, bool bit)
{
    fc_word *entry = table->at + table->entries++ * table->words;
    entry[table->words - 1].exponent = 0;
    entry[0] = arithmetic == FC_INTEGERS ? (fc_word){bit} : (fc_word){.real = bit};
}

static fc_table empty_table(fc_word *at, fc_arithmetic arithmetic)
{
    return (fc_table){at, 0, arithmetic == FC_SCALED ? 2 : 1, 0};
}

static fourcolor_status write_leaf(fc_evaluator *e, const fc_node *leaf, fc_table *table)
{
    const fc_arithmetic arithmetic = e->shop.arithmetic;
    const fc_factor *factor = &e->slice.network->factors[leaf->factor];
    if (factor->kind == FC_WEIGHT) {
        double activities[FOURCOLOR_MAX_COLORS];
        for (fc_states rest = e->allowed[factor->variables[0]]; rest; rest &= rest - 1) {
            activities[table->entries++] =
                e->slice.network->problem->rules->activity[fc_first_state(rest)];
        }
        return fourcolor__write_activities(table, arithmetic, activities);
    }
    fc_table own = *table;
    if (factor->kind == FC_DIFFER) {
        const fc_states fast = e->allowed[factor->variables[1]];
        for (fc_states u = e->allowed[factor->variables[0]]; u; u &= u - 1) {
            for (fc_states v = fast; v; v &= v - 1) {
                append_bit(&own, arithmetic, fc_first_state(u) != fc_first_state(v));
            }
        }
    } else {
        fc_leaf_cursor cursor = fourcolor__first_entry(e, leaf);
        do {
            const uint8_t *x = cursor.states;
            append_bit(&own, arithmetic, factor->truth >> (x[0] + 2 * x[1] + 4 * x[2]) & 1);
        } while (fc_next_entry(e, &cursor));
    }
    *table = own;
    return FOURCOLOR_OK;
}

/* Merges the three lists of variables from their ends, where the fastest stand. */
static void find_axes(const fc_evaluator *e, const fc_node *const nodes[FC_ROLES], fc_step *step)
{
    const uint32_t *list[FC_ROLES];
    unsigned rest[FC_ROLES];
    uint32_t stride[FC_ROLES] = {1, 1, 1};
    for (unsigned role = 0; role < FC_ROLES; role++) {
        list[role] = fc_variables_of(e->program, nodes[role]);
        rest[role] = nodes[role]->width;
    }
    fc_clear_axes(&step->kept);
    fc_clear_axes(&step->summed);
    while (rest[FC_LEFT] + rest[FC_RIGHT] + rest[FC_RESULT] > 0) {
        int64_t last[FC_ROLES];
        int64_t variable = 0;
        for (unsigned role = 0; role < FC_ROLES; role++) {
            last[role] = rest[role] ? (int64_t)list[role][rest[role] - 1] : -1;
            variable = last[role] > variable ? last[role] : variable;
        }
        fc_axis axis = {e->sizes[variable], {0}};
        for (unsigned role = 0; role < FC_ROLES; role++) {
            const unsigned has = last[role] == variable;
            axis.stride[role] = has * stride[role];
            stride[role] += axis.stride[role] * (axis.size - 1);
            rest[role] -= has;
        }
        if (axis.size > 1) {
            fc_add_axis(axis.stride[FC_RESULT] ? &step->kept : &step->summed, axis);
        }
    }
}

static fourcolor_status multiply(fc_evaluator *e, const fc_node *const nodes[FC_ROLES],
                                 const fc_table *left, const fc_table *right, fc_table *result)
{
    const fc_arithmetic arithmetic = e->shop.arithmetic;
    fc_step step;
    step.shop = &e->shop;
    step.operand[FC_LEFT] = left;
    step.operand[FC_RIGHT] = right;
    step.result = result;
    find_axes(e, nodes, &step);
    result->entries = step.kept.size;
    result->exponent = left->exponent + right->exponent;
    if (arithmetic == FC_INTEGERS) {
        result->exponent += fc_exponent_above(step.summed.size);
        result->words = fc_words_for(result->exponent);
    }
    /* A term is rounded as a product, and by each addition that follows. */
    e->roundings += (double)step.summed.size;
    const bool is_small =
        (double)step.kept.size * (double)(step.summed.size * result->words * result->words) <
        FEW_TERMS;
    fourcolor_status status = FOURCOLOR_END;
    if (!is_small) {
        FC_TRY(fourcolor__poll(e->shop.run));
        status = arithmetic == FC_SCALED ? status : fourcolor__multiply_in_blocks(&step);
    }
    FC_TRY(status == FOURCOLOR_END ? fourcolor__multiply_directly(&step) : status);
    if (is_small && arithmetic == FC_INTEGERS && e->program->exponent < FC_WORD_BITS) {
        return FOURCOLOR_OK;
    }
    return fourcolor__settle_table(e->shop.run, result, arithmetic);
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
        e->tables[i] = empty_table(keeps_all ? e->kept + node->kept_place : on_stack(e, node),
                                   e->shop.arithmetic);
        if (node->left == FC_NONE) {
            FC_TRY(write_leaf(e, node, &e->tables[i]));
        } else {
            const fc_node *const nodes[FC_ROLES] = {&program->nodes[node->left], node - 1, node};
            FC_TRY(multiply(e, nodes, &e->tables[node->left], &e->tables[i - 1], &e->tables[i]));
        }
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
    const fc_arithmetic arithmetic = e->shop.arithmetic;
    const uint32_t root = program->node_count - 1;
    e->environments[root] = empty_table(on_stack(e, &program->nodes[root]), arithmetic);
    append_bit(&e->environments[root], arithmetic, true);
    for (uint32_t i = root; i > 0; i--) {
        FC_TRY(poll_at_node(e, i));
        const fc_node *node = &program->nodes[i];
        const uint32_t children[2] = {node->left, i - 1};
        for (unsigned side = 0; side < 2 && node->left != FC_NONE; side++) {
            const fc_node *child = &program->nodes[children[side]];
            const uint32_t sibling = children[1 - side];
            const fc_node *const nodes[FC_ROLES] = {node, &program->nodes[sibling], child};
            fc_table *environment = &e->environments[children[side]];
            const fc_table *own = &e->tables[children[side]];
            *environment = empty_table(child->left == FC_NONE ? own->at + own->entries * own->words
                                                              : on_stack(e, child),
                                       arithmetic);
            if (child->observed) {
                FC_TRY(multiply(e, nodes, &e->environments[i], &e->tables[sibling], environment));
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
