#include "decay/calls.h"

#include "decay/scratch.h"
#include "decay/warm.h"

#include <string.h>

static const uint32_t DELETED = UINT32_MAX;
static const double MOST_MEMO_BYTES = 0x1p25;

/* A step handles one colour or one edge. */
static const double STEP_WORK = 4e-9;
enum { STEPS_PER_CALL = 8, STEPS_PER_MIXED_COLOR = 5 };

/* A child of a frame. Once the frame has passed it, it also joins its vertex's chain of cuts. */
typedef struct fc_link {
    uint32_t vertex, level;
    uint32_t previous; /* the vertex's status before */
} fc_link;

typedef struct fc_frame {
    uint32_t vertex, previous;
    uint32_t level;
    int32_t depth;
    fc_link *children;
    unsigned degree, child;
    fc_states list;
    fc_states to_do; /* the colours that the current child has not been asked about */
    bool is_inner;   /* the paper's first neighbour, which is expanded within its parent's step */
    bool is_below_cuts; /* some caller is cutting a colour, and so may call again */
    fc_site site;
} fc_frame;

static fc_chance *first_row(const fc_caller *caller, const fc_frame *frame)
{
    return caller->chances + (size_t)frame->level * 2 * caller->rules->palette.colors;
}

static fc_chance *rest_row(const fc_caller *caller, const fc_frame *frame)
{
    return first_row(caller, frame) + caller->rules->palette.colors;
}

static bool is_present(const fc_caller *caller, uint32_t vertex)
{
    return (vertex >= caller->floor) & (caller->status[vertex] != DELETED);
}

/* Finds the list and the children of the frame's vertex, and notes whose cuts it met. */
static void read_vertex(const fc_caller *caller, fc_frame *frame)
{
    const fc_call_rules *rules = caller->rules;
    const fc_problem *graph = rules->graph;
    const uint32_t vertex = frame->vertex;
    fc_states list = fc_list(graph, vertex);
    unsigned degree = 0;
    for (uint32_t edge = graph->first[vertex]; edge < graph->first[vertex + 1]; edge++) {
        const uint32_t neighbor = graph->neighbors[edge];
        frame->children[degree] = (fc_link){neighbor, frame->level, 0};
        degree += is_present(caller, neighbor);
        if (rules->pins) {
            list &= ~((fc_states)(neighbor < caller->floor) << rules->pins[neighbor]);
        }
    }
    fc_sight sight = {0, rules->special | (fc_all_states(graph->rules) & ~list)};
    for (uint32_t next = caller->status[vertex]; next; next = caller->links[next - 1].previous) {
        const uint32_t level = caller->links[next - 1].level;
        const uint32_t age = frame->level - 1 - level;
        sight.callers |= age < 63 ? UINT64_C(1) << age : FC_FAR_CALLERS;
        list &= ~fc_state_bit(caller->cuts[level]);
    }
    frame->list = list;
    frame->degree = degree;
    frame->site.sight = sight;
}

static unsigned degree_now(const fc_caller *caller, uint32_t vertex)
{
    const fc_problem *graph = caller->rules->graph;
    unsigned degree = 0;
    for (uint32_t edge = graph->first[vertex]; edge < graph->first[vertex + 1]; edge++) {
        degree += is_present(caller, graph->neighbors[edge]);
    }
    return degree;
}

/* The paper's step at degree 2, which covers two levels on the side of the larger degree. */
static bool takes_double_step(const fc_caller *caller, const fc_frame *frame)
{
    return caller->rules->follows_paper && !frame->is_inner && frame->degree == 2;
}

