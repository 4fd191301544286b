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
        unsigned back = 0;
        while (fc_neighbors(problem, neighbor)[back] != vertex) {
            back++;
        }
        node.across[port] = fc_slot(neighbor + 1, back);
    }
    for (unsigned port = degree; port < degree + sinks_of(problem, vertex); port++) {
        node.across[port] = FC_TO_SINK;
    }
    return node;
}

static fourcolor_status copy_problem(fc_run *run, const fc_problem *problem, fc_network *network)
{
    network->nodes = fourcolor__allocate(&run->memory, (size_t)network->count + 1, sizeof(fc_node));
    network->gadgets = fourcolor__allocate(&run->memory, 1, sizeof(fc_gadget));
    if (!network->nodes || !network->gadgets) {
        return fc_memory_failure(&run->memory);
    }
    network->gadgets[FC_PLAIN_KIND] = FC_PLAIN_GADGET;
    network->nodes[0] = (fc_node){.kind = FC_PLAIN_KIND};
    uint32_t with_sinks[4] = {0};
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        network->nodes[v + 1] = node_for(problem, v);
        with_sinks[sinks_of(problem, v)]++;
        FC_TRY(fc_poll_at(run, v));
    }
    network->has_sinks = with_sinks[0] < problem->vertex_count;
    const unsigned colors = network->colors;
    network->ln_base =
        fc_mul(fc_point(problem->edge_count), fourcolor__ln(fc_ratio(colors - 1, colors)));
    for (unsigned sinks = 0; sinks < 4; sinks++) {
        const fc_interval ln_list = fourcolor__ln(fc_point(colors - sinks));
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
