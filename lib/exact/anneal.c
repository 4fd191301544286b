/* The schedule of an annealing, and the changes to the slicing that go between its sweeps. */
#include "exact/draft.h"

#include "support/hash.h"

enum { SLICE_SAMPLE = 24, MOST_STAGES = 48, SWEEPS_OF_STAGE = 8, SWEEPS_OF_RESLICING = 3 };

/* At temperature T, a change that multiplies the work by x is taken with the chance x^(-1/T). */
static const double MELTING = 1;
static const double REHEATING = 0.7;
static const double FROZEN = 0.02;
/* Slicing runs colder than the tree, whose shape has to follow it. */
static const double SLICING_COOLNESS = 0.2;
/* Shares of the schedule. */
static const double SLICING_STARTS = 0.1;
static const double PENALTY_HOLDS = 0.4;
static const double THIRDS_END = 0.5;

typedef struct annealer {
    const fc_annealing *annealing;
    fc_draft *draft;
    double slices;
    double excess; /* of the largest table, when slicing started */
} annealer;

static double work_of(const fc_draft_node *node)
{
    return node->table.work + node->product_work + FC_WORK_OF_NODE;
}

/* A variable of a step that is drawn by its work, or a neighbour of one; FC_NONE if sliced. */
static uint32_t draw_costly_variable(fc_draft *d, double work)
{
    const fc_network *network = d->network;
    double rest = work * fc_draw_fraction(&d->random);
    uint32_t node = d->node_count - 1;
    for (; node > d->leaves && rest > work_of(&d->nodes[node]) + FC_WORK_OF_NODE; node--) {
        rest -= work_of(&d->nodes[node]) + FC_WORK_OF_NODE;
    }
    const uint64_t *left = d->sets + d->nodes[node].children[0] * d->words;
    const uint64_t *right = d->sets + d->nodes[node].children[1] * d->words;
    uint32_t variable = FC_NONE;
    uint32_t seen = 0;
    for (uint32_t w = 0; w < d->words; w++) {
        for (uint64_t members = (left[w] | right[w]) & d->planes[w * FC_PLANES + FC_FREE]; members;
             members &= members - 1) {
            variable =
                fc_draw_below(&d->random, ++seen) ? variable : 64 * w + fc_first_state(members);
        }
    }
    if (variable != FC_NONE && fc_draw_below(&d->random, 3) == 0) {
        const uint32_t nth = fc_draw_below(&d->random, fc_occurrences(network, variable));
        const fc_factor *factor =
            &network->factors[network->incident[network->first[variable] + nth]];
        variable = factor->variables[fc_draw_below(&d->random, factor->arity)];
    }
    return variable == FC_NONE || fc_is_sliced(d->slicing, variable) ? FC_NONE : variable;
}

static fourcolor_status count_slices(const annealer *a, double *slices)
{
    const fc_draft *d = a->draft;
    FC_TRY(fourcolor__estimate_slices(d->network, d->slicing, SLICE_SAMPLE, d->ways));
    *slices = fc_charged_slices(a->annealing->purpose, d->ways[d->slicing->count]);
    return FOURCOLOR_OK;
}

static void toggle_both(fc_draft *d, uint32_t first, uint32_t second)
{
    if (first != FC_NONE) {
        fourcolor__toggle_slicing(d, first);
    }
    if (second != FC_NONE) {
        fourcolor__toggle_slicing(d, second);
    }
}

/* Tries to slice one variable more, one less, or another. */
static fourcolor_status reslice(annealer *a)
{
    fc_draft *d = a->draft;
    const uint32_t count = d->slicing->count;
    double before = 0;
    for (uint32_t node = 0; node < d->node_count; node++) {
        before += work_of(&d->nodes[node]);
    }
    const uint32_t kind = fc_draw_below(&d->random, 4);
    const uint32_t added =
        kind == 0 || count == FC_MAX_SLICED ? FC_NONE : draw_costly_variable(d, before);
    const uint32_t removed =
        kind == 1 || count == 0 ? FC_NONE : d->slicing->variables[fc_draw_below(&d->random, count)];
    if (added == removed) {
        return FOURCOLOR_OK;
    }
    toggle_both(d, removed, added);
    const double threshold = d->thresholds[fc_draw_below(&d->random, FC_THRESHOLDS)];
    const double affordable = a->slices * before * pow(threshold, SLICING_COOLNESS) /
                              fourcolor__measure_draft(d, d->spare_nodes);
    /* Most changes fail even on a hopeful guess, which saves counting the slices. */
    double slices = a->slices * (removed == FC_NONE ? 1
                                 : added == FC_NONE ? 1.0 / d->network->most_states
                                                    : 0.6);
    FC_TRY(slices < affordable ? count_slices(a, &slices) : FOURCOLOR_OK);
    if (slices < affordable) {
        fc_draft_node *former = d->nodes;
        d->nodes = d->spare_nodes;
        d->spare_nodes = former;
        a->slices = slices;
    } else {
        toggle_both(d, added, removed);
    }
    return FOURCOLOR_OK;
}