static void expand(fc_caller *caller, fc_frame *frame)
{
    const fc_call_rules *rules = caller->rules;
    const fc_palette *palette = &rules->palette;
    if (frame->depth == rules->warm_levels ||
        (frame->level == 0 && frame->depth < rules->warm_levels)) {
        fourcolor__warm(rules->graph, caller->floor, frame->vertex,
                        frame[-(frame->level > 0)].vertex, frame->depth, caller->status,
                        sizeof *caller->status);
    }
    fc_link *children = frame->children;
    if (takes_double_step(caller, frame) &&
        degree_now(caller, children[1].vertex) > degree_now(caller, children[0].vertex)) {
        const fc_link larger = children[1];
        children[1] = children[0];
        children[0] = larger;
    }
    frame->previous = caller->status[frame->vertex];
    caller->status[frame->vertex] = DELETED;
    frame->child = 0;
    caller->cuts[frame->level] = 0;
    memcpy(rest_row(caller, frame), palette->activity, palette->colors * sizeof(fc_chance));
}

static void restore(fc_caller *caller, const fc_frame *frame)
{
    for (unsigned i = 0; i < frame->child; i++) {
        caller->status[frame->children[i].vertex] = frame->children[i].previous;
    }
    caller->status[frame->vertex] = frame->previous;
}

static bool is_leaf(const fc_frame *frame)
{
    return frame->depth <= 0 || frame->degree == 0;
}

static fc_junction junction_of(const fc_caller *caller, const fc_frame *frame)
{
    return is_leaf(frame) ? fc_leaf(&caller->rules->palette, frame->list, frame->degree)
                          : (fc_junction){frame->list, frame->degree, first_row(caller, frame),
                                          rest_row(caller, frame)};
}

static const fc_chance *mix(fc_caller *caller, const fc_frame *frame)
{
    const fc_palette *palette = &caller->rules->palette;
    const fc_junction junction = junction_of(caller, frame);
    fourcolor__misses(palette, &junction, caller->result);
    caller->meter.steps += STEPS_PER_MIXED_COLOR * palette->colors;
    return caller->result;
}

static bool uses_memo(const fc_caller *caller, const fc_frame *frame)
{
    return caller->has_memo && frame->is_below_cuts && frame->depth > 0;
}

/* Begins the call for the parent's current child. Returns its misses, or NULL if it must go on. */
static const fc_chance *begin_call(fc_caller *caller, const fc_frame *parent, fc_frame *frame)
{
    const fc_call_rules *rules = caller->rules;
    const fc_palette *palette = &rules->palette;
    frame->vertex = parent->children[parent->child].vertex;
    frame->level = parent->level + 1;
    frame->children = parent->children + parent->degree;
    frame->is_inner = takes_double_step(caller, parent) && parent->child == 0;
    frame->is_below_cuts = parent->is_below_cuts || parent->child > 0;
    frame->depth =
        parent->depth - !(frame->is_inner || (rules->follows_paper && parent->degree == 3));
    if (rules->is_symmetric && !frame->is_below_cuts) {
        /* Nothing tells the colours apart, so the vertex might as well be isolated. */
        frame->site.sight = (fc_sight){0, 0};
        return palette->full_leaf;
    }
    if (!uses_memo(caller, frame)) {
        frame->site.number = ++caller->memo.last_number;
    } else if (fourcolor__memo_find(&caller->memo, parent->site.number, parent->child,
                                    caller->cuts + frame->level, &frame->site, caller->result)) {
        return caller->result;
    }
    read_vertex(caller, frame);
    if (!is_leaf(frame)) {
        expand(caller, frame);
        return NULL;
    }
    return frame->list == fc_all_states(rules->graph->rules)
               ? palette->full_leaf + frame->degree * palette->colors
               : mix(caller, frame);
}

static const fc_chance *end_call(fc_caller *caller, fc_frame *frame)
{
    const fc_chance *miss = mix(caller, frame);
    if (frame->level < 64) {
        frame->site.sight.callers &= (UINT64_C(1) << frame->level) - 1;
    }
    if (uses_memo(caller, frame)) {
        fourcolor__memo_keep(&caller->memo, &frame->site, caller->cuts + frame->level, miss);
    }
    return miss;
}

