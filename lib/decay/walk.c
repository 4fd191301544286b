#include "decay/walk.h"

#include "decay/scratch.h"
#include "decay/warm.h"
#include "support/kernel.h"

#include <string.h>

/* A step looks at one edge. A tail counts as the steps that it saves. */
static const double STEP_WORK = 4.5e-9;
enum { STEPS_PER_VERTEX = 2 };

/* A vertex on the path. The edges to its children stand from `begin` up to `end`. */
typedef struct frame {
    fc_pair gathered; /* the product, or for matchings the sum, over the children so far */
    uint32_t *begin, *next, *end;
    uint32_t vertex;
    int32_t depth; /* of the children */
} frame;

/* One walk: a query's own, or one that builds a tail. It sees no marks but its own. */
typedef struct walk {
    fc_walker *walker;
    const fc_walk_rules *rules;
    const uint32_t *first, *neighbors;
    uint8_t *marks;
    uint8_t mark;
    uint32_t floor;
    int32_t tail_height;
    fc_tail *building; /* or NULL */
} walk;

FC_KERNEL_BODY walk walk_of(fc_walker *walker, int32_t tail_height, fc_tail *building)
{
    const fc_walk_rules *rules = walker->rules;
    return (walk){walker,
                  rules,
                  rules->graph->first,
                  rules->graph->neighbors,
                  fc_part_at(walker, rules->marks_at),
                  (uint8_t)(building ? 2 << tail_height : 1),
                  walker->floor,
                  tail_height,
                  building};
}

/* The tail being built would come out otherwise from this floor on. */
FC_KERNEL_BODY void note_end_floor(const walk *self, uint32_t end_floor)
{
    if (self->building && end_floor < self->building->end_floor) {
        self->building->end_floor = end_floor;
    }
}

/* Lists the edges from `vertex` to its children at `edges`, and returns their number. */
FC_KERNEL_BODY uint32_t list_children(const walk *self, uint32_t vertex, uint32_t *edges)
{
    uint32_t count = 0;
    uint32_t least = UINT32_MAX;
    for (uint32_t edge = self->first[vertex], end = self->first[vertex + 1]; edge < end; edge++) {
        const uint32_t neighbor = self->neighbors[edge];
        const uint32_t is_present =
            (neighbor >= self->floor) & !(self->marks[neighbor] & self->mark);
        edges[count] = edge;
        count += is_present;
        const uint32_t gone_at = (neighbor + 1) | (is_present - 1);
        least = gone_at < least ? gone_at : least;
    }
    note_end_floor(self, least);
    return count;
}

FC_KERNEL_BODY void unmark(const walk *self, const uint32_t *begin, const uint32_t *end)
{
    for (const uint32_t *edge = begin; edge < end; edge++) {
        self->marks[self->neighbors[*edge]] &= (uint8_t)~self->mark;
    }
}

static void build_tail(fc_walker *walker, fc_tail *tail, uint32_t parent, int32_t height,
                       frame *frames, uint32_t *edges);

/* The tail beyond an edge from `parent`, if it can stand in. */
FC_KERNEL_BODY const fc_tail *find_tail(const walk *self, uint32_t edge, const frame *parent,
                                        frame *free_frames)
{
    if (parent->depth > self->tail_height || parent->depth < FC_LOWEST_TAIL) {
        return NULL;
    }
    const fc_tail_shelf *shelf = &self->rules->shelves[parent->depth];
    fc_tail *tail = fc_part_at(self->walker, shelf->at + (edge & shelf->mask) * shelf->slot_bytes);
    if (tail->edge != edge || self->floor < tail->floor || self->floor >= tail->end_floor) {
        *tail = (fc_tail){{0}, edge, self->floor, UINT32_MAX, 0, shelf->room};
        build_tail(self->walker, tail, parent->vertex, parent->depth, free_frames, parent->end);
    }
    note_end_floor(self, tail->end_floor);
    return tail->count > tail->room || fc_marks_on_tail(tail, self->marks) & self->mark ? NULL
                                                                                        : tail;
}

FC_KERNEL_BODY void warm(const walk *self, uint32_t vertex, uint32_t parent, int32_t levels)
{
    fourcolor__warm(self->rules->graph, self->floor, vertex, parent, levels, self->marks, 1);
}