/* A melted tree first settles unsliced, and is then squeezed into the memory by degrees. */
static void set_penalty(annealer *a, double progress)
{
    fc_draft *d = a->draft;
    const double table_words = a->annealing->table_words;
    if (a->annealing->outset == FC_REHEAT || progress >= PENALTY_HOLDS) {
        d->per_table_words = 1 / table_words;
    } else if (progress < SLICING_STARTS) {
        d->per_table_words = 0;
    } else {
        const bool starts_now = d->per_table_words == 0;
        for (uint32_t node = 0; node < d->node_count && starts_now; node++) {
            const fc_table_cost *table = &d->nodes[node].table;
            a->excess = fc_max(a->excess, table->entries * (1 + table->digits) / table_words);
        }
        const double remaining = (PENALTY_HOLDS - progress) / (PENALTY_HOLDS - SLICING_STARTS);
        d->per_table_words = 1 / (table_words * pow(a->excess, remaining));
    }
    fourcolor__measure_draft(d, d->nodes);
}

static fourcolor_status run_stage(annealer *a, double progress, size_t sweeps)
{
    fc_draft *d = a->draft;
    fc_run *run = d->network->run;
    const fc_outset outset = a->annealing->outset;
    const double first = outset == FC_REHEAT ? REHEATING : MELTING;
    const double temperature = first + (FROZEN - first) * progress;
    for (unsigned i = 0; i < FC_THRESHOLDS; i++) {
        d->thresholds[i] = pow((i + 0.5) / FC_THRESHOLDS, -temperature);
    }
    set_penalty(a, progress);
    const uint32_t held = outset == FC_FROM_THIRDS && progress < THIRDS_END ? 2 : 0;
    const bool slices = d->per_table_words > 0 && !(run->switches & FC_NO_SLICING);
    for (size_t sweep = 0; sweep < sweeps; sweep++) {
        FC_TRY(fourcolor__poll(run));
        fourcolor__sweep_draft(d, d->node_count - held);
        FC_TRY(slices && sweep % SWEEPS_OF_RESLICING == 0 ? reslice(a) : FOURCOLOR_OK);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status cool(annealer *a, const fc_slicing *former)
{
    const fc_annealing *annealing = a->annealing;
    const size_t wanted = annealing->sweeps / SWEEPS_OF_STAGE + 2;
    const size_t stages = wanted < MOST_STAGES ? wanted : MOST_STAGES;
    a->draft->random = fc_hash(annealing->seed, 0);
    for (uint32_t level = 0; level < former->count && annealing->outset == FC_REHEAT; level++) {
        fourcolor__toggle_slicing(a->draft, former->variables[level]);
    }
    FC_TRY(count_slices(a, &a->slices));
    for (size_t stage = 0; stage < stages; stage++) {
        FC_TRY(run_stage(a, (double)stage / (double)(stages - 1), annealing->sweeps / stages + 1));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__anneal(const fc_tree *start, const fc_annealing *annealing,
                                   fc_tree *tree)
{
    annealer a = {.annealing = annealing, .excess = 1};
    fourcolor_status status =
        fourcolor__new_draft(start, annealing->purpose->arithmetic, &tree->slicing, &a.draft);
    if (status == FOURCOLOR_OK) {
        status = cool(&a, &start->slicing);
    }
    for (uint32_t node = start->network->factor_count;
         node <= fc_root(start) && status == FOURCOLOR_OK; node++) {
        fc_join(tree, a.draft->nodes[node].children[0], a.draft->nodes[node].children[1]);
    }
    fourcolor__release(&start->network->run->memory, a.draft);
    return status;
}
