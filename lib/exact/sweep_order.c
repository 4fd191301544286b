#include "exact/order.h"

static const double WORK_OF_LOOK = 5e-9;

typedef struct queue {
    const fc_network *network;
    bool *seen; /* by variable */
    uint32_t *variables;
    uint32_t count, room;
    uint32_t done; /* the front follows these */
    size_t looks;
} queue;

static fourcolor_status open_queue(queue *q)
{
    fc_run *run = q->network->run;
    q->seen = fourcolor__allocate(&run->memory, q->network->variable_count, sizeof *q->seen);
    return q->seen ? fourcolor__fill(run, q->seen, 0, q->network->variable_count * sizeof *q->seen)
                   : fc_memory_failure(&run->memory);
}

static void append(queue *q, uint32_t variable)
{
    if (!q->seen[variable] && q->count < q->room) {
        q->seen[variable] = true;
        q->variables[q->count++] = variable;
    }
}

static fourcolor_status append_neighbors(queue *q, uint32_t variable)
{
    const fc_network *network = q->network;
    for (uint32_t i = network->first[variable]; i < network->first[variable + 1]; i++) {
        FC_TRY(fc_poll_at(network->run, q->looks++));
        const fc_factor *factor = &network->factors[network->incident[i]];
        for (unsigned j = 0; j < factor->arity; j++) {
            append(q, factor->variables[j]);
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__list_outward(const fc_network *network, uint32_t start, uint32_t count,
                                         uint32_t *variables)
{
    queue q = {.network = network, .room = count};
    q.variables = variables;
    fourcolor_status status = open_queue(&q);
    if (status == FOURCOLOR_OK) {
        append(&q, start);
    }
    for (uint32_t i = 0; i < q.count && q.count < count && status == FOURCOLOR_OK; i++) {
        status = append_neighbors(&q, variables[i]);
    }
    fourcolor__release(&network->run->memory, q.seen);
    return status;
}

/* About how many variables would join the front. Hubs go last, without being counted. */
static uint32_t growth(queue *q, uint32_t variable)
{
    const fc_network *network = q->network;
    if (fc_occurrences(network, variable) > 2 * FC_MAX_WIDTH) {
        return FC_NONE;
    }
    uint32_t unseen = 0;
    for (uint32_t i = network->first[variable]; i < network->first[variable + 1]; i++) {
        const fc_factor *factor = &network->factors[network->incident[i]];
        for (unsigned j = 0; j < factor->arity; j++) {
            unseen += !q->seen[factor->variables[j]];
        }
    }
    return unseen;
}

/* The front is kept oldest first. */
static void bring_best_forward(queue *q)
{
    const uint32_t done = q->done;
    uint32_t best = done;
    uint32_t least = FC_NONE;
    for (uint32_t i = done; i < q->count && least > 0; i++) {
        const uint32_t unseen = growth(q, q->variables[i]);
        best = unseen < least ? i : best;
        least = unseen < least ? unseen : least;
    }
    const uint32_t variable = q->variables[best];
    for (; best > done; best--) {
        q->variables[best] = q->variables[best - 1];
    }
    q->variables[done] = variable;
}

/* With `halts`, it stops past half way, where the front is as short as it lately was. */
static fourcolor_status sweep(queue *q, const fc_slicing *slicing, uint32_t start, bool halts,
                              fc_order *order)
{
    FC_TRY(open_queue(q));
    for (uint32_t level = 0; level < slicing->count; level++) {
        q->seen[slicing->variables[level]] = true;
    }
    append(q, start);
    uint32_t shortest = FC_NONE;
    for (uint32_t spare = 0; q->done < q->room;) {
        for (; q->count == q->done; spare++) {
            FC_TRY(fc_poll_at(q->network->run, spare));
            append(q, spare);
        }
        bring_best_forward(q);
        FC_TRY(append_neighbors(q, q->variables[q->done++]));
        const uint32_t width = q->count - q->done;
        order->width = width > order->width ? width : order->width;
        order->work += WORK_OF_LOOK * FC_MAX_ARITY * (width + 1);
        if (width > order->limit) {
            return FOURCOLOR_OK;
        }
        if (halts && q->done >= q->room / 2 && width <= shortest) {
            break;
        }
        shortest = q->done >= q->room / 4 && width < shortest ? width : shortest;
    }
    order->found = true;
    return FOURCOLOR_OK;
}

/* From `start`, or if that is FC_NONE from one end. Leaves the queue's variables in the order. */
static fourcolor_status run_sweep(const fc_tree *tree, uint32_t start, bool halts, fc_order *order,
                                  queue *q)
{
    const fc_network *network = tree->network;
    const uint32_t count = network->variable_count;
    if (start == FC_NONE) {
        FC_TRY(fourcolor__list_outward(network, 0, count, order->variables));
        start = order->variables[count - 1];
    }
    *q = (queue){
        .network = network, .variables = order->variables, .room = count - tree->slicing.count};
    const fourcolor_status status = sweep(q, &tree->slicing, start, halts, order);
    fourcolor__release(&network->run->memory, q->seen);
    return status;
}

fourcolor_status fourcolor__order_by_sweep(const fc_tree *tree, fc_order *order)
{
    queue q;
    return run_sweep(tree, FC_NONE, false, order, &q);
}

fourcolor_status fourcolor__order_round_ring(fc_tree *tree, fc_order *order)
{
    const fc_network *network = tree->network;
    fc_order first = {.variables = order->variables, .limit = 2 * FC_MAX_WIDTH};
    queue q = {0};
    FC_TRY(run_sweep(tree, FC_NONE, true, &first, &q));
    order->work = first.work;
    const uint32_t width = q.count - q.done;
    if (!first.found || width == 0) {
        return FOURCOLOR_OK;
    }
    /* Half way round a ring, the front is two far pieces. The one near its first member is cut. */
    const uint32_t *front = order->variables + q.done;
    const uint32_t near = q.done / 2 < 2 * width * width ? q.done / 2 : 2 * width * width;
    uint32_t start = FC_NONE;
    FC_TRY(fourcolor__list_outward(network, front[0], near, order->variables));
    for (uint32_t i = 0; i < near; i++) {
        const uint32_t variable = order->variables[i];
        for (uint32_t j = 0; j < width; j++) {
            if (front[j] == variable) {
                fc_slice_on(&tree->slicing, variable);
            }
        }
        start = start == FC_NONE && !fc_is_sliced(&tree->slicing, variable) ? variable : start;
    }
    return tree->slicing.count < width ? run_sweep(tree, start, false, order, &q) : FOURCOLOR_OK;
}