/* The colours for which the child, if asked, would give what it gave for the current one. */
static fc_states like_colors(const fc_caller *caller, const fc_frame *frame, const fc_sight *child)
{
    const fc_states current = fc_state_bit(caller->cuts[frame->level]);
    if (!caller->has_memo || child->callers & FC_FAR_CALLERS) {
        return current;
    }
    fc_states special = child->special;
    for (uint64_t above = child->callers >> 1; above; above &= above - 1) {
        special |= fc_state_bit(caller->cuts[frame->level - 1 - (unsigned)__builtin_ctzll(above)]);
    }
    return special & current ? current : frame->to_do & ~special;
}

/* Takes a child's misses, and moves on to the next colour or child. False after the last. */
static bool take_result(fc_caller *caller, fc_frame *frame, const fc_sight *child,
                        const fc_chance *miss)
{
    fc_sight *sight = &frame->site.sight;
    sight->callers |= child->callers >> 1 | (child->callers & FC_FAR_CALLERS);
    sight->special |= child->special;
    if (frame->child == 0) {
        memcpy(first_row(caller, frame), miss, caller->rules->palette.colors * sizeof *miss);
        frame->to_do = 0;
    } else {
        /* A child that never met this frame's cut has answered for every colour. */
        const bool is_blind = caller->has_memo && !(child->callers & 1);
        const fc_states done = is_blind ? frame->to_do : like_colors(caller, frame, child);
        fc_chance *rest = rest_row(caller, frame);
        for (fc_states colors = done; colors; colors &= colors - 1) {
            const unsigned color = fc_first_state(colors);
            fc_chance_times(&rest[color], &miss[is_blind ? color : caller->cuts[frame->level]]);
        }
        frame->to_do &= ~done;
    }
    if (!frame->to_do) {
        if (frame->child + 1 == frame->degree) {
            return false;
        }
        fc_link *passed = &frame->children[frame->child++];
        passed->previous = caller->status[passed->vertex];
        caller->status[passed->vertex] = (uint32_t)(passed - caller->links) + 1;
        frame->to_do = frame->list;
    }
    caller->cuts[frame->level] = (uint8_t)fc_first_state(frame->to_do);
    return true;
}

static void set_certain(fc_chance *row, unsigned colors)
{
    for (unsigned color = 0; color < colors; color++) {
        row[color] = FC_CERTAIN;
    }
}

/* What a child of the root counts as, when it belongs to another part of the query. */
static const fc_chance *relayed(fc_caller *caller, const fc_query *query, fc_frame *root)
{
    const unsigned colors = caller->rules->palette.colors;
    root[1].site.sight = (fc_sight){0, 0};
    set_certain(caller->result, colors);
    return query->part == FC_LAST_PART ? (const fc_chance *)query->relay + root->child * colors
                                       : caller->result;
}

/* Runs the calls below the root, which is expanded, and leaves the graph as it found it. */
static fourcolor_status descend(fc_caller *caller, const fc_query *query)
{
    const fc_problem *graph = caller->rules->graph;
    fc_frame *const root = caller->frames;
    fc_frame *frame = root;
    fourcolor_status status = FOURCOLOR_OK;
    while (status == FOURCOLOR_OK) {
        const unsigned degree = fc_degree(graph, frame->children[frame->child].vertex);
        status = fc_meter_add(&caller->meter, STEPS_PER_CALL + graph->rules->states + degree);
        const bool is_relayed = frame == root && query->relay && query->part != root->child;
        const fc_chance *miss =
            is_relayed ? relayed(caller, query, root) : begin_call(caller, frame, frame + 1);
        if (!miss) {
            frame++;
            continue;
        }
        while (!take_result(caller, frame, &frame[1].site.sight, miss)) {
            restore(caller, frame);
            if (frame == root) {
                return status;
            }
            miss = end_call(caller, frame--);
        }
    }
    for (; frame > root; frame--) {
        restore(caller, frame);
    }
    restore(caller, root);
    return status;
}

