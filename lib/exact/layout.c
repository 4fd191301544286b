/* Bounds that hold for every slice give the places in memory; likely sizes give the forecast. */
#include "exact/evaluate.h"
#include "exact/tiles.h"

enum {
    SLICE_SAMPLE = 256,
    PANEL_OF_BLOCK = 1 << 19,
    USUAL_ROWS = 128,
    DEEPEST_STACK = 34,
    DIGITS_OF_WORD = 3
};

/* Marginals keep every table, so theirs come from fresh pages and not from the cache. */
static const double WORK_OF_KEPT_WORD = 1.5e-8, CACHED_WORDS = 4e6;

/* Offsets are 32 bits wide. */
static const double MOST_ENTRIES = 0x1p31;

/* A step with this much work, and this many entries, is cut into enough jobs for all threads. */
static const double DIVISIBLE_WORK = 5e-4;
static const double DIVISIBLE_ENTRIES = 4096;

/* The states of a variable in a slice. */
typedef struct extent {
    float most, likely;
    bool is_open; /* marks the variables of one node at a time */
} extent;

typedef struct size {
    double entries, words, exponent; /* at most */
    double likely_entries, bits;
    fc_table_cost cost;
} size;

typedef struct layout {
    fc_program *program;
    const fc_network *network;
    extent *extents;
    /* The larger subtree goes first, so this is no deeper than the logarithm of the leaves. */
    size waiting[DEEPEST_STACK];
    unsigned depth;
    double top[2], stack, kept, shared, panel;
    double work, divisible_work, largest;
    double fullest_work; /* of the tables of a slice that takes no state away */
} layout;

static fourcolor_status find_extents(layout *l)
{
    const fc_network *network = l->network;
    const fc_slicing *slicing = &l->program->tree.slicing;
    for (uint32_t v = 0; v < network->variable_count; v++) {
        FC_TRY(fc_poll_at(network->run, v));
        const float states = (float)fc_state_count(fc_domain(network, v));
        l->extents[v] = (extent){states, states, false};
    }
    const float survival = (float)exp2(network->log_survival);
    for (uint32_t level = 0; level < slicing->count; level++) {
        const uint32_t sliced = slicing->variables[level];
        for (uint32_t i = network->first[sliced]; i < network->first[sliced + 1]; i++) {
            FC_TRY(fc_poll_at(network->run, i));
            const fc_factor *factor = &network->factors[network->incident[i]];
            for (unsigned j = 0; j < factor->arity; j++) {
                const fc_states domain = fc_domain(network, factor->variables[j]);
                extent *e = &l->extents[factor->variables[j]];
                e->likely = (float)fc_max(e->likely * survival, 1);
                if (factor->kind == FC_DIFFER && !(fc_domain(network, sliced) & ~domain)) {
                    e->most = (float)fc_max(fc_state_count(domain) - 1, 1);
                }
            }
        }
    }
    return FOURCOLOR_OK;
}

static size open_variables(layout *l, const fc_node *node, bool is_open)
{
    const uint32_t *variables = fc_variables_of(l->program, node);
    size own = {.entries = 1, .likely_entries = 1};
    for (unsigned i = 0; i < node->width; i++) {
        extent *e = &l->extents[variables[i]];
        own.entries *= e->most;
        own.likely_entries *= e->likely;
        e->is_open = is_open;
    }
    return own;
}

/* Multiplies in the node's variables that are not marked, and marks them. */
static void sum_over(layout *l, const fc_node *node, size *terms)
{
    const uint32_t *variables = fc_variables_of(l->program, node);
    for (unsigned i = 0; i < node->width; i++) {
        extent *e = &l->extents[variables[i]];
        terms->entries *= e->is_open ? 1 : e->most;
        terms->likely_entries *= e->is_open ? 1 : e->likely;
        e->is_open = true;
    }
}

/* Room to pack the smaller operand whole, and a block of the larger. */
static void provide_for_packing(layout *l, const size *a, const size *b, double terms)
{
    const bool is_integer = l->program->purpose.arithmetic == FC_INTEGERS;
    const double words = is_integer ? DIGITS_OF_WORD * fc_max(a->words, b->words) : 1;
    const double larger = fc_max(a->entries, b->entries);
    const double smaller = fc_min(a->entries, b->entries);
    l->shared = fc_max(l->shared, smaller * words + smaller / terms + 2 * terms + 2);
    if (larger >= 2 * terms) {
        const double rows = fc_min(larger / terms + FC_TILE_ROWS, USUAL_ROWS);
        const double block =
            fc_max(fc_min(rows * terms * words, PANEL_OF_BLOCK), FC_TILE_ROWS * terms * words);
        l->panel = fc_max(l->panel, block);
    }
}

static void finish_size(const layout *l, size *own)
{
    const fc_arithmetic arithmetic = l->program->purpose.arithmetic;
    own->words = arithmetic == FC_INTEGERS ? (double)fc_words_for((int64_t)own->exponent + 1) : 2;
    const double log_entries = (double)fc_scale(own->likely_entries, 0).exponent;
    own->cost =
        fc_cost_of_table(own->likely_entries, fc_likely_digits(arithmetic, own->bits, log_entries));
}

static size measure_leaf(layout *l, const fc_node *node)
{
    const fc_rules *rules = l->network->problem->rules;
    size own = open_variables(l, node, false);
    if (l->network->factors[node->factor].kind == FC_WEIGHT) {
        own.exponent = (double)fourcolor__activity_exponent(rules->activity, rules->states);
    }
    own.bits = fourcolor__factor_bits(l->network, node->factor);
    finish_size(l, &own);
    return own;
}

