/*
 * For matchings the first variables are the edges, and a vertex allows one of its edges at most.
 * Past degree 3 its edges are added up along a chain, whose further variables are partial sums.
 */
#include "exact/network.h"

enum { AT_MOST_ONE = 0x17, THIRD_IS_SUM = 0x61 };

typedef struct chains {
    fc_network *network;
    uint32_t *edge_at; /* by place in the problem's neighbours */
    uint32_t *next;    /* by vertex: a place among its neighbours */
    uint32_t *missing; /* by vertex: the edges not yet in its chain */
    uint32_t *path;
} chains;

static fourcolor_status number_edges(chains *c)
{
    const fc_problem *problem = c->network->problem;
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        FC_TRY(fc_poll_at(c->network->run, v));
        c->next[v] = problem->first[v];
        c->missing[v] = fc_degree(problem, v);
        c->network->factors[c->network->factor_count++] =
            (fc_factor){.kind = FC_TRUTH, .truth = AT_MOST_ONE};
    }
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        for (uint32_t i = c->next[v]; i < problem->first[v + 1]; i++) {
            FC_TRY(fc_poll_at(c->network->run, c->network->variable_count));
            c->edge_at[c->next[problem->neighbors[i]]++] = c->network->variable_count;
            c->edge_at[i] = c->network->variable_count++;
        }
        c->next[v] = FC_NONE;
    }
    return FOURCOLOR_OK;
}

static void extend_chain(chains *c, uint32_t vertex, uint32_t edge)
{
    fc_network *network = c->network;
    fc_factor *last = &network->factors[vertex];
    if (--c->missing[vertex] > 0 && last->arity == 2) {
        const uint32_t sum = network->variable_count++;
        network->factors[network->factor_count++] =
            (fc_factor){{last->variables[0], last->variables[1], sum}, 3, FC_TRUTH, THIRD_IS_SUM};
        last->variables[0] = sum;
        last->arity = 1;
    }
    last->variables[last->arity++] = edge;
}

static fourcolor_status enter(chains *c, uint32_t vertex)
{
    const fc_problem *problem = c->network->problem;
    c->next[vertex] = problem->first[vertex];
    for (uint32_t i = problem->first[vertex]; i < problem->first[vertex + 1]; i++) {
        FC_TRY(fc_poll_at(c->network->run, i));
        extend_chain(c, problem->neighbors[i], c->edge_at[i]);
    }
    return FOURCOLOR_OK;
}

/* Depth first, so that a hub's chain runs along its rim however the rim is numbered. */
static fourcolor_status link_chains(chains *c)
{
    const fc_problem *problem = c->network->problem;
    c->path[0] = 0;
    FC_TRY(enter(c, 0));
    for (size_t length = 1, step = 0; length > 0; step++) {
        FC_TRY(fc_poll_at(c->network->run, step));
        const uint32_t u = c->path[length - 1];
        if (c->next[u] == problem->first[u + 1]) {
            length--;
            continue;
        }
        const uint32_t v = problem->neighbors[c->next[u]++];
        if (c->next[v] == FC_NONE) {
            c->path[length++] = v;
            FC_TRY(enter(c, v));
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__add_matching_factors(fc_network *network)
{
    fc_memory *memory = &network->run->memory;
    const size_t n = network->problem->vertex_count;
    uint32_t *space = fourcolor__allocate(memory, 3 * n + 2 * (size_t)network->problem->edge_count,
                                          sizeof *space);
    if (!space) {
        return fc_memory_failure(memory);
    }
    chains c = {network, space + 3 * n, space, space + n, space + 2 * n};
    fourcolor_status status = number_edges(&c);
    if (status == FOURCOLOR_OK) {
        status = link_chains(&c);
    }
    fourcolor__release(memory, space);
    return status;
}