/* One child's factors, without the activities, which the last part brings in. */
static fourcolor_status run_part(fc_caller *caller, const fc_query *query)
{
    const unsigned colors = caller->rules->palette.colors;
    const fc_frame *root = caller->frames;
    set_certain(rest_row(caller, root), colors);
    FC_TRY(descend(caller, query));
    memcpy((fc_chance *)query->relay + query->part * colors,
           query->part == 0 ? first_row(caller, root) : rest_row(caller, root),
           colors * sizeof(fc_chance));
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__call(fc_caller *caller, fc_query *query, fc_junction *root)
{
    fc_frame *frame = caller->frames;
    caller->floor = query->floor;
    fc_meter_reset(&caller->meter, query->allowance);
    *frame = (fc_frame){.vertex = query->vertex,
                        .depth = query->depth,
                        .children = caller->links,
                        .site.number = fourcolor__memo_restart(&caller->memo)};
    read_vertex(caller, frame);
    if (!is_leaf(frame)) {
        expand(caller, frame);
        FC_TRY(query->relay && query->part < frame->degree ? run_part(caller, query)
                                                           : descend(caller, query));
    }
    *root = junction_of(caller, frame);
    caller->meter.steps += STEPS_PER_MIXED_COLOR * caller->rules->palette.colors;
    query->work = fc_meter_work(&caller->meter);
    return FOURCOLOR_OK;
}

size_t fourcolor__calls_fit(fc_call_rules *rules, const fc_load *load)
{
    const fc_problem *graph = rules->graph;
    const unsigned colors = rules->palette.colors;
    const size_t slot_bytes = fourcolor__memo_bytes(colors);
    /* The dearest queries cost many times the mean, and clearing must stay cheap beside all. */
    const double call_work = STEP_WORK * (STEPS_PER_CALL + STEPS_PER_MIXED_COLOR * colors);
    const double calls = fc_min(8 * load->query_work, load->total_work / 4) / call_work;
    /* A tiny graph runs out of paths long before its forecast does. */
    const double most =
        fc_min(MOST_MEMO_BYTES / (double)slot_bytes, exp2(fc_min(graph->vertex_count + 2, 64)));
    const double slots = fc_min(fc_max(calls, 16), most);
    rules->memo_slots =
        rules->run->switches & FC_NO_MEMO ? 0 : fc_cache_slots(rules->run, slots, slot_bytes);
    rules->warm_levels = fourcolor__warm_levels(graph);
    const double levels = rules->follows_paper ? 2.0 * load->depth + 1 : load->depth;
    const size_t frames = (size_t)fc_min(levels + 1, graph->vertex_count);
    const double links = fc_min((double)frames * graph->max_degree, 2.0 * graph->edge_count) + 1;
    size_t bytes = 0;
    fc_carve(&bytes, 1, sizeof(fc_caller));
    rules->status_at = fc_carve(&bytes, graph->vertex_count, sizeof(uint32_t));
    rules->memo_at = fc_carve(&bytes, rules->memo_slots, slot_bytes);
    rules->frames_at = fc_carve(&bytes, frames, sizeof(fc_frame));
    rules->chances_at = fc_carve(&bytes, frames, 2 * colors * sizeof(fc_chance));
    rules->links_at = fc_carve(&bytes, (size_t)links, sizeof(fc_link));
    rules->cuts_at = fc_carve(&bytes, frames, 1);
    return bytes;
}

fourcolor_status fourcolor__calls_start(const fc_call_rules *rules, fc_caller *caller)
{
    FC_TRY(fourcolor__fill(rules->run, caller, 0, rules->frames_at));
    caller->rules = rules;
    caller->meter =
        (fc_meter){.run = rules->run,
                   .step_work = STEP_WORK * fourcolor__cache_factor(rules->graph->vertex_count)};
    caller->memo = fourcolor__memo_new(rules->graph->rules, rules->memo_slots,
                                       fc_part_at(caller, rules->memo_at));
    caller->has_memo = rules->memo_slots > 0;
    caller->status = fc_part_at(caller, rules->status_at);
    caller->frames = fc_part_at(caller, rules->frames_at);
    caller->chances = fc_part_at(caller, rules->chances_at);
    caller->links = fc_part_at(caller, rules->links_at);
    caller->cuts = fc_part_at(caller, rules->cuts_at);
    return FOURCOLOR_OK;
}
