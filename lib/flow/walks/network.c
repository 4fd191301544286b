#include "flow/walks/network.h"

#include "flow/walks/islands.h"
#include "flow/walks/reduce.h"

static bool returns_within(const fc_node *nodes, uint32_t origin, uint32_t entry, unsigned edges)
{
    const uint32_t node = fc_node_of(entry);
    if (node == origin || node == 0 || edges == 1) {
        return node == origin;
    }
    const uint32_t *across = nodes[node].across;
    return returns_within(nodes, origin, across[fc_next_port(fc_port_of(entry))], edges - 1) ||
           returns_within(nodes, origin, across[fc_previous_port(fc_port_of(entry))], edges - 1);
}

bool fourcolor__is_on_cycle(const fc_network *network, uint32_t node, unsigned length)
{
    const fc_node *nodes = network->nodes;
    return returns_within(nodes, node, nodes[node].across[0], length) ||
           returns_within(nodes, node, nodes[node].across[1], length);
}

static unsigned sinks_of(const fc_problem *problem, uint32_t vertex)
{
    return problem->rules->states - fc_state_count(fc_list(problem, vertex));
}

static fc_node node_for(const fc_problem *problem, uint32_t vertex)
{
    fc_node node = {.kind = FC_PLAIN_KIND};
    const unsigned degree = fc_degree(problem, vertex);
    for (unsigned port = 0; port < degree; port++) {
        const uint32_t neighbor = fc_neighbors(problem, vertex)[port];
        node.across[port] = fc_slot(neighbor + 1, fc_place_among(problem, neighbor, vertex));
    }
    for (unsigned port = degree; port < degree + sinks_of(problem, vertex); port++) {
        node.across[port] = FC_TO_SINK;
    }
    return node;
}

/* The sinks of the first colour met, and of the others. The slots are whole only if they fit. */
typedef struct sink_census {
    fc_states colors, first;
    unsigned count[2];
    uint32_t slots[2][3];
} sink_census;

static void enter_sinks(sink_census *census, const fc_problem *problem, uint32_t vertex)
{
    uint32_t slot = fc_slot(vertex + 1, fc_degree(problem, vertex));
    for (fc_states left = fc_all_states(problem->rules) & ~fc_list(problem, vertex); left;
         left &= left - 1) {
        const fc_states color = left & ~(left - 1);
        census->first = census->colors ? census->first : color;
        census->colors |= color;
        const unsigned pin = color != census->first;
        census->slots[pin][census->count[pin]++ % 3] = slot++;
    }
}

static void join(fc_network *network, uint32_t slot, uint32_t other)
{
    network->nodes[fc_node_of(slot)].across[fc_port_of(slot)] = other;
    network->nodes[fc_node_of(other)].across[fc_port_of(other)] = slot;
}

/*
 * The sinks of one pinned vertex, or of a pinned edge, only break the symmetry of the colours. They
 * become free nodes again, as the second order and the reductions cannot pass a sink.
 */
static void unpin(fc_network *network, const sink_census *census)
{
    const unsigned pins = fc_state_count(census->colors);
    if (pins == 0 || pins > 2 || census->count[0] + pins > 4 || census->count[1] + pins > 4) {
        return;
    }
    for (unsigned pin = 0; pin < pins; pin++) {
        network->nodes[++network->count] = (fc_node){.kind = FC_PLAIN_KIND};
        for (unsigned port = 0; port < census->count[pin]; port++) {
            join(network, fc_slot(network->count, port), census->slots[pin][port]);
        }
    }
    if (pins == 2) {
        join(network, fc_slot(network->count - 1, 2), fc_slot(network->count, 2));
    }
    network->has_sinks = false;
}

static fourcolor_status copy_problem(fc_run *run, const fc_problem *problem, fc_network *network)
{
    network->nodes = fourcolor__allocate(&run->memory, (size_t)network->count + 3, sizeof(fc_node));
    network->gadgets = fourcolor__allocate(&run->memory, 1, sizeof(fc_gadget));
    if (!network->nodes || !network->gadgets) {
        return fc_memory_failure(&run->memory);
    }
    network->gadgets[FC_PLAIN_KIND] = FC_PLAIN_GADGET;
    network->nodes[0] = (fc_node){.kind = FC_PLAIN_KIND};
    uint32_t with_sinks[4] = {0};
    sink_census census = {0};
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        network->nodes[v + 1] = node_for(problem, v);
        with_sinks[sinks_of(problem, v)]++;
        enter_sinks(&census, problem, v);
        FC_TRY(fc_poll_at(run, v));
    }
    network->has_sinks = with_sinks[0] < problem->vertex_count;
    if (!(run->switches & FC_NO_REDUCTIONS)) {
        unpin(network, &census);
    }
    const unsigned colors = network->colors;
    /* An unpinned sink is an edge instead, and the new nodes cancel against their symmetry. */
    const uint32_t unpinned = network->has_sinks ? 0 : census.count[0] + census.count[1];
    network->ln_base = fc_mul(fc_point((double)problem->edge_count + unpinned),
                              fourcolor__ln(fc_ratio(colors - 1, colors)));
    for (unsigned sinks = 0; sinks < 4; sinks++) {
        const fc_interval ln_list = fourcolor__ln(fc_point(colors - sinks * network->has_sinks));
        network->ln_base = fc_add(network->ln_base, fc_mul(fc_point(with_sinks[sinks]), ln_list));
    }
    return FOURCOLOR_OK;
}

