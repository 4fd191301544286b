#include "flow/walks/islands.h"

#include "flow/walks/reduce.h"

static const unsigned CYCLE_LENGTHS[] = {7, 5, 4};

/* The search slows a larger network down by more than it is likely to gain. */
enum { MOST_SEARCHED_NODES = 150000 };

static fourcolor_status mark_cycles(fc_run *run, const fc_network *network, unsigned length,
                                    uint32_t *number, uint32_t *count)
{
    *count = 0;
    for (uint32_t node = 1; node <= network->count; node++) {
        number[node] = fourcolor__is_on_cycle(network, node, length) ? ++*count : 0;
        FC_TRY(fc_poll_at(run, 64 * (size_t)node + 63));
    }
    return FOURCOLOR_OK;
}

/* Each node gets a gadget of its own, as reducing changes them. */
static fourcolor_status copy_marked(fc_run *run, const fc_network *network, const uint32_t *number,
                                    fc_network *part)
{
    part->nodes = fourcolor__allocate(&run->memory, (size_t)part->count + 1, sizeof(fc_node));
    part->gadgets = fourcolor__allocate(&run->memory, (size_t)part->count + 1, sizeof(fc_gadget));
    if (!part->nodes || !part->gadgets) {
        return fc_memory_failure(&run->memory);
    }
    part->kind_count = part->count + 1;
    part->nodes[0] = network->nodes[0];
    for (uint32_t node = 1; node <= network->count; node++) {
        if (number[node] != 0) {
            fc_node copy = {.kind = number[node]};
            for (unsigned port = 0; port < 3; port++) {
                const uint32_t across = network->nodes[node].across[port];
                const uint32_t neighbor = number[fc_node_of(across)];
                copy.across[port] =
                    neighbor ? fc_slot(neighbor, fc_port_of(across)) : FC_TO_NOTHING;
            }
            part->nodes[number[node]] = copy;
            part->gadgets[number[node]] = network->gadgets[network->nodes[node].kind];
        }
    }
    return fourcolor__poll(run);
}

static fourcolor_status take_apart(fc_run *run, fc_network *network, const uint32_t *number,
                                   fc_network *part, bool *is_apart)
{
    FC_TRY(copy_marked(run, network, number, part));
    FC_TRY(fourcolor__reduce(run, part));
    *is_apart = true;
    for (uint32_t node = 1; node <= part->count; node++) {
        *is_apart = *is_apart && !fc_has_edge(&part->nodes[node]);
    }
    if (*is_apart) {
        network->ln_base = fc_add(network->ln_base, part->ln_base);
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__find_islands(fc_run *run, fc_network *network, uint32_t *number,
                                         uint32_t *count)
{
    const size_t bytes = ((size_t)network->count + 1) * sizeof *number;
    const bool may_try = !network->has_sinks && network->count <= MOST_SEARCHED_NODES &&
                         !(run->switches & FC_NO_REDUCTIONS);
    number[0] = 0;
    for (size_t i = 0; may_try && i < sizeof CYCLE_LENGTHS / sizeof *CYCLE_LENGTHS; i++) {
        FC_TRY(mark_cycles(run, network, CYCLE_LENGTHS[i], number, count));
        fc_network part = {.colors = network->colors, .count = *count};
        bool is_apart = false;
        const fourcolor_status status = take_apart(run, network, number, &part, &is_apart);
        fourcolor__network_release(run, &part);
        if (status != FOURCOLOR_OK || is_apart) {
            return status;
        }
    }
    *count = 0;
    return fourcolor__fill(run, number, 0, bytes);
}

fourcolor_status fourcolor__cut_out_islands(fc_run *run, const fc_network *network,
                                            fc_network *islands)
{
    *islands = *network;
    islands->count = network->count - network->mainland;
    islands->nodes = fourcolor__allocate(&run->memory, (size_t)islands->count + 1, sizeof(fc_node));
    if (!islands->nodes) {
        return fc_memory_failure(&run->memory);
    }
    islands->nodes[0] = network->nodes[0];
    for (uint32_t node = 1; node <= islands->count; node++) {
        islands->nodes[node] = network->nodes[network->mainland + node];
        for (unsigned port = 0; port < 3; port++) {
            uint32_t *across = &islands->nodes[node].across[port];
            *across = fc_node_of(*across) > network->mainland
                          ? *across - fc_slot(network->mainland, 0)
                          : FC_TO_NOTHING;
        }
    }
    return FOURCOLOR_OK;
}
