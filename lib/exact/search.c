#include "exact/search.h"

#include "exact/order.h"
#include "exact/rounds.h"
#include "exact/sum.h"

enum { PROBE, BY_DEGREE, BY_SWEEP, ROUND_RING, BALANCED, NARROWER, ANNEALING, FINISHED };
/* From these sizes on, a stage is worth its time. */
enum { PROBED_SIZE = 1 << 14, SMALLEST_RING = 100, LONG_NUMBER_BITS = 4096 };
enum { PROBED_SHARE = 16, MOST_MISSES = 2 };

/* On a sparse graph, more sliced variables than this make far too many slices. */
enum { SPARSE_DEGREE = 8, FEW_SLICED = 40 };

/* The share of the work in prospect that may go to making it less. */
static const double SEARCH_SHARE = 0.22, FAR_BEHIND = 8;
static const double MOST_SEARCH = 120;
static const double LEISURE_TREES = 2000, LEAST_LEISURE = 2;
/* The driver does not start a run of over a day, and its forecast should come soon. */
static const double LONGEST_RUN = 86400;
static const double MOST_SEARCH_IN_DOUBT = 1;

void fourcolor__start_search(fc_search *search, const fc_network *network,
                             const fc_purpose *purpose)
{
    *search = (fc_search){.network = network, .purpose = *purpose, .bytes = INFINITY};
    /* Small enough that several workers can each have a slice. */
    search->table_words = fc_max(purpose->bytes / (purpose->target_count > 0 ? 512 : 128), 64);
    fourcolor__free_program(&search->best);
}

static bool may_slice(const fc_search *search)
{
    return !(search->network->run->switches & FC_NO_SLICING);
}

static bool is_sparse(const fc_search *search)
{
    return search->network->problem->max_degree <= SPARSE_DEGREE;
}

/* To build and compile one, which is slower once it outgrows the caches. */
static double work_of_tree(const fc_search *search)
{
    const double factors = search->network->factor_count;
    return factors * (1.5e-7 + 5e-7 * factors / (factors + 2e5));
}

/* Whether the rival leaves time for an order that slices a great deal. */
static bool is_at_leisure(const fc_search *search, double rival_work)
{
    return rival_work > LEISURE_TREES * work_of_tree(search) + LEAST_LEISURE;
}

static double charge(const fc_program *program)
{
    const fc_forecast *forecast = &program->forecast;
    return forecast->work / forecast->slices *
           fc_charged_slices(&program->purpose, forecast->slices);
}

/* Takes the tree over. */
static fourcolor_status consider(fc_search *search, fc_tree *tree)
{
    fc_program program;
    const fourcolor_status status = fourcolor__compile(tree, &search->purpose, &program);
    search->spent += work_of_tree(search);
    search->misses++;
    if (status == FOURCOLOR_OK && isfinite(program.forecast.work)) {
        const double bytes = fourcolor__bytes_to_run(&program);
        const bool fits = bytes <= search->purpose.bytes;
        const bool is_cheaper = charge(&program) < charge(&search->best);
        search->overflows += is_cheaper && !fits;
        if (isinf(fc_best_work(search)) ? bytes < search->bytes : is_cheaper && fits) {
            const fc_program former = search->best;
            search->best = program;
            search->bytes = bytes;
            search->misses = 0;
            program = former;
        }
    }
    fourcolor__free_program(&program);
    return status;
}

/* The widest table that is likely to fit. */
static unsigned width_limit(const fc_search *search)
{
    const double tables = search->purpose.target_count > 0 ? 128 : 32;
    const double width =
        log2(fc_max(search->purpose.bytes / tables, 2)) / fc_max(search->network->log_states, 1);
    return (unsigned)fc_min(fc_max(width, 1), FC_MAX_WIDTH - 1);
}

static uint32_t busier(const fc_network *network, uint32_t a, uint32_t b)
{
    return a == FC_NONE || fc_occurrences(network, b) > fc_occurrences(network, a) ? b : a;
}

