#include "flow/walks/reduce.h"

#include "flow/walks/clusters.h"
#include "support/kernel.h"

/* Clusters are sought from cycles this short. A lattice has many such cycles and no cluster. */
enum { CLUSTER_CYCLE = 5, FREE_SEARCHES = 256, SEARCHES_PER_CLUSTER = 8 };
/* The larger the network, the less a rare cluster matters, and the fewer nodes are tried for free.
 */
enum { FREE_NODES_BY_SIZE = INT32_MAX, NODES_PER_CLUSTER = 256 };

enum { AHEAD = 4 };

typedef struct reducer {
    fc_run *run;
    fc_network *network;
    fc_product factors;
    uint32_t *waiting; /* nodes to look at again */
    size_t waiting_count;
} reducer;

static uint32_t *across_of(const reducer *work, uint32_t slot)
{
    return &work->network->nodes[fc_node_of(slot)].across[fc_port_of(slot)];
}

static bool may_merge(const reducer *work, uint32_t slot)
{
    return slot > FC_BEFORE_ALL && !fc_has_sink(&work->network->nodes[fc_node_of(slot)]);
}

static uint32_t turned(uint32_t slot, unsigned turns)
{
    return fc_slot(fc_node_of(slot), (fc_port_of(slot) + turns) % 3);
}

static uint32_t third_slot(uint32_t one, uint32_t other)
{
    return fc_slot(fc_node_of(one), 3 - fc_port_of(one) - fc_port_of(other));
}

static fc_gadget gadget_from(const reducer *work, uint32_t first, uint32_t second)
{
    const fc_network *network = work->network;
    return fourcolor__gadget_turned(&network->gadgets[network->nodes[fc_node_of(first)].kind],
                                    fc_port_of(first), fc_port_of(second));
}

static fourcolor_status look_again(reducer *work, uint32_t node)
{
    uint32_t *waiting = fourcolor__reserve(&work->run->memory, work->waiting,
                                           work->waiting_count + 1, sizeof *waiting);
    if (!waiting) {
        return fc_memory_failure(&work->run->memory);
    }
    work->waiting = waiting;
    waiting[work->waiting_count++] = node;
    return FOURCOLOR_OK;
}

static fourcolor_status store_gadget(reducer *work, const fc_gadget *gadget, uint32_t *kind)
{
    fc_network *network = work->network;
    if (*kind == FC_PLAIN_KIND) {
        fc_gadget *gadgets = fourcolor__reserve(&work->run->memory, network->gadgets,
                                                (size_t)network->kind_count + 1, sizeof *gadgets);
        if (!gadgets) {
            return fc_memory_failure(&work->run->memory);
        }
        network->gadgets = gadgets;
        *kind = network->kind_count++;
    }
    network->gadgets[*kind] = *gadget;
    return FOURCOLOR_OK;
}

/* The nodes of the outer slots become the first of them, whose ports are those slots in order. */
static fourcolor_status merge(reducer *work, const uint32_t *outer, unsigned count,
                              const fc_gadget *gadget)
{
    fc_node *nodes = work->network->nodes;
    const uint32_t node = fc_node_of(outer[0]);
    fc_node merged = {.kind = FC_PLAIN_KIND};
    for (unsigned port = 0; port < count; port++) {
        const uint32_t across = *across_of(work, outer[port]);
        merged.across[port] = across;
        for (unsigned other = 0; other < count; other++) {
            merged.across[port] =
                across == outer[other] ? fc_slot(node, other) : merged.across[port];
        }
        const uint32_t kind = nodes[fc_node_of(outer[port])].kind;
        merged.kind = kind > merged.kind ? kind : merged.kind;
    }
    FC_TRY(store_gadget(work, gadget, &merged.kind));
    for (unsigned port = 0; port < count; port++) {
        nodes[fc_node_of(outer[port])] = (fc_node){.kind = FC_PLAIN_KIND};
    }
    nodes[node] = merged;
    for (unsigned port = 0; port < count; port++) {
        if (merged.across[port] > FC_BEFORE_ALL) {
            *across_of(work, merged.across[port]) = fc_slot(node, port);
        }
    }
    return look_again(work, node);
}

/* No flow takes the only edge of a node. */
static fourcolor_status cut_leaf(reducer *work, uint32_t slot)
{
    const uint32_t across = *across_of(work, slot);
    *across_of(work, slot) = FC_TO_NOTHING;
    *across_of(work, across) = FC_TO_NOTHING;
    return look_again(work, fc_node_of(across));
}

/* A node whose only edges are at `near` and `far` joins the neighbour across `near`. */
static fourcolor_status absorb_link(reducer *work, uint32_t near, uint32_t far)
{
    const uint32_t entry = *across_of(work, near);
    const fc_gadget link = gadget_from(work, near, far);
    const fc_gadget neighbor = gadget_from(work, entry, turned(entry, 1));
    const fc_gadget gadget = fourcolor__gadget_extended(work->network->colors, &neighbor, &link);
    return merge(work, (uint32_t[]){far, turned(entry, 1), turned(entry, 2)}, 3, &gadget);
}