typedef struct renumbering {
    const fc_node *old;
    uint32_t *number; /* by old node; 0 until it is met */
    fc_node *nodes;
    uint32_t count;
} renumbering;

static uint32_t number_of(renumbering *order, uint32_t old)
{
    if (order->number[old] == 0) {
        order->number[old] = ++order->count;
        order->nodes[order->count] = order->old[old];
    }
    return order->number[old];
}

static void link_anew(renumbering *order, uint32_t node)
{
    uint32_t *across = order->nodes[node].across;
    for (unsigned port = 0; port < 3; port++) {
        if (across[port] > FC_BEFORE_ALL) {
            const uint32_t neighbor = number_of(order, fc_node_of(across[port]));
            across[port] = fc_slot(neighbor, fc_port_of(across[port]));
        }
    }
}

/* The islands go last, and nodes without an edge are dropped. */
static fourcolor_status search_breadth_first(fc_run *run, fc_network *network, renumbering *order)
{
    const uint32_t old_count = network->count;
    uint32_t islands;
    FC_TRY(fourcolor__find_islands(run, network, order->number, &islands));
    network->count = 0;
    for (uint32_t old = 1; old <= old_count; old++) {
        network->count += fc_has_edge(&order->old[old]);
        FC_TRY(fc_poll_at(run, old));
    }
    network->mainland = network->count - islands;
    for (uint32_t old = 1; islands > 0 && old <= old_count; old++) {
        if (order->number[old] != 0) {
            order->number[old] += network->mainland;
            order->nodes[order->number[old]] = order->old[old];
        }
    }
    order->nodes[0] = order->old[0];
    uint32_t root = 0;
    for (uint32_t node = 1; node <= network->count; node++) {
        while (node <= network->mainland && order->count < node) {
            if (fc_has_edge(&order->old[++root])) {
                (void)number_of(order, root);
            }
            FC_TRY(fc_poll_at(run, root));
        }
        link_anew(order, node);
        FC_TRY(fc_poll_at(run, node));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status renumber(fc_run *run, fc_network *network)
{
    const size_t size = (size_t)network->count + 1;
    renumbering order = {network->nodes, fourcolor__allocate(&run->memory, size, sizeof(uint32_t)),
                         fourcolor__allocate(&run->memory, size, sizeof(fc_node)), 0};
    const fourcolor_status status = order.number && order.nodes
                                        ? search_breadth_first(run, network, &order)
                                        : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, order.number);
    fourcolor__release(&run->memory, network->nodes);
    network->nodes = order.nodes;
    return status;
}

static fourcolor_status tabulate_steps(fc_run *run, fc_network *network)
{
    network->steps = fourcolor__allocate(&run->memory, network->kind_count, sizeof(fc_steps));
    if (network->has_sinks) {
        network->to_sinks =
            fourcolor__allocate(&run->memory, (size_t)network->count + 1, 3 * sizeof(float));
    }
    if (!network->steps || (network->has_sinks && !network->to_sinks)) {
        return fc_memory_failure(&run->memory);
    }
    for (uint32_t kind = 0; kind < network->kind_count; kind++) {
        network->steps[kind] = fourcolor__gadget_steps(network->colors, &network->gadgets[kind],
                                                       kind == FC_PLAIN_KIND);
        network->mean_error = fc_max(network->mean_error, network->steps[kind].mean_error);
        FC_TRY(fc_poll_at(run, kind));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__network_build(fc_run *run, const fc_problem *problem,
                                          fc_network *network)
{
    const unsigned colors = problem->rules->states;
    *network = (fc_network){.colors = colors,
                            .count = problem->vertex_count,
                            .kind_count = 1,
                            .past_edge = {1, 1},
                            .discount = fc_ratio(colors - 1, colors).hi};
    FC_TRY(copy_problem(run, problem, network));
    if (!(run->switches & FC_NO_REDUCTIONS)) {
        FC_TRY(fourcolor__reduce(run, network));
    }
    FC_TRY(renumber(run, network));
    return tabulate_steps(run, network);
}

void fourcolor__network_release(fc_run *run, fc_network *network)
{
    fourcolor__release(&run->memory, network->nodes);
    fourcolor__release(&run->memory, network->gadgets);
    fourcolor__release(&run->memory, network->steps);
    fourcolor__release(&run->memory, network->to_sinks);
    *network = (fc_network){0};
}