/* Where all colours are alike, the two ends of an edge can be fixed in one slice. */
static fourcolor_status fix_an_edge(fc_tree *tree)
{
    const fc_network *network = tree->network;
    uint32_t u = FC_NONE;
    uint32_t v = FC_NONE;
    for (uint32_t other = 0; other < network->variable_count; other++) {
        FC_TRY(fc_poll_at(network->run, other));
        u = busier(network, u, other);
    }
    for (uint32_t i = 0; i < fc_degree(network->problem, u); i++) {
        FC_TRY(fc_poll_at(network->run, i));
        v = busier(network, v, fc_neighbors(network->problem, u)[i]);
    }
    fc_slice_on(&tree->slicing, u);
    fc_slice_on(&tree->slicing, v);
    return FOURCOLOR_OK;
}

static fourcolor_status find_order(fc_search *search, fc_tree *tree, fc_order *order)
{
    const fc_network *network = search->network;
    if (search->stage == PROBE) {
        const uint32_t part = network->variable_count / PROBED_SHARE;
        FC_TRY(fourcolor__list_outward(network, 0, part, order->variables));
        return fourcolor__order_by_degree(tree, order, part);
    }
    if (search->stage == ROUND_RING) {
        return fourcolor__order_round_ring(tree, order);
    }
    if (search->stage == BALANCED) {
        const fc_slicing *best = &search->best.tree.slicing;
        for (uint32_t level = 0; level < best->count; level++) {
            fc_slice_on(&tree->slicing, best->variables[level]);
        }
    } else if (network->class_count == 1 && may_slice(search)) {
        FC_TRY(fix_an_edge(tree));
    }
    return search->stage == BY_SWEEP ? fourcolor__order_by_sweep(tree, order)
                                     : fourcolor__order_by_degree(tree, order, 0);
}

static fourcolor_status try_order(fc_search *search, fc_tree *tree, fc_order *order)
{
    FC_TRY(find_order(search, tree, order));
    search->spent += order->work;
    if (!order->found || search->stage == PROBE) {
        return FOURCOLOR_OK;
    }
    FC_TRY(fourcolor__join_in_order(tree, order->variables));
    if (search->stage == BALANCED) {
        FC_TRY(fourcolor__balance_tree(tree));
    }
    return consider(search, tree);
}

static fourcolor_status try_quick_tree(fc_search *search, fc_order *order)
{
    fc_memory *memory = &search->network->run->memory;
    fc_tree tree;
    order->variables =
        fourcolor__allocate(memory, search->network->variable_count, sizeof *order->variables);
    fourcolor_status status = fourcolor__new_tree(search->network, &tree);
    if (status == FOURCOLOR_OK) {
        status = order->variables ? try_order(search, &tree, order) : fc_memory_failure(memory);
    }
    fourcolor__free_tree(&tree);
    fourcolor__release(memory, order->variables);
    return status;
}

static bool is_due(const fc_search *search)
{
    switch (search->stage) {
    case PROBE:
        return search->network->variable_count >= PROBED_SIZE;
    case ROUND_RING:
        return search->network->variable_count >= SMALLEST_RING && may_slice(search);
    case BALANCED:
        return search->purpose.arithmetic == FC_INTEGERS &&
               search->best.exponent > LONG_NUMBER_BITS;
    case NARROWER:
        return search->width > 0 && search->misses < MOST_MISSES && may_slice(search);
    default:
        return true;
    }
}

/* After a hasty search by degree has failed. If these fail too, it waits until it is at leisure. */
static fourcolor_status try_tubes(fc_search *search, fc_order failed)
{
    for (search->stage = BY_SWEEP; search->stage <= ROUND_RING; search->stage++) {
        fc_order order = {.limit = failed.limit, .most_sliced = failed.most_sliced};
        FC_TRY(is_due(search) ? try_quick_tree(search, &order) : FOURCOLOR_OK);
    }
    search->misses = 0;
    search->is_put_off = !search->best.tree.network;
    search->stage = search->is_put_off ? BY_DEGREE : search->stage;
    return FOURCOLOR_OK;
}

