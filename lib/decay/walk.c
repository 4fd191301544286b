#include "decay/walk.h"

#include "support/kernel.h"

enum { TAIL_VERTICES = 56, LOWEST_TAIL = 2, TALLEST_TAIL = 7, CHECK_STRIDE = 4 };
static const double MOST_TAIL_BYTES = 0x1p28;

/* A step looks at one edge. */
static const double STEP_WORK = 3e-9;
enum { STEPS_PER_VERTEX = 2, STEPS_PER_TAIL = 8 };

/* Tails are built with marks of their own, so that they see nothing of the walk that needs them. */
enum { WALK_MARK = 1, TAIL_MARK = 2 };

/* The last levels of a walk beyond one edge. It stands in for them while `vertices` are present. */
typedef struct tail {
    fc_pair out;
    uint32_t edge;
    uint32_t first_floor, last_floor; /* between these it would be built just the same */
    uint16_t height;
    uint16_t count; /* more than TAIL_VERTICES if it is too large to use */
    uint32_t vertices[TAIL_VERTICES];
} tail;

/* A vertex on the path. The edges to its children stand from `begin` up to `end`. */
typedef struct frame {
    fc_pair gathered; /* the product, or for matchings the sum, over the children so far */
    uint32_t *begin, *next, *end;
    uint32_t vertex;
    int32_t depth; /* of the children */
} frame;

/* What every step needs, apart from the walker, where each store of a mark might change it. */
typedef struct terrain {
    const uint32_t *first, *neighbors;
    const fc_degree_rule *by_class;
    uint8_t *marks;
    uint32_t floor;
    fc_pair activity;
} terrain;

FC_KERNEL_BODY terrain terrain_of(fc_walker *walker)
{
    const fc_walk_rules *rules = walker->rules;
    return (terrain){rules->graph->first, rules->graph->neighbors,
                     rules->by_class,     fc_part_at(walker, rules->marks_at),
                     walker->floor,       fc_both(rules->activity)};
}

/* Lists the edges from `vertex` to its children at `edges`, and returns their number. */
FC_KERNEL_BODY uint32_t list_children(const terrain *land, uint32_t vertex, uint32_t *edges,
                                      tail *building)
{
    const uint8_t mark = building ? TAIL_MARK : WALK_MARK;
    uint32_t count = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t edge = land->first[vertex], end = land->first[vertex + 1]; edge < end; edge++) {
        const uint32_t neighbor = land->neighbors[edge];
        const uint32_t is_present = (neighbor >= land->floor) & !(land->marks[neighbor] & mark);
        edges[count] = edge;
        count += is_present;
        const uint32_t seen = neighbor | (is_present - 1);
        least = seen < least ? seen : least;
    }
    if (building && least < building->last_floor) {
        building->last_floor = least;
    }
    return count;
}

FC_KERNEL_BODY fc_pair chance_out(fc_pair odds, uint32_t children)
{
    return fc_widening(children + 3) / (fc_both(1) + fc_swapped(odds));
}

static void unmark(const terrain *land, const uint32_t *begin, const uint32_t *end, uint8_t mark)
{
    for (const uint32_t *edge = begin; edge < end; edge++) {
        land->marks[land->neighbors[*edge]] &= (uint8_t)~mark;
    }
}

static void build_tail(fc_walker *walker, tail *entry, const frame *parent, frame *free_frames);

/* The tail beyond `edge`, if it can stand in. */
FC_KERNEL_BODY const tail *find_tail(fc_walker *walker, const terrain *land, uint32_t edge,
                                     const frame *parent, frame *free_frames)
{
    const fc_walk_rules *rules = walker->rules;
    const size_t slot = (size_t)(parent->depth - LOWEST_TAIL) * 2 * rules->graph->edge_count + edge;
    tail *entry = (tail *)fc_part_at(walker, rules->tails_at) + (slot & (rules->tail_slots - 1));
    if (entry->edge != edge || entry->height != parent->depth || land->floor < entry->first_floor ||
        land->floor > entry->last_floor) {
        const frame copy = *parent;
        entry->edge = edge;
        build_tail(walker, entry, &copy, free_frames);
    }
    if (entry->count > TAIL_VERTICES) {
        return NULL;
    }
    unsigned marks = 0;
    for (const uint32_t *v = entry->vertices; v < entry->vertices + entry->count;
         v += CHECK_STRIDE) {
        marks |= land->marks[v[0]] | land->marks[v[1]] | land->marks[v[2]] | land->marks[v[3]];
    }
    return marks ? NULL : entry;
}