/* Accounts for one child: in the tail being built, or else on the meter. */
FC_KERNEL_BODY fourcolor_status note_child(const walk *self, uint32_t child, const fc_tail *known)
{
    const uint32_t more = known ? known->count : 0;
    fc_tail *tail = self->building;
    if (!tail) {
        const uint32_t degree = self->first[child + 1] - self->first[child];
        return fc_meter_add(&self->walker->meter,
                            (uint64_t)(1 + more) * (STEPS_PER_VERTEX + degree));
    }
    uint32_t *end = tail->vertices + tail->count;
    tail->count = (uint16_t)(tail->count + 1 + more);
    if (tail->count > tail->room) {
        return FOURCOLOR_TOO_LARGE;
    }
    *end = child;
    if (known) {
        memcpy(end + 1, known->vertices, more * sizeof *end);
    }
    return FOURCOLOR_OK;
}

/* The relay, if a branch that begins `level` frames down passes through it. */
FC_KERNEL_BODY fc_pair *relay_at(const walk *self, ptrdiff_t level)
{
    return !self->building && level == self->rules->relay_level ? self->walker->relay : NULL;
}

/* Whether a branch is this part's to walk. If not, the last part finds its value in `out`. */
FC_KERNEL_BODY bool takes_branch(const walk *self, ptrdiff_t level, fc_pair *out)
{
    const fc_pair *relay = relay_at(self, level);
    if (!relay) {
        return true;
    }
    fc_walker *walker = self->walker;
    const uint32_t branch = walker->branches++;
    const uint32_t owner = branch < FC_RELAYED_BRANCHES ? branch % FC_MOST_PARTS : FC_LAST_PART;
    if (owner != walker->part && walker->part == FC_LAST_PART) {
        *out = relay[branch];
    }
    return owner == walker->part;
}

FC_KERNEL_BODY void hand_on_branch(const walk *self, ptrdiff_t level, fc_pair out)
{
    fc_pair *relay = relay_at(self, level);
    if (relay && self->walker->part != FC_LAST_PART) {
        relay[self->walker->branches - 1] = out;
    }
}

/* Independent sets keep a child marked while its later siblings are walked. */
FC_KERNEL_BODY void gather(const walk *self, frame *parent, uint32_t child, fc_pair out,
                           bool is_matching)
{
    if (is_matching) {
        self->marks[child] &= (uint8_t)~self->mark;
        parent->gathered += out;
    } else {
        self->marks[child] |= self->mark;
        parent->gathered *= out;
    }
}

/* The odds, before widening, of a frame whose children are all gathered. */
FC_KERNEL_BODY fc_pair finish(const walk *self, const frame *done, bool is_matching)
{
    if (is_matching) {
        return done->gathered * fc_both(self->rules->activity);
    }
    unmark(self, done->begin, done->end);
    return done->gathered;
}

/* Walks from the vertex of `now`, which is marked and has children, to its odds before widening. */
FC_KERNEL_BODY fourcolor_status descend(const walk *self, frame now, frame *const frames,
                                        bool is_matching, fc_pair *odds)
{
    const fc_pair nothing = fc_both(is_matching ? 0 : self->rules->activity);
    const uint32_t *const all_children = now.begin;
    frame *top = frames;
    now.gathered = nothing;
    for (;;) {
        while (now.next == now.end) {
            const fc_pair own_odds = finish(self, &now, is_matching);
            if (top == frames) {
                *odds = own_odds;
                return FOURCOLOR_OK;
            }
            const fc_pair out = fc_chance_out(own_odds, (uint32_t)(now.end - now.begin));
            const uint32_t done = now.vertex;
            now = *--top;
            hand_on_branch(self, top - frames, out);
            gather(self, &now, done, out, is_matching);
        }
        const uint32_t edge = *now.next++;
        const uint32_t child = self->neighbors[edge];
        const fc_tail *known = find_tail(self, edge, &now, top);
        const fourcolor_status status = note_child(self, child, known);
        if (status != FOURCOLOR_OK) {
            unmark(self, all_children, now.end);
            return status;
        }
        const uint32_t count = known ? 0 : list_children(self, child, now.end);
        const fc_degree_rule *rule = &self->rules->by_class[fc_degree_class(count)];
        fc_pair out = known ? known->out : rule->out;
        if (count == 0 || now.depth <= 0 || !takes_branch(self, top - frames, &out)) {
            gather(self, &now, child, out, is_matching);
            continue;
        }
        if (now.depth == self->rules->warm_levels) {
            warm(self, child, now.vertex, now.depth);
        }
        self->marks[child] |= self->mark;
        *top++ = now;
        now = (frame){nothing, now.end, now.end, now.end + count, child, now.depth - rule->cost};
    }
}