/* `onward` has, for each node of the ring, the slot that leads to the next. */
static fourcolor_status close_ring(reducer *work, const uint32_t *onward, unsigned count)
{
    uint32_t outer[3];
    fc_gadget parts[3];
    for (unsigned i = 0; i < count; i++) {
        outer[i] = third_slot(onward[i], *across_of(work, onward[(i + count - 1) % count]));
        parts[i] = gadget_from(work, outer[i], onward[i]);
    }
    fc_gadget ring;
    fourcolor__product_times(&work->factors,
                             fourcolor__gadget_ring(work->network->colors, parts, count, &ring));
    return merge(work, outer, count, &ring);
}

/* The length of a ring of up to three nodes that starts with onward[0], or 0 if there is none. */
static unsigned find_ring(const reducer *work, uint32_t *onward, unsigned length)
{
    const uint32_t entry = *across_of(work, onward[length - 1]);
    for (unsigned i = 0; i < length; i++) {
        if (fc_node_of(entry) == fc_node_of(onward[i])) {
            return i == 0 ? length : 0;
        }
    }
    if (length == 3 || !may_merge(work, entry)) {
        return 0;
    }
    unsigned found = 0;
    for (unsigned turns = 1; turns < 3 && found == 0; turns++) {
        onward[length] = turned(entry, turns);
        found = find_ring(work, onward, length + 1);
    }
    return found;
}

static fourcolor_status reduce_at(reducer *work, uint32_t node)
{
    if (!may_merge(work, fc_slot(node, 0))) {
        return FOURCOLOR_OK;
    }
    uint32_t slots[3];
    unsigned degree = 0;
    for (unsigned port = 0; port < 3; port++) {
        slots[degree] = fc_slot(node, port);
        degree += *across_of(work, slots[degree]) != FC_TO_NOTHING;
    }
    if (degree == 1) {
        return cut_leaf(work, slots[0]);
    }
    for (unsigned i = 0; degree == 2 && i < 2; i++) {
        const uint32_t across = *across_of(work, slots[i]);
        if (may_merge(work, across) && fc_node_of(across) != node) {
            return absorb_link(work, slots[i], slots[1 - i]);
        }
    }
    for (unsigned i = 0; i + 1 < degree; i++) {
        uint32_t onward[3] = {slots[i]};
        const unsigned length = find_ring(work, onward, 1);
        if (length > 0) {
            return close_ring(work, onward, length);
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status merge_cluster(reducer *work, const fc_cluster *cluster)
{
    fc_gadget gadget;
    fourcolor__product_times(&work->factors,
                             fourcolor__cluster_gadget(work->network, cluster, &gadget));
    FC_TRY(merge(work, cluster->outer, cluster->outer_count, &gadget));
    for (unsigned i = 0; i < cluster->count; i++) {
        if (cluster->nodes[i] != fc_node_of(cluster->outer[0])) {
            work->network->nodes[cluster->nodes[i]] = (fc_node){.kind = FC_PLAIN_KIND};
        }
    }
    return FOURCOLOR_OK;
}

/* This comes first, while the nodes are plain. Triangles are left to the cheaper rules. */
static fourcolor_status merge_clusters(reducer *work)
{
    const fc_network *network = work->network;
    size_t searches = FREE_SEARCHES;
    size_t last = FREE_NODES_BY_SIZE / ((size_t)network->count + 1) + NODES_PER_CLUSTER;
    for (uint32_t node = 1; searches > 0 && node <= last && node <= network->count; node++) {
        if (fourcolor__is_on_cycle(network, node, CLUSTER_CYCLE) &&
            !fourcolor__is_on_cycle(network, node, 3)) {
            fc_cluster cluster;
            searches--;
            if (fourcolor__find_cluster(network, node, &cluster)) {
                FC_TRY(merge_cluster(work, &cluster));
                searches += SEARCHES_PER_CLUSTER;
                last += NODES_PER_CLUSTER;
            }
            FC_TRY(fourcolor__poll(work->run));
        }
        FC_TRY(fc_poll_at(work->run, 16 * (size_t)node + 15));
    }
    return FOURCOLOR_OK;
}

/* The input's numbering may be random, and a search for a ring reads the nodes two steps away. */
FC_KERNEL_BODY void fetch_ahead(const fc_network *network, uint32_t node)
{
    const fc_node *nodes = network->nodes;
    for (unsigned port = 0; port < 2 && node + 2 * AHEAD <= network->count; port++) {
        __builtin_prefetch(&nodes[fc_node_of(nodes[node + 2 * AHEAD].across[port])]);
        const uint32_t *across = nodes[fc_node_of(nodes[node + AHEAD].across[port])].across;
        for (unsigned onward = 0; onward < 3; onward++) {
            __builtin_prefetch(&nodes[fc_node_of(across[onward])]);
        }
    }
}

static fourcolor_status reduce_all(reducer *work)
{
    FC_TRY(merge_clusters(work));
    size_t steps = 0;
    for (uint32_t node = 1; node <= work->network->count; node++) {
        fetch_ahead(work->network, node);
        FC_TRY(look_again(work, node));
        while (work->waiting_count > 0) {
            FC_TRY(reduce_at(work, work->waiting[--work->waiting_count]));
            FC_TRY(fc_poll_at(work->run, steps++));
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__reduce(fc_run *run, fc_network *network)
{
    reducer work = {.run = run, .network = network, .factors = FC_EMPTY_PRODUCT};
    const fourcolor_status status = reduce_all(&work);
    fourcolor__release(&run->memory, work.waiting);
    network->ln_base = fc_add(network->ln_base, fourcolor__product_ln(&work.factors));
    return status;
}