/* Returns false once the tail is too large. */
FC_KERNEL_BODY bool note_vertex(tail *building, uint32_t vertex)
{
    if (building->count++ == TAIL_VERTICES) {
        return false;
    }
    building->vertices[building->count - 1] = vertex;
    return true;
}

/*
 * Walks from the vertex of `now`, which is marked and has children, and returns its odds before
 * widening. Independent sets keep each child marked while its later siblings are walked. After a
 * failure the children listed up to `*listed` may still be marked.
 */
FC_KERNEL_BODY fourcolor_status descend(fc_walker *walker, frame now, frame *const frames,
                                        tail *building, bool is_matching, fc_pair *odds)
{
    const terrain land = terrain_of(walker);
    const uint8_t mark = building ? TAIL_MARK : WALK_MARK;
    const fc_pair nothing = is_matching ? fc_both(0) : land.activity;
    const int32_t tail_height = building ? 0 : walker->tail_height;
    const uint32_t *const all_children = now.begin;
    frame *top = frames;
    now.gathered = nothing;
    for (;;) {
        fc_pair out;
        if (now.next == now.end) {
            const fc_pair own_odds = is_matching ? now.gathered * land.activity : now.gathered;
            if (is_matching) {
                land.marks[now.vertex] &= (uint8_t)~mark;
            } else {
                unmark(&land, now.begin, now.end, mark);
            }
            if (top == frames) {
                *odds = own_odds;
                return FOURCOLOR_OK;
            }
            out = chance_out(own_odds, (uint32_t)(now.end - now.begin));
            now = *--top;
        } else {
            const uint32_t edge = *now.next++;
            const uint32_t child = land.neighbors[edge];
            const bool has_tail = now.depth <= tail_height && now.depth >= LOWEST_TAIL;
            const tail *known = has_tail ? find_tail(walker, &land, edge, &now, top) : NULL;
            const uint32_t count = known ? 0 : list_children(&land, child, now.end, building);
            const fc_degree_rule *rule = &land.by_class[fc_degree_class(count)];
            const fourcolor_status status =
                building ? (note_vertex(building, child) ? FOURCOLOR_OK : FOURCOLOR_TOO_LARGE)
                         : fc_meter_add(&walker->meter, known ? STEPS_PER_TAIL
                                                              : STEPS_PER_VERTEX +
                                                                    land.first[child + 1] -
                                                                    land.first[child]);
            if (status != FOURCOLOR_OK) {
                unmark(&land, all_children, now.end, mark);
                return status;
            }
            if (count > 0 && now.depth > 0) {
                land.marks[child] |= mark;
                *top++ = now;
                now = (frame){nothing,         now.end, now.end,
                              now.end + count, child,   now.depth - rule->cost};
                continue;
            }
            land.marks[child] |= is_matching ? 0 : mark;
            out = known ? known->out : rule->out;
        }
        now.gathered = is_matching ? now.gathered + out : now.gathered * out;
    }
}

/* The odds at `vertex` before widening, and the number of its children. */
FC_KERNEL_BODY fourcolor_status walk_from(fc_walker *walker, uint32_t vertex, int32_t depth,
                                          frame *frames, uint32_t *edges, tail *building,
                                          fc_pair *odds, uint32_t *children)
{
    const terrain land = terrain_of(walker);
    const uint8_t mark = building ? TAIL_MARK : WALK_MARK;
    *children = list_children(&land, vertex, edges, building);
    const fc_degree_rule *rule = &land.by_class[fc_degree_class(*children)];
    *odds = rule->odds;
    if (*children == 0 || depth <= 0) {
        return FOURCOLOR_OK;
    }
    const frame root = {{0}, edges, edges, edges + *children, vertex, depth - rule->cost};
    land.marks[vertex] |= mark;
    const fourcolor_status status = walker->rules->is_matching
                                        ? descend(walker, root, frames, building, true, odds)
                                        : descend(walker, root, frames, building, false, odds);
    land.marks[vertex] &= (uint8_t)~mark;
    return status;
}