/* The odds at `vertex` before widening, and the number of its children. */
FC_KERNEL_BODY fourcolor_status walk_from(const walk *self, uint32_t vertex, int32_t depth,
                                          frame *frames, uint32_t *edges, fc_pair *odds,
                                          uint32_t *children)
{
    *children = list_children(self, vertex, edges);
    const fc_degree_rule *rule = &self->rules->by_class[fc_degree_class(*children)];
    *odds = rule->odds;
    if (*children == 0 || depth <= 0) {
        return FOURCOLOR_OK;
    }
    const frame root = {{0}, edges, edges, edges + *children, vertex, depth - rule->cost};
    self->marks[vertex] |= self->mark;
    const fourcolor_status status = self->rules->is_matching
                                        ? descend(self, root, frames, true, odds)
                                        : descend(self, root, frames, false, odds);
    self->marks[vertex] &= (uint8_t)~self->mark;
    return status;
}

/* From lower tails, so it calls itself, though never more than FC_TALLEST_TAIL deep. */
__attribute__((noinline, nonnull)) static void build_tail(fc_walker *walker, fc_tail *tail,
                                                          uint32_t parent, int32_t height,
                                                          frame *frames, uint32_t *edges)
{
    const walk self = walk_of(walker, height - 1, tail);
    const uint32_t vertex = self.neighbors[tail->edge];
    fc_pair odds;
    uint32_t children;
    self.marks[parent] |= self.mark;
    (void)walk_from(&self, vertex, height, frames, edges, &odds, &children);
    self.marks[parent] &= (uint8_t)~self.mark;
    tail->out = fc_chance_out(odds, children);
    for (unsigned i = tail->count; i < tail->room && i % FC_TAIL_STRIDE != 0; i++) {
        tail->vertices[i] = tail->vertices[0];
    }
}

fourcolor_status fourcolor__walk(fc_walker *walker, fc_query *query, fc_pair *odds)
{
    const fc_walk_rules *rules = walker->rules;
    walker->floor = query->floor;
    walker->relay = query->relay;
    walker->part = query->part;
    walker->branches = 0;
    const walk self =
        walk_of(walker, fourcolor__tail_height(rules->run, rules->graph, query->depth), NULL);
    fc_meter_reset(&walker->meter, query->allowance);
    walker->meter.steps = fc_degree(rules->graph, query->vertex);
    if (query->depth <= rules->warm_levels) {
        warm(&self, query->vertex, query->vertex, query->depth);
    }
    uint32_t children;
    const fourcolor_status status =
        walk_from(&self, query->vertex, query->depth, fc_part_at(walker, rules->frames_at),
                  fc_part_at(walker, rules->children_at), odds, &children);
    *odds = fc_widened(*odds, children + 1);
    const double saving =
        rules->has_tails ? fourcolor__tail_saving(rules->graph, (double)walker->meter.steps) : 1;
    query->work = fc_meter_work(&walker->meter) / saving;
    return status;
}

size_t fourcolor__walk_fit(fc_walk_rules *rules, const fc_load *load)
{
    const fc_problem *graph = rules->graph;
    /* Shallower queries may have tails where the deepest, being exact, has none. */
    const double depth = fc_min(load->depth, graph->vertex_count - 2);
    const int32_t height = fourcolor__tail_height(rules->run, graph, (int32_t)depth);
    rules->has_tails =
        fourcolor__tail_height(rules->run, graph, (int32_t)graph->vertex_count - 2) > 0;
    rules->warm_levels = height > 0 ? -1 : fourcolor__warm_levels(graph);
    rules->relay_level = fc_levels_for(graph, 4 * FC_MOST_PARTS) - 1;
    /* A tail may pass again through vertices of the path, so it counts as a second one. */
    const double path = depth + 3;
    const double children = fc_min(path * graph->max_degree, 2.0 * graph->edge_count) + 1 +
                            (height > 0 ? (height + 1.0) * graph->max_degree : 0);
    size_t bytes = 0;
    fc_carve(&bytes, 1, sizeof(fc_walker));
    rules->marks_at = fc_carve(&bytes, graph->vertex_count, 1);
    fourcolor__shelve_tails(rules->run, graph, height, load->total_work / (10 * STEP_WORK),
                            rules->shelves, &bytes);
    rules->frames_at = fc_carve(&bytes, (size_t)(path + height), sizeof(frame));
    rules->children_at = fc_carve(&bytes, (size_t)children, sizeof(uint32_t));
    return bytes;
}

fourcolor_status fourcolor__walk_start(const fc_walk_rules *rules, fc_walker *walker)
{
    FC_TRY(fourcolor__fill(rules->run, walker, 0, rules->frames_at));
    *walker = (fc_walker){
        .rules = rules,
        .meter = {.run = rules->run,
                  .step_work = STEP_WORK * fourcolor__cache_factor(rules->graph->vertex_count)}};
    return FOURCOLOR_OK;
}