static fourcolor_status take_quick_stage(fc_search *search, double rival_work)
{
    const unsigned stage = search->stage;
    if (!is_due(search)) {
        search->stage++;
        return FOURCOLOR_OK;
    }
    fc_order order = {.limit = stage == PROBE || !may_slice(search) ? FC_MAX_WIDTH
                               : stage == NARROWER                  ? search->width - 1
                                                                    : width_limit(search)};
    const bool is_hasty = !is_at_leisure(search, rival_work) && is_sparse(search);
    order.most_sliced = !may_slice(search)           ? 0
                        : stage == PROBE || is_hasty ? FEW_SLICED
                                                     : FC_MAX_SLICED;
    FC_TRY(try_quick_tree(search, &order));
    search->is_put_off = false;
    if (stage == BY_DEGREE && is_hasty && !order.found) {
        return try_tubes(search, order);
    }
    if (stage == BY_DEGREE || stage == NARROWER) {
        search->width = order.found ? order.width : 0;
    }
    if (stage != NARROWER || isinf(fc_best_work(search))) {
        search->misses = 0;
    }
    if (stage != NARROWER) {
        search->stage = stage == PROBE && !order.found ? FINISHED : stage + 1;
    }
    return FOURCOLOR_OK;
}

static fourcolor_status anneal_once(fc_search *search)
{
    fc_round round = {0};
    const unsigned overflows = search->overflows;
    fourcolor_status status = fourcolor__run_round(&search->best.tree, &search->purpose,
                                                   search->table_words, search->rounds, &round);
    for (size_t i = 0; i < round.count; i++) {
        status = status == FOURCOLOR_OK ? consider(search, &round.trees[i]) : status;
        fourcolor__free_tree(&round.trees[i]);
    }
    search->table_words *= search->overflows > overflows ? 0.6 : 1;
    search->spent += fourcolor__round_work(search->network, search->rounds++);
    return status;
}

/* A time limit shortens it, except for shards, which must agree whatever their limits. */
static double longest_run(const fc_search *search)
{
    const fc_run *run = search->network->run;
    const double limit = (run->deadline - run->started) * run->threads;
    return search->purpose.shards > 1 || isinf(limit) ? LONGEST_RUN : limit;
}

/* On a sparse graph searching leaves at least the fourth root of a forecast, in milliseconds. */
static bool is_outdone(const fc_search *search, double rival_work)
{
    const double work = search->best.forecast.work / search->purpose.shards;
    return is_sparse(search) && isfinite(work) && 1e-3 * sqrt(sqrt(1e3 * work)) > rival_work;
}

/* A search that is far behind its rival seldom catches up, and gets less. */
static double share_for(double own, double rival_work)
{
    return own > FAR_BEHIND * rival_work ? SEARCH_SHARE / 4 : SEARCH_SHARE;
}

static bool annealing_may_pay(const fc_search *search, double own, double rival_work)
{
    if (!fc_can_anneal(search->network) || !search->best.tree.network) {
        return false;
    }
    /* The first rounds gain orders of magnitude, and later ones little. */
    const double hope = search->best.forecast.work / search->purpose.shards /
                        fc_max(1e14 / pow(8, search->rounds), 8);
    const double longest = longest_run(search);
    const double prospect = fc_min(fc_min(own, rival_work), longest);
    const double share = share_for(own, rival_work) / (1 + log10(fc_max(prospect, 1)));
    const double most = own > longest ? MOST_SEARCH_IN_DOUBT : MOST_SEARCH;
    const bool is_stuck = isinf(own) && search->misses > FC_MOST_TRIALS;
    return hope < prospect && !is_stuck &&
           search->spent + fourcolor__round_work(search->network, search->rounds) <
               fc_min(share * prospect, most);
}

static bool may_pay(const fc_search *search, double rival_work)
{
    const double own = fc_best_work(search) / search->purpose.shards;
    if (search->stage >= NARROWER && is_outdone(search, rival_work)) {
        return false;
    }
    if (search->stage >= ANNEALING) {
        return search->stage == ANNEALING && annealing_may_pay(search, own, rival_work);
    }
    if (search->is_put_off) {
        return is_at_leisure(search, rival_work);
    }
    return search->stage <= BY_DEGREE || search->spent + 3 * work_of_tree(search) <
                                             share_for(own, rival_work) * fc_min(own, rival_work);
}

fourcolor_status fourcolor__search(fc_search *search, double rival_work)
{
    while (may_pay(search, rival_work)) {
        FC_TRY(fourcolor__poll(search->network->run));
        const fourcolor_status status =
            search->stage < ANNEALING ? take_quick_stage(search, rival_work) : anneal_once(search);
        if (status == FOURCOLOR_MEMORY_LIMIT && isfinite(fc_best_work(search))) {
            search->stage = FINISHED;
        } else {
            FC_TRY(status);
        }
    }
    return FOURCOLOR_OK;
}