__attribute__((noinline, nonnull)) static void build_tail(fc_walker *walker, tail *entry,
                                                          const frame *parent, frame *free_frames)
{
    const terrain land = terrain_of(walker);
    const uint32_t vertex = land.neighbors[entry->edge];
    entry->height = (uint16_t)parent->depth;
    entry->first_floor = land.floor;
    entry->last_floor = UINT32_MAX;
    entry->count = 0;
    fc_pair odds;
    uint32_t children;
    land.marks[parent->vertex] |= TAIL_MARK;
    (void)walk_from(walker, vertex, parent->depth, free_frames, parent->end, entry, &odds,
                    &children);
    land.marks[parent->vertex] &= (uint8_t)~TAIL_MARK;
    entry->out = chance_out(odds, children);
    /* The tail's own first vertex is unmarked whenever the tail is asked for. */
    for (unsigned i = entry->count; i < TAIL_VERTICES && i % CHECK_STRIDE != 0; i++) {
        entry->vertices[i] = vertex;
    }
}

/* A tail pays for its building only if the walk above it is taller than it is. */
static int32_t tail_height(const fc_walk_rules *rules, int32_t depth)
{
    const double height = 0.5 * (depth - 2 / rules->ln_branching);
    return (int32_t)fc_max(fc_min(height, rules->tallest_tail), 0);
}

fourcolor_status fourcolor__walk(fc_walker *walker, fc_query *query, fc_pair *odds)
{
    const fc_walk_rules *rules = walker->rules;
    walker->floor = query->floor;
    /* The leaves of a tail ignore the marks, which would spoil a walk deep enough to be exact. */
    const bool is_exact = (uint32_t)query->depth + 1 >= rules->graph->vertex_count;
    walker->tail_height = is_exact ? 0 : tail_height(rules, query->depth);
    fc_meter_reset(&walker->meter, query->allowance);
    uint32_t children;
    const fourcolor_status status =
        walk_from(walker, query->vertex, query->depth, fc_part_at(walker, rules->frames_at),
                  fc_part_at(walker, rules->children_at), NULL, odds, &children);
    /* Products that start at the activity underflow only far below it. */
    *odds = fc_widened(*odds, children + 1);
    query->work =
        fc_meter_work(&walker->meter) + STEP_WORK * fc_degree(rules->graph, query->vertex);
    return status;
}

/* The most levels that a tail has room for, in a regular graph of the mean degree. */
static void choose_tails(fc_walk_rules *rules)
{
    const fc_problem *graph = rules->graph;
    const double edges = 2.0 * graph->edge_count;
    const double branching = fc_max(edges / graph->vertex_count - 1, 1.1);
    int32_t height = 0;
    for (double vertices = branching; vertices <= 1.2 * TAIL_VERTICES && height < TALLEST_TAIL;
         vertices = branching * (vertices + 1)) {
        height++;
    }
    const bool is_useful = !(rules->run->switches & FC_NO_MEMO) && branching > 1.2 &&
                           graph->max_degree <= FC_STEPS_PER_CHECK &&
                           edges * (height - LOWEST_TAIL + 1) * sizeof(tail) <= MOST_TAIL_BYTES;
    rules->ln_branching = log(branching);
    rules->tallest_tail = is_useful ? height : 0;
}

size_t fourcolor__walk_fit(fc_walk_rules *rules, const fc_load *load)
{
    const fc_problem *graph = rules->graph;
    choose_tails(rules);
    const double edges = 2.0 * graph->edge_count;
    const double tails = edges * (tail_height(rules, load->depth) - LOWEST_TAIL + 1);
    const double lookups = load->total_work / (STEP_WORK * STEPS_PER_TAIL);
    rules->tail_slots = fc_cache_slots(rules->run, fc_min(tails, lookups), sizeof(tail));
    /* A tail may pass again through vertices of the path, so it counts as a second one. */
    const double path = fc_min(load->depth, graph->vertex_count) + 1;
    const double children = fc_min(path * graph->max_degree, edges) + 1 +
                            fc_min((TALLEST_TAIL + 1.0) * graph->max_degree, edges) + 1;
    size_t bytes = 0;
    fc_carve(&bytes, 1, sizeof(fc_walker));
    rules->marks_at = fc_carve(&bytes, graph->vertex_count, 1);
    rules->tails_at = fc_carve(&bytes, rules->tail_slots, sizeof(tail));
    rules->frames_at = fc_carve(&bytes, (size_t)path + TALLEST_TAIL, sizeof(frame));
    rules->children_at = fc_carve(&bytes, (size_t)children, sizeof(uint32_t));
    return bytes;
}

fourcolor_status fourcolor__walk_start(const fc_walk_rules *rules, fc_walker *walker)
{
    FC_TRY(fourcolor__fill(rules->run, walker, 0, rules->frames_at));
    *walker = (fc_walker){.rules = rules, .meter = {.run = rules->run, .step_work = STEP_WORK}};
    return FOURCOLOR_OK;
}
