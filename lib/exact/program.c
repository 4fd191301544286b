#include "exact/program.h"

/* Of a node of the tree. Its subtree fills 2 * leaves - 1 nodes of the program from `start` on. */
typedef struct span {
    uint32_t leaves, start;
    bool at_far_end;
} span;

/* The first and the last leaf that have a variable. */
typedef struct lifetime {
    uint32_t first, last;
} lifetime;

typedef struct compiler {
    fc_program *program;
    const fc_network *network;
    span *spans;
    uint32_t *downward;
    lifetime *lifetimes;
    size_t variable_room;
} compiler;

/* A constraint on at most one free variable is already in the states allowed to that one. */
static bool is_implied(const fc_slicing *slicing, const fc_factor *factor)
{
    unsigned sliced = 0;
    for (unsigned i = 0; i < factor->arity; i++) {
        sliced += fc_is_sliced(slicing, factor->variables[i]);
    }
    return factor->kind != FC_WEIGHT && sliced + 1 >= factor->arity;
}

/* Each free variable needs a leaf to be summed in, each target its observer, and the root two. */
static fourcolor_status choose_leaves(compiler *c)
{
    const fc_network *network = c->network;
    const fc_slicing *slicing = &c->program->tree.slicing;
    const fc_purpose *purpose = &c->program->purpose;
    uint32_t chosen = 0;
    for (uint32_t f = 0; f < network->factor_count; f++) {
        FC_TRY(fc_poll_at(network->run, f));
        c->spans[f].leaves = !is_implied(slicing, &network->factors[f]);
        chosen += c->spans[f].leaves;
    }
    for (uint32_t v = 0; v < network->variable_count; v++) {
        FC_TRY(fc_poll_at(network->run, v));
        bool is_covered = fc_is_sliced(slicing, v);
        for (uint32_t i = network->first[v]; i < network->first[v + 1] && !is_covered; i++) {
            is_covered = c->spans[network->incident[i]].leaves;
        }
        c->spans[network->incident[network->first[v]]].leaves |= !is_covered;
    }
    for (uint32_t i = 0; i < purpose->target_count; i++) {
        FC_TRY(fc_poll_at(network->run, i));
        c->spans[fc_observer(network, purpose->first_target + i)].leaves = 1;
    }
    if (chosen < 2) {
        c->spans[0].leaves = c->spans[1].leaves = 1;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status count_leaves(compiler *c)
{
    const fc_tree *tree = &c->program->tree;
    FC_TRY(fourcolor__list_downward(tree, c->downward));
    for (uint32_t i = fc_root(tree) + 1; i-- > 0;) {
        FC_TRY(fc_poll_at(c->network->run, i));
        if (c->downward[i] >= c->network->factor_count) {
            const uint32_t *children = fc_children(tree, c->downward[i]);
            c->spans[c->downward[i]].leaves =
                c->spans[children[0]].leaves + c->spans[children[1]].leaves;
        }
    }
    return FOURCOLOR_OK;
}

static void place_leaf(compiler *c, uint32_t f)
{
    const span own = c->spans[f];
    const fc_factor *factor = &c->network->factors[f];
    c->program->leaf_of[f] = own.leaves ? own.start : FC_NONE;
    if (!own.leaves) {
        return;
    }
    c->program->nodes[own.start] =
        (fc_node){.left = FC_NONE, .factor = f, .at_far_end = own.at_far_end};
    for (unsigned i = 0; i < factor->arity; i++) {
        lifetime *life = &c->lifetimes[factor->variables[i]];
        life->last = life->first == FC_NONE || own.start > life->last ? own.start : life->last;
        life->first = own.start < life->first ? own.start : life->first;
    }
}

/* The larger subtree goes first, so that few tables wait on the stack. */
static void place_join(compiler *c, uint32_t node)
{
    const span own = c->spans[node];
    const uint32_t *children = fc_children(&c->program->tree, node);
    const bool swapped = c->spans[children[1]].leaves > c->spans[children[0]].leaves;
    span *left = &c->spans[children[swapped]];
    span *right = &c->spans[children[!swapped]];
    left->start = own.start;
    left->at_far_end = right->at_far_end = own.at_far_end ^ (right->leaves > 0);
    if (right->leaves > 0) {
        right->start = own.start + 2 * left->leaves - 1;
        /* Until the variables are listed, `factor` holds where the subtree starts. */
        c->program->nodes[own.start + 2 * own.leaves - 2] =
            (fc_node){.left = right->start - 1, .factor = own.start, .at_far_end = own.at_far_end};
    }
}

static fourcolor_status place_nodes(compiler *c)
{
    fc_program *program = c->program;
    fc_run *run = c->network->run;
    const uint32_t root = fc_root(&program->tree);
    program->node_count = 2 * c->spans[root].leaves - 1;
    program->nodes = fourcolor__allocate(&run->memory, program->node_count, sizeof(fc_node));
    program->leaf_of =
        fourcolor__allocate(&run->memory, c->network->factor_count, sizeof(uint32_t));
    if (!program->nodes || !program->leaf_of) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(fc_fill_none(run, &c->lifetimes->first, 2 * (size_t)c->network->variable_count));
    c->spans[root] = (span){c->spans[root].leaves, 0, false};
    for (uint32_t i = 0; i <= root; i++) {
        FC_TRY(fc_poll_at(run, i));
        (c->downward[i] < c->network->factor_count ? place_leaf : place_join)(c, c->downward[i]);
    }
    for (uint32_t i = 0; i < program->purpose.target_count; i++) {
        FC_TRY(fc_poll_at(run, i));
        const uint32_t observer = fc_observer(c->network, program->purpose.first_target + i);
        program->nodes[program->leaf_of[observer]].observed = true;
    }
    return FOURCOLOR_OK;
}

static unsigned list_leaf_variables(const compiler *c, const fc_node *node, uint32_t *list)
{
    const fc_factor *factor = &c->network->factors[node->factor];
    unsigned width = 0;
    for (unsigned i = 0; i < factor->arity; i++) {
        if (!fc_is_sliced(&c->program->tree.slicing, factor->variables[i])) {
            unsigned j = width++;
            for (; j > 0 && list[j - 1] > factor->variables[i]; j--) {
                list[j] = list[j - 1];
            }
            list[j] = factor->variables[i];
        }
    }
    return width;
}

/* A join keeps the variables that some leaf outside its subtree has. */
static unsigned list_join_variables(const compiler *c, uint32_t index, uint32_t *list)
{
    fc_node *node = &c->program->nodes[index];
    const fc_node *left = &c->program->nodes[node->left];
    const fc_node *right = node - 1;
    const uint32_t *a = fc_variables_of(c->program, left);
    const uint32_t *b = fc_variables_of(c->program, right);
    unsigned width = 0;
    for (unsigned i = 0, j = 0; i < left->width || j < right->width;) {
        const uint32_t x = i < left->width ? a[i] : FC_NONE;
        const uint32_t y = j < right->width ? b[j] : FC_NONE;
        const uint32_t variable = x < y ? x : y;
        i += x <= y;
        j += y <= x;
        list[width] = variable;
        width +=
            (c->lifetimes[variable].first < node->factor) | (c->lifetimes[variable].last > index);
    }
    node->observed = left->observed || right->observed;
    return width;
}

/* FOURCOLOR_END if a table has too many. */
static fourcolor_status list_variables(compiler *c)
{
    fc_program *program = c->program;
    fc_memory *memory = &c->network->run->memory;
    for (uint32_t i = 0; i < program->node_count; i++) {
        FC_TRY(fc_poll_at(c->network->run, i));
        if (program->variable_count + 2 * FC_MAX_WIDTH > c->variable_room) {
            c->variable_room += c->variable_room / 2 + 3 * (size_t)program->node_count + 64;
            uint32_t *larger =
                fourcolor__reserve(memory, program->variables, c->variable_room, sizeof *larger);
            if (!larger) {
                return fc_memory_failure(memory);
            }
            program->variables = larger;
        }
        fc_node *node = &program->nodes[i];
        uint32_t *list = program->variables + program->variable_count;
        node->first_variable = program->variable_count;
        node->width = (uint8_t)(node->left == FC_NONE ? list_leaf_variables(c, node, list)
                                                      : list_join_variables(c, i, list));
        program->variable_count += node->width;
        if (node->width > FC_MAX_WIDTH) {
            return FOURCOLOR_END;
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status list_steps(compiler *c)
{
    FC_TRY(choose_leaves(c));
    FC_TRY(count_leaves(c));
    FC_TRY(place_nodes(c));
    return list_variables(c);
}

fourcolor_status fourcolor__compile(fc_tree *tree, const fc_purpose *purpose, fc_program *program)
{
    const fc_network *network = tree->network;
    fc_memory *memory = &network->run->memory;
    const size_t nodes = (size_t)fc_root(tree) + 1;
    *program = (fc_program){*tree, *purpose, .forecast = {1, INFINITY, 0, INFINITY, INFINITY}};
    *tree = (fc_tree){0};
    compiler c = {.program = program, .network = network};
    c.spans = fourcolor__allocate(memory, nodes, sizeof *c.spans + sizeof *c.downward);
    c.lifetimes = fourcolor__allocate(memory, network->variable_count, sizeof *c.lifetimes);
    fourcolor_status status = fc_memory_failure(memory);
    if (c.spans && c.lifetimes) {
        c.downward = (uint32_t *)(c.spans + nodes);
        status = list_steps(&c);
    }
    fourcolor__release(memory, c.spans);
    fourcolor__release(memory, c.lifetimes);
    if (status == FOURCOLOR_OK) {
        return fourcolor__lay_out(program);
    }
    return status == FOURCOLOR_END ? FOURCOLOR_OK : status;
}

void fourcolor__free_program(fc_program *program)
{
    if (program->tree.network) {
        fc_memory *memory = &program->tree.network->run->memory;
        fourcolor__release(memory, program->nodes);
        fourcolor__release(memory, program->variables);
        fourcolor__release(memory, program->leaf_of);
        fourcolor__release(memory, program->ways);
    }
    fourcolor__free_tree(&program->tree);
    *program = (fc_program){.forecast = {1, INFINITY, 0, INFINITY, INFINITY}};
}
