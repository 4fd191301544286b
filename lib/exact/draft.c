#include "exact/draft.h"

static size_t words_of_set(const fc_network *network)
{
    return (network->variable_count + 63) / 64;
}

double fourcolor__sweep_work(const fc_network *network)
{
    return network->factor_count * (2.2e-8 + 5e-9 * (double)words_of_set(network));
}

size_t fourcolor__draft_bytes(const fc_network *network)
{
    const size_t nodes = 2 * (size_t)network->factor_count - 1;
    return sizeof(fc_draft) + nodes * 2 * sizeof(fc_draft_node) +
           (nodes + FC_PLANES) * words_of_set(network) * sizeof(uint64_t) +
           (network->variable_count + 1) * sizeof(double);
}

static void mark_variable(fc_draft *draft, uint32_t variable)
{
    const fc_network *network = draft->network;
    const unsigned states = fc_state_count(fc_domain(network, variable));
    double loss = states == network->most_states ? 0 : log2(states) - network->log_states;
    for (uint32_t i = network->first[variable]; i < network->first[variable + 1]; i++) {
        const fc_factor *factor = &network->factors[network->incident[i]];
        for (unsigned j = 0; j < factor->arity; j++) {
            loss += fc_is_sliced(draft->slicing, factor->variables[j]) ? network->log_survival : 0;
        }
    }
    const unsigned shortfall =
        (unsigned)fc_min(fc_max(loss, -network->log_states) / draft->log_unit + 0.5, 3);
    const unsigned marks = fc_is_sliced(draft->slicing, variable) ? 0 : 1 + 2 * shortfall;
    for (unsigned plane = 0; plane < FC_PLANES; plane++) {
        uint64_t *word = &draft->planes[variable / 64 * FC_PLANES + plane];
        const uint64_t bit = UINT64_C(1) << variable % 64;
        *word = marks >> plane & 1 ? *word | bit : *word & ~bit;
    }
}

void fourcolor__toggle_slicing(fc_draft *draft, uint32_t variable)
{
    const fc_network *network = draft->network;
    fc_slicing *slicing = draft->slicing;
    if (fc_is_sliced(slicing, variable)) {
        const uint32_t last = slicing->variables[--slicing->count];
        slicing->variables[slicing->level_of[variable]] = last;
        slicing->level_of[last] = slicing->level_of[variable];
        slicing->level_of[variable] = FC_NONE;
    } else {
        fc_slice_on(slicing, variable);
    }
    for (uint32_t i = network->first[variable]; i < network->first[variable + 1]; i++) {
        const fc_factor *factor = &network->factors[network->incident[i]];
        for (unsigned j = 0; j < factor->arity; j++) {
            mark_variable(draft, factor->variables[j]);
        }
    }
}

/* A sliced neighbour always takes a colour away, but it leaves two states in some slice. */
static void fill_powers(fc_draft *draft)
{
    const fc_network *network = draft->network;
    const bool colorings = network->problem->rules->model == FOURCOLOR_COLORINGS;
    double fewest = network->most_states;
    for (uint32_t v = 0; v < network->variable_count; v++) {
        fewest = fc_min(fewest, fc_state_count(fc_domain(network, v)));
    }
    draft->log_unit = fc_min(network->log_survival, (log2(fewest) - network->log_states) / 3);
    const double unit = exp2(draft->log_unit);
    const double slack = exp2(-draft->log_unit * (colorings ? 0.2 : 1));
    draft->states_to[0] = draft->unit_to[0] = draft->most_over_likely[0] = 1;
    for (unsigned i = 1; i < FC_POWERS; i++) {
        draft->states_to[i] = fc_min(draft->states_to[i - 1] * network->most_states, 1e40);
        draft->unit_to[i] = fc_max(draft->unit_to[i - 1] * unit, 1e-10);
        draft->most_over_likely[i] = fc_min(draft->most_over_likely[i - 1] * slack, 1e10);
    }
}

/* Gives each node all the variables below it. */
static void gather(fc_draft *draft, const fc_tree *start, uint32_t node)
{
    fc_draft_node *own = &draft->nodes[node];
    uint64_t *set = draft->sets + node * draft->words;
    if (node < draft->leaves) {
        const fc_factor *factor = &draft->network->factors[node];
        own->bits = fourcolor__factor_bits(draft->network, node);
        for (unsigned i = 0; i < factor->arity; i++) {
            set[factor->variables[i] / 64] |= UINT64_C(1) << factor->variables[i] % 64;
        }
        return;
    }
    for (unsigned side = 0; side < 2; side++) {
        const uint32_t child = fc_children(start, node)[side];
        own->children[side] = child;
        own->bits += draft->nodes[child].bits;
        for (size_t w = 0; w < draft->words; w++) {
            set[w] |= draft->sets[child * draft->words + w];
        }
    }
}

/* Leaves a join's children only the variables that are also outside them. */
static void close_inner_variables(fc_draft *draft, uint32_t node)
{
    const uint32_t *children = draft->nodes[node].children;
    for (size_t w = 0; w < draft->words; w++) {
        uint64_t *left = &draft->sets[children[0] * draft->words + w];
        uint64_t *right = &draft->sets[children[1] * draft->words + w];
        const uint64_t open = draft->sets[node * draft->words + w] | (*left & *right);
        *left &= children[0] < draft->leaves ? *left : open;
        *right &= children[1] < draft->leaves ? *right : open;
    }
}

static fourcolor_status copy_tree(fc_draft *draft, const fc_tree *start)
{
    uint32_t *downward = (uint32_t *)draft->spare_nodes;
    FC_TRY(fourcolor__list_downward(start, downward));
    for (uint32_t i = draft->node_count; i-- > 0;) {
        gather(draft, start, downward[i]);
    }
    memset(draft->sets + fc_root(start) * draft->words, 0, draft->words * sizeof *draft->sets);
    for (uint32_t i = 0; i < draft->node_count; i++) {
        if (downward[i] >= draft->leaves) {
            close_inner_variables(draft, downward[i]);
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__new_draft(const fc_tree *start, fc_arithmetic arithmetic,
                                      fc_slicing *slicing, fc_draft **made)
{
    const fc_network *network = start->network;
    fc_memory *memory = &network->run->memory;
    fc_draft *draft = fourcolor__allocate_zeroed(memory, 1, fourcolor__draft_bytes(network));
    *made = draft;
    if (!draft) {
        return fc_memory_failure(memory);
    }
    draft->network = network;
    draft->arithmetic = arithmetic;
    draft->slicing = slicing;
    draft->leaves = network->factor_count;
    draft->node_count = fc_root(start) + 1;
    draft->words = words_of_set(network);
    draft->nodes = (fc_draft_node *)(draft + 1);
    draft->spare_nodes = draft->nodes + draft->node_count;
    draft->sets = (uint64_t *)(draft->spare_nodes + draft->node_count);
    draft->planes = draft->sets + draft->node_count * draft->words;
    draft->ways = (double *)(draft->planes + FC_PLANES * draft->words);
    fill_powers(draft);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        mark_variable(draft, v);
    }
    return copy_tree(draft, start);
}
