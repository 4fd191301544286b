/* The inner loops of annealing. Counting bits is most of them, so they are kernels. */
#include "exact/draft.h"

#include "support/kernel.h"

typedef struct extent {
    unsigned variables, shortfall;
} extent;

FC_KERNEL_BODY void count_in(extent *e, const fc_draft *d, size_t word, uint64_t members)
{
    const uint64_t *planes = d->planes + word * FC_PLANES;
    e->variables += fc_state_count(members & planes[FC_FREE]);
    e->shortfall += fc_state_count(members & planes[FC_SHORT_BY_ONE]) +
                    2 * fc_state_count(members & planes[FC_SHORT_BY_TWO]);
}

FC_KERNEL_BODY double power(const double *powers, unsigned exponent)
{
    return powers[exponent < FC_POWERS ? exponent : FC_POWERS - 1];
}

FC_KERNEL_BODY double entries_of(const fc_draft *d, extent e)
{
    return power(d->states_to, e.variables) * power(d->unit_to, e.shortfall);
}

FC_KERNEL_BODY fc_table_cost cost_of_table(const fc_draft *d, extent e, double bits)
{
    const double entries = entries_of(d, e);
    const double digits = fc_likely_digits(
        d->arithmetic, bits, e.variables * d->network->log_states + e.shortfall * d->log_unit);
    const double words = entries * power(d->most_over_likely, e.shortfall) * (1 + 0.5 * digits);
    const double excess = fc_max(words * d->per_table_words, 1);
    const double penalty = (excess * excess) * (excess * excess);
    fc_table_cost cost = fc_cost_of_table(entries, digits);
    cost.work *= penalty;
    return cost;
}

FC_KERNEL_BODY double measure(const fc_draft *d, fc_draft_node *nodes, size_t words)
{
    double work = d->node_count * FC_WORK_OF_NODE;
    for (uint32_t node = 0; node < d->node_count; node++) {
        extent own = {0, 0};
        for (size_t w = 0; w < words; w++) {
            count_in(&own, d, w, d->sets[node * words + w]);
        }
        nodes[node] = d->nodes[node];
        nodes[node].table = cost_of_table(d, own, nodes[node].bits);
        work += nodes[node].table.work;
    }
    for (uint32_t node = d->leaves; node < d->node_count; node++) {
        const uint32_t left = nodes[node].children[0];
        const uint32_t right = nodes[node].children[1];
        extent terms = {0, 0};
        for (size_t w = 0; w < words; w++) {
            count_in(&terms, d, w, d->sets[left * words + w] | d->sets[right * words + w]);
        }
        nodes[node].product_work = fc_product_work(d->arithmetic, entries_of(d, terms),
                                                   &nodes[left].table, &nodes[right].table);
        work += nodes[node].product_work;
    }
    return work;
}

/* Tries to turn ((staying, leaving), entering) into ((staying, entering), leaving). */
FC_KERNEL_BODY void rotate(fc_draft *d, uint32_t top, size_t words)
{
    fc_draft_node *nodes = d->nodes;
    const uint32_t dice = fc_draw_below(&d->random, 4 * FC_THRESHOLDS);
    uint32_t *upper = nodes[top].children;
    const unsigned side = (dice & 1) ^ (upper[dice & 1] < d->leaves);
    const uint32_t middle = upper[side];
    if (middle < d->leaves) {
        return;
    }
    uint32_t *lower = nodes[middle].children;
    const unsigned moved = dice >> 1 & 1;
    const uint32_t staying = lower[1 - moved];
    const uint32_t leaving = lower[moved];
    const uint32_t entering = upper[1 - side];
    uint64_t *sets = d->sets;
    extent lower_terms = {0, 0};
    extent upper_terms = {0, 0};
    extent table = {0, 0};
    for (size_t w = 0; w < words; w++) {
        const uint64_t inside = sets[staying * words + w] | sets[entering * words + w];
        const uint64_t open = inside & (sets[leaving * words + w] | sets[top * words + w]);
        count_in(&lower_terms, d, w, inside);
        count_in(&table, d, w, open);
        count_in(&upper_terms, d, w, open | sets[leaving * words + w]);
    }
    const double bits = nodes[staying].bits + nodes[entering].bits;
    const fc_table_cost own = cost_of_table(d, table, bits);
    const double lower_work = fc_product_work(d->arithmetic, entries_of(d, lower_terms),
                                              &nodes[staying].table, &nodes[entering].table);
    const double upper_work =
        fc_product_work(d->arithmetic, entries_of(d, upper_terms), &own, &nodes[leaving].table);
    const double before =
        nodes[middle].table.work + nodes[middle].product_work + nodes[top].product_work;
    if (own.work + lower_work + upper_work > before * d->thresholds[dice >> 2]) {
        return;
    }
    for (size_t w = 0; w < words; w++) {
        sets[middle * words + w] = (sets[staying * words + w] | sets[entering * words + w]) &
                                   (sets[leaving * words + w] | sets[top * words + w]);
    }
    lower[moved] = entering;
    upper[1 - side] = leaving;
    nodes[middle].bits = bits;
    nodes[middle].table = own;
    nodes[middle].product_work = lower_work;
    nodes[top].product_work = upper_work;
}

FC_KERNEL_BODY void sweep(fc_draft *d, uint32_t end)
{
    for (uint32_t node = d->leaves; node < end; node++) {
        switch (d->words) {
        case 1:
            rotate(d, node, 1);
            break;
        case 2:
            rotate(d, node, 2);
            break;
        case 3:
            rotate(d, node, 3);
            break;
        default:
            rotate(d, node, d->words);
        }
    }
}

FC_WIDE_KERNEL void sweep_widely(fc_draft *draft, uint32_t end)
{
    sweep(draft, end);
}

FC_WIDE_KERNEL double measure_widely(const fc_draft *draft, fc_draft_node *nodes)
{
    return measure(draft, nodes, draft->words);
}

void fourcolor__sweep_draft(fc_draft *draft, uint32_t end)
{
    if (fc_wide_kernels(draft->network->run)) {
        sweep_widely(draft, end);
    } else {
        sweep(draft, end);
    }
}

double fourcolor__measure_draft(const fc_draft *draft, fc_draft_node *nodes)
{
    return fc_wide_kernels(draft->network->run) ? measure_widely(draft, nodes)
                                                : measure(draft, nodes, draft->words);
}
