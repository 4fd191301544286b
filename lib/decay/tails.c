#include "decay/tails.h"

#include "decay/scratch.h"
#include "decay/warm.h"

static const double MOST_BYTES = 0x1p28;
/* A hub would make a tail slow to build, and a larger tail loses what it saves to the caches. */
enum { MOST_DEGREE = 256, MOST_SIZE = 70 };
/* Every deleted vertex spoils the tails around it, which small graphs feel most. */
enum { SMALL_GRAPH = 4096, MOST_SIZE_IF_SMALL = 40 };

/* The vertices of a tail, in a regular graph of the mean degree. */
static double tail_size(double branching, int32_t height)
{
    double size = 0;
    for (int32_t level = 0; level < height; level++) {
        size = branching * (size + 1);
    }
    return size;
}

static uint16_t room_for(const fc_problem *graph, int32_t height)
{
    const double size = fc_min(tail_size(graph->max_degree - 1, height),
                               2 * tail_size(fc_branching(graph), height));
    return (uint16_t)(FC_TAIL_STRIDE * ceil(size / FC_TAIL_STRIDE));
}

/*
 * A tail pays for its building only under a walk that is taller, and is of no use if it covers so
 * much of the graph that it mostly meets the walk.
 */
int32_t fourcolor__tail_height(const fc_run *run, const fc_problem *graph, int32_t depth)
{
    const double branching = fc_branching(graph);
    /* The leaves of a tail ignore the marks, which would spoil a walk deep enough to be exact. */
    if (run->switches & FC_NO_MEMO || branching < FC_LEAST_BRANCHING ||
        graph->max_degree > MOST_DEGREE || (uint32_t)depth + 1 >= graph->vertex_count) {
        return 0;
    }
    const double most_size = graph->vertex_count > SMALL_GRAPH
                                 ? MOST_SIZE
                                 : fc_min(graph->vertex_count / 4.0, MOST_SIZE_IF_SMALL);
    const int32_t margin = graph->vertex_count > FC_CACHED_VERTICES ? 10 : 5;
    int32_t height = 0;
    for (; height < FC_TALLEST_TAIL; height++) {
        const double size = tail_size(branching, height + 1);
        if (size > most_size || 2 * (height + 1) + margin > depth ||
            2.0 * graph->edge_count * 2 * (sizeof(fc_tail) + size * sizeof(uint32_t)) >
                MOST_BYTES) {
            break;
        }
    }
    return height >= FC_LOWEST_TAIL ? height : 0;
}

/* A smooth power, so that trends hold. It begins later where tails do, on large graphs. */
double fourcolor__tail_saving(const fc_problem *graph, double steps)
{
    const double first_steps = graph->vertex_count > FC_CACHED_VERTICES ? 5000 : 200;
    return fc_clamp(pow(steps / first_steps, 0.19), (fc_interval){1, 8});
}

void fourcolor__shelve_tails(const fc_run *run, const fc_problem *graph, int32_t height,
                             double lookups, fc_tail_shelf *shelves, size_t *bytes)
{
    for (int32_t own = FC_LOWEST_TAIL; own <= height; own++) {
        const uint16_t room = room_for(graph, own);
        const size_t slot_bytes = sizeof(fc_tail) + room * sizeof(uint32_t);
        const double edges = 2.0 * graph->edge_count;
        const size_t slots = fc_cache_slots(run, fc_min(lookups, edges), 2 * slot_bytes);
        shelves[own] =
            (fc_tail_shelf){fc_carve(bytes, (size_t)fc_min((double)slots, edges), slot_bytes),
                            slot_bytes, (uint32_t)slots - 1, room};
    }
}
