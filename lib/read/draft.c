#include "read/draft.h"

#include <inttypes.h>
#include <string.h>

enum { FIRST_EDGES = 32, MOST_DIGIT_BITS = 11 };

fourcolor_status fourcolor__draft_vertices(fc_draft *draft, uint64_t count)
{
    if (count > FOURCOLOR_MAX_VERTICES) {
        return fourcolor__report(draft->input, FOURCOLOR_TOO_LARGE, draft->input->place.line,
                                 "too many vertices: the limit is %d", FOURCOLOR_MAX_VERTICES);
    }
    draft->vertex_count = (uint32_t)count;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__check_edge_count(fc_draft *draft, uint64_t count)
{
    if (count > FOURCOLOR_MAX_EDGES) {
        return fourcolor__report(draft->input, FOURCOLOR_TOO_LARGE, draft->input->place.line,
                                 "too many edges: the limit is %d", FOURCOLOR_MAX_EDGES);
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__draft_edge(fc_draft *draft, uint32_t u, uint32_t v)
{
    FC_TRY(fourcolor__check_edge_count(draft, draft->edge_count + 1));
    if (draft->edge_count == draft->edge_room) {
        const size_t room = draft->edge_room > 0 ? 2 * draft->edge_room : FIRST_EDGES;
        fc_edge *edges = fourcolor__reserve(draft->memory, draft->edges, room, sizeof *edges);
        if (!edges) {
            return FOURCOLOR_NO_MEMORY;
        }
        draft->edges = edges;
        draft->edge_room = room;
    }
    draft->edges[draft->edge_count++] = (fc_edge){u, v};
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__draft_name(fc_draft *draft, fc_name_key key, uint32_t *vertex)
{
    if (fourcolor__names_find(&draft->names, key, vertex)) {
        return FOURCOLOR_OK;
    }
    *vertex = draft->vertex_count;
    if (key.text.length == 0) {
        return FC_REFUSE(draft->input, "a vertex name is empty; fill it in or delete the line");
    }
    FC_TRY(fourcolor__draft_vertices(draft, (uint64_t)*vertex + 1));
    return fourcolor__names_add(&draft->names, draft->memory, key) ? FOURCOLOR_OK
                                                                   : FOURCOLOR_NO_MEMORY;
}

fourcolor_status fourcolor__draft_number(fc_draft *draft, fc_text field, uint32_t *vertex)
{
    const fc_decimal number = fourcolor__parse_decimal(field);
    *vertex = (uint32_t)(number.value - 1);
    if (!number.whole || number.zero || number.value > draft->vertex_count) {
        return FC_REFUSE(draft->input,
                         "%s is not a vertex: the header numbers them from 1 to %" PRIu32 "; %s",
                         fourcolor__quote(field).text, draft->vertex_count,
                         number.zero ? "add 1 to every vertex" : "correct the line or the header");
    }
    return FOURCOLOR_OK;
}

/* One digit of an edge's smaller or larger end. */
typedef struct digit {
    bool of_larger_end;
    unsigned shift, bits;
} digit;

static uint32_t digit_of(fc_edge edge, digit key)
{
    const uint32_t smaller = edge.u < edge.v ? edge.u : edge.v;
    const uint32_t end = key.of_larger_end ? edge.u ^ edge.v ^ smaller : smaller;
    return end >> key.shift & ((UINT32_C(1) << key.bits) - 1);
}

static void sort_by_digit(const fc_edge *from, fc_edge *to, size_t count, digit key)
{
    uint32_t ends[1 << MOST_DIGIT_BITS];
    memset(ends, 0, sizeof *ends << key.bits);
    for (size_t i = 0; i < count; i++) {
        ends[digit_of(from[i], key)]++;
    }
    for (size_t value = 1; value >> key.bits == 0; value++) {
        ends[value] += ends[value - 1];
    }
    for (size_t i = count; i-- > 0;) {
        to[--ends[digit_of(from[i], key)]] = from[i];
    }
}

/* Stable passes over every digit of both ends, in any fixed order, bring equal edges together. */
fourcolor_status fourcolor__sort_edges(fc_draft *draft)
{
    fc_edge *spare = fourcolor__allocate(draft->memory, draft->edge_count, sizeof *spare);
    if (!spare) {
        return FOURCOLOR_NO_MEMORY;
    }
    const unsigned width = 32 - (unsigned)__builtin_clz(draft->vertex_count | 1);
    const unsigned digits = (width + MOST_DIGIT_BITS - 1) / MOST_DIGIT_BITS;
    const unsigned bits = (width + digits - 1) / digits;
    for (unsigned shift = 0; shift < width; shift += bits) {
        sort_by_digit(draft->edges, spare, draft->edge_count, (digit){true, shift, bits});
        sort_by_digit(spare, draft->edges, draft->edge_count, (digit){false, shift, bits});
    }
    fourcolor__release(draft->memory, spare);
    return FOURCOLOR_OK;
}

static fc_quoted quoted_name(const fc_draft *draft, uint32_t vertex)
{
    if (vertex < draft->names.count) {
        return fourcolor__quote(fourcolor__names_at(&draft->names, vertex));
    }
    fc_quoted number;
    (void)snprintf(number.text, sizeof number.text, "%" PRIu32, vertex + draft->names.first_number);
    return number;
}

fourcolor_status fourcolor__merge_repeats(fc_draft *draft, fc_one_way *one_way)
{
    FC_TRY(fourcolor__sort_edges(draft));
    size_t kept = 0;
    for (size_t i = 0; i < draft->edge_count;) {
        const fc_edge edge = draft->edges[i];
        bool both_ways = false;
        for (; i < draft->edge_count && fc_same_edge(draft->edges[i], edge); i++) {
            both_ways |= draft->edges[i].u == edge.v;
        }
        if (!both_ways && one_way && !one_way->found) {
            *one_way = (fc_one_way){true, quoted_name(draft, edge.u), quoted_name(draft, edge.v)};
        }
        draft->edges[kept++] = edge;
    }
    draft->edge_count = kept;
    return FOURCOLOR_OK;
}

static uint32_t number_of(const fc_names *names, uint32_t vertex)
{
    uint32_t number;
    return fourcolor__name_is_number(fourcolor__names_at(names, vertex), &number) ? number
                                                                                  : UINT32_MAX;
}

void fourcolor__settle_names(fc_draft *draft, uint32_t stated)
{
    fc_names *names = &draft->names;
    draft->vertex_count = stated > names->count ? stated : names->count;
    bool all_numbers = true;
    uint32_t first = names->count > 0;
    uint32_t past_largest = 0;
    for (uint32_t vertex = 0; vertex < names->count; vertex++) {
        const uint32_t number = number_of(names, vertex);
        all_numbers &= number != UINT32_MAX;
        first &= number != 0;
        past_largest = number + 1 > past_largest ? number + 1 : past_largest;
    }
    if (!all_numbers || past_largest > first + draft->vertex_count) {
        /* The added vertices take numbers that no name has. */
        names->first_number = past_largest > names->count ? past_largest - names->count : 0;
        return;
    }
    /* The table is about to go, so each name's end can give way to its vertex's new place. */
    for (uint32_t vertex = names->count; vertex-- > 0;) {
        names->ends[vertex] = number_of(names, vertex) - first;
    }
    for (size_t i = 0; i < draft->edge_count; i++) {
        fc_edge *edge = &draft->edges[i];
        *edge = (fc_edge){(uint32_t)names->ends[edge->u], (uint32_t)names->ends[edge->v]};
    }
    fourcolor__names_release(names, draft->memory);
    names->first_number = first;
}

void fourcolor__draft_commit(fc_draft *draft, fourcolor_instance *instance)
{
    fourcolor__clear_graph(instance);
    instance->vertex_count = draft->vertex_count;
    instance->edges = draft->edges;
    instance->edge_count = draft->edge_count;
    instance->names = draft->names;
}

void fourcolor__draft_discard(fc_draft *draft)
{
    fourcolor__release(draft->memory, draft->edges);
    fourcolor__names_release(&draft->names, draft->memory);
}
