#include "decay/arcs.h"

#include "decay/recursion.h"
#include "support/hash.h"

enum { MOST_SWEEPS = 32, TREE_ROUNDS = 64 };
static const double SETTLED = 1e-5;
/* On a grid this coarse, the messages hardly ever depend on the rounding mode. */
static const double GRID = 0x1p22;

/* Adding half a step more than a ceiling needs keeps the message above the true chance. */
static float message_for(double odds)
{
    return (float)(fc_min((int32_t)(GRID / (1 + odds) + 1.5), GRID) / GRID);
}

/* The message on a regular tree of about the mean degree. */
static float tree_message(const fc_problem *graph)
{
    const unsigned children = (unsigned)(fc_branching(graph) + 0.5);
    const bool is_matching = fc_is_matching(graph->rules);
    double out = 1;
    double odds = 0;
    for (unsigned round = 0; round < TREE_ROUNDS; round++) {
        odds = fc_activity(graph->rules) * (is_matching ? children * out : 1);
        for (unsigned i = 0; !is_matching && i < children; i++) {
            odds *= out;
        }
        out = 0.5 * (out + 1 / (1 + odds));
    }
    return message_for(odds);
}

static fourcolor_status pair_up(fc_run *run, const fc_problem *graph, fc_arc *arcs)
{
    const float message = tree_message(graph);
    for (uint32_t parent = 0; parent < graph->vertex_count; parent++) {
        for (uint32_t arc = graph->first[parent]; arc < graph->first[parent + 1]; arc++) {
            FC_TRY(fc_poll_at(run, arc));
            const uint32_t child = graph->neighbors[arc];
            const uint32_t back = graph->first[child] + fc_place_among(graph, child, parent);
            arcs[arc] = (fc_arc){child, back, message, fc_degree(graph, child) - 1};
        }
    }
    return FOURCOLOR_OK;
}

/* Renews the messages that each vertex sends, and sets the greatest change. */
static fourcolor_status sweep(fc_run *run, const fc_problem *graph, fc_arc *arcs, double *change)
{
    const bool is_matching = fc_is_matching(graph->rules);
    const double activity = fc_activity(graph->rules);
    *change = 0;
    for (uint32_t vertex = 0; vertex < graph->vertex_count; vertex++) {
        const uint32_t begin = graph->first[vertex];
        const uint32_t end = graph->first[vertex + 1];
        double all = !is_matching;
        for (uint32_t arc = begin; arc < end; arc++) {
            all = is_matching ? all + arcs[arc].message : all * arcs[arc].message;
        }
        for (uint32_t arc = begin; arc < end; arc++) {
            FC_TRY(fc_poll_at(run, arc));
            const double own = arcs[arc].message;
            const float message = message_for(activity * (is_matching ? all - own : all / own));
            float *sent = &arcs[arcs[arc].back].message;
            *change = fc_max(*change, fabsf(message - *sent));
            *sent = message;
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__fill_arcs(fc_run *run, const fc_problem *graph, fc_arc *arcs,
                                      uint64_t *hash)
{
    FC_TRY(pair_up(run, graph, arcs));
    double change = 1;
    for (unsigned sweeps = 0; sweeps < MOST_SWEEPS && change > SETTLED; sweeps++) {
        FC_TRY(sweep(run, graph, arcs, &change));
    }
    *hash = 0;
    for (uint32_t arc = 0; arc < 2 * graph->edge_count; arc++) {
        FC_TRY(fc_poll_at(run, arc));
        *hash = fc_hash(*hash, (uint32_t)(arcs[arc].message * GRID));
    }
    return FOURCOLOR_OK;
}