static size measure_join(layout *l, const fc_node *node, const size *a, const size *b)
{
    const fc_node *left = &l->program->nodes[node->left];
    size own = open_variables(l, node, true);
    size terms = {.entries = 1, .likely_entries = 1};
    sum_over(l, left, &terms);
    sum_over(l, node - 1, &terms);
    open_variables(l, left, false);
    open_variables(l, node - 1, false);
    l->largest = fc_max(l->largest, terms.entries);
    own.exponent = a->exponent + b->exponent +
                   (double)fc_exponent_above((uint64_t)fc_min(terms.entries, MOST_ENTRIES));
    own.bits = a->bits + b->bits;
    finish_size(l, &own);
    provide_for_packing(l, a, b, terms.entries);
    if (node->observed) {
        provide_for_packing(l, &own, a, fc_max(own.entries * terms.entries / b->entries, 1));
        provide_for_packing(l, &own, b, fc_max(own.entries * terms.entries / a->entries, 1));
    }
    l->panel = fc_max(l->panel, (double)fc_least_panel((size_t)own.words));
    l->work += (node->observed ? 3 : 1) * fc_product_work(l->program->purpose.arithmetic,
                                                          own.likely_entries * terms.likely_entries,
                                                          &a->cost, &b->cost);
    return own;
}

static size_t as_size(double words)
{
    return (size_t)fc_min(words, (double)(SIZE_MAX / 64));
}

static void place(layout *l, fc_node *node)
{
    const bool is_leaf = node->left == FC_NONE;
    l->depth -= is_leaf ? 0 : 2;
    const size *children = &l->waiting[l->depth];
    const double before = l->work;
    const size own =
        is_leaf ? measure_leaf(l, node) : measure_join(l, node, &children[0], &children[1]);
    const double words = own.entries * own.words;
    double *top = &l->top[node->at_far_end];
    node->place = as_size(*top + (node->at_far_end ? words : 0));
    node->words = (uint32_t)fc_min(own.words, UINT32_MAX);
    node->kept_place = as_size(l->kept);
    *top += words;
    const double kept = l->program->purpose.target_count == 0 ? 0 : is_leaf ? 2 * words : words;
    l->kept += kept;
    l->work += l->kept > CACHED_WORDS ? WORK_OF_KEPT_WORD * kept : 0;
    l->stack = fc_max(l->stack, l->top[0] + l->top[1]);
    for (unsigned i = 0; i < 2 && !is_leaf; i++) {
        l->top[!node->at_far_end] -= children[i].entries * children[i].words;
    }
    l->largest = fc_max(l->largest, fc_max(own.entries, own.words));
    l->work += (node->observed ? 2.5 : 1) * (FC_WORK_OF_NODE + own.cost.work);
    if (l->work - before > DIVISIBLE_WORK && !is_leaf &&
        fc_max(children[0].likely_entries, children[1].likely_entries) >= DIVISIBLE_ENTRIES) {
        l->divisible_work += l->work - before;
    }
    l->fullest_work += fc_cost_of_table(own.entries, own.cost.digits).work;
    l->waiting[l->depth++] = own;
}

static fourcolor_status place_all(layout *l)
{
    fc_program *program = l->program;
    FC_TRY(find_extents(l));
    for (uint32_t i = 0; i < program->node_count; i++) {
        FC_TRY(fc_poll_at(l->network->run, i));
        place(l, &program->nodes[i]);
    }
    const size_t sample = program->tree.slicing.count <= 64 ? SLICE_SAMPLE : SLICE_SAMPLE / 8;
    return fourcolor__estimate_slices(l->network, &program->tree.slicing, sample, program->ways);
}

static void conclude(const layout *l)
{
    fc_program *program = l->program;
    const fc_network *network = l->network;
    const uint32_t levels = program->tree.slicing.count;
    program->exponent = (int64_t)l->waiting[0].exponent;
    program->stack_words = as_size(l->stack);
    program->kept_words = as_size(l->kept);
    program->shared_words = as_size(l->shared);
    program->panel_words = (as_size(l->panel) + 7) / 8 * 8;
    double walked = 0;
    for (uint32_t level = 0; level < levels; level++) {
        walked += program->ways[level];
    }
    const double slices = fc_max(program->ways[levels], 1);
    const double work_of_level = 4e-8 + 1e-8 * network->factor_count / network->variable_count;
    const double work_of_slice = l->work + 5e-9 * network->factor_count + 2e-8 * levels + 2e-7 +
                                 fourcolor__natural_work(0.3 * l->waiting[0].bits);
    const double work = fc_max(slices * work_of_slice, l->fullest_work) + walked * work_of_level;
    program->forecast = (fc_forecast){slices, l->largest > MOST_ENTRIES ? INFINITY : work,
                                      l->divisible_work / work_of_slice,
                                      fourcolor__evaluator_bytes(program), l->largest};
}

fourcolor_status fourcolor__lay_out(fc_program *program)
{
    const fc_network *network = program->tree.network;
    fc_memory *memory = &network->run->memory;
    layout l = {.program = program, .network = network};
    l.extents = fourcolor__allocate(memory, network->variable_count, sizeof *l.extents);
    program->ways = fourcolor__allocate(memory, program->tree.slicing.count + 1, sizeof(double));
    const fourcolor_status status =
        l.extents && program->ways ? place_all(&l) : fc_memory_failure(memory);
    fourcolor__release(memory, l.extents);
    if (status == FOURCOLOR_OK) {
        conclude(&l);
    }
    return status;
}
