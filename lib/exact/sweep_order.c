#include "exact/order.h"

static const double WORK_OF_LOOK = 5e-9;

typedef struct queue {
    const fc_network *network;
    bool *seen; /* by variable */
    uint32_t *variables;
    uint32_t count, room;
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

/* The front stands in the queue after the `done` variables, oldest first. */
static void bring_best_forward(queue *q, uint32_t done)
{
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

static fourcolor_status sweep(queue *q, const fc_slicing *slicing, uint32_t start, fc_order *order)
{
    FC_TRY(open_queue(q));
    for (uint32_t level = 0; level < slicing->count; level++) {
        q->seen[slicing->variables[level]] = true;
    }
    append(q, start);
    for (uint32_t done = 0, spare = 0; done < q->room; done++) {
        for (; q->count == done; spare++) {
            FC_TRY(fc_poll_at(q->network->run, spare));
            append(q, spare);
        }
        bring_best_forward(q, done);
        FC_TRY(append_neighbors(q, q->variables[done]));
        const uint32_t width = q->count - done - 1;
        order->width = width > order->width ? width : order->width;
        order->work += WORK_OF_LOOK * FC_MAX_ARITY * (width + 1);
        if (width > order->limit) {
            return FOURCOLOR_OK;
        }
    }
    order->found = true;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__order_by_sweep(const fc_tree *tree, fc_order *order)
{
    const fc_network *network = tree->network;
    const uint32_t count = network->variable_count;
    FC_TRY(fourcolor__list_outward(network, 0, count, order->variables));
    const uint32_t farthest = order->variables[count - 1];
    queue q = {network, NULL, order->variables, 0, count - tree->slicing.count, 0};
    const fourcolor_status status = sweep(&q, &tree->slicing, farthest, order);
    fourcolor__release(&network->run->memory, q.seen);
    return status;
}
