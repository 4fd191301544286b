/* nauty's formats: graph6, sparse6 and incremental sparse6. A line is decoded as it comes. */
#include "read/reader.h"

#include <inttypes.h>
#include <string.h>

enum { BIAS = 63, BITS = 6, LONG_SIZE = 63, ENOUGH_TO_TELL = 256 };

static bool is_data(int byte)
{
    return byte >= BIAS && byte <= BIAS + 63;
}

/* The six bits of the next byte, or -1 where the data stops. */
static int take_bits(fc_input *input)
{
    const int byte = fc_peek(input, 0);
    if (!is_data(byte)) {
        return -1;
    }
    input->place.at++;
    return byte - BIAS;
}

static void skip_blanks(fc_input *input)
{
    while (fc_is_blank(fc_peek(input, 0))) {
        input->place.at++;
    }
}

/* The length of the size field that comes next, or 0 if it is cut short. */
static size_t peek_size(fc_input *input, uint64_t *vertices)
{
    size_t marks = 0;
    while (marks < 2 && fc_peek(input, marks) == BIAS + LONG_SIZE) {
        marks++;
    }
    const size_t length = marks == 0 ? 1 : 4 * marks;
    *vertices = 0;
    for (size_t at = marks; at < length; at++) {
        const int byte = fc_peek(input, at);
        if (!is_data(byte)) {
            return 0;
        }
        *vertices = *vertices << BITS | (uint64_t)(byte - BIAS);
    }
    return length;
}

static uint64_t triangle_bytes(uint64_t vertices)
{
    return (vertices * (vertices - 1) / 2 + BITS - 1) / BITS;
}

fc_likeness fourcolor__likeness_to_graph6(fc_input *input)
{
    skip_blanks(input);
    if (fc_peek(input, 0) == ':' || fourcolor__input_sees(input, ">>graph6<<") ||
        fourcolor__input_sees(input, ">>sparse6<<") ||
        fourcolor__input_sees(input, ">>digraph6<<")) {
        return FC_ALIKE;
    }
    const int first = fc_peek(input, 0);
    const bool marked = first == ';' || first == '&';
    size_t length = marked;
    while (length < ENOUGH_TO_TELL && is_data(fc_peek(input, length))) {
        length++;
    }
    size_t end = length;
    while (end < ENOUGH_TO_TELL && fc_is_blank(fc_peek(input, end))) {
        end++;
    }
    if (length == 0 || (length < ENOUGH_TO_TELL && !fc_ends_line(fc_peek(input, end)))) {
        return FC_UNLIKE;
    }
    if (length == ENOUGH_TO_TELL || (marked && length > 1)) {
        return FC_ALIKE;
    }
    uint64_t vertices;
    const size_t size_length = peek_size(input, &vertices);
    return size_length > 0 && length == size_length + triangle_bytes(vertices) ? FC_ALIKE
                                                                               : FC_DAMAGED;
}

/* Refuses anything but blanks between the data and the line's end. */
static fourcolor_status check_line_end(fc_input *input)
{
    skip_blanks(input);
    const int byte = fc_peek(input, 0);
    if (fc_ends_line(byte)) {
        return FOURCOLOR_OK;
    }
    const char stray = (char)byte;
    return FC_REFUSE(input,
                     "unexpected %s: a line of graph6 or sparse6 is one word of the characters "
                     "from '?' to '~'; write the file again, or name its format",
                     fourcolor__quote((fc_text){&stray, 1}).text);
}

static fourcolor_status read_size(fc_draft *draft)
{
    fc_input *input = draft->input;
    uint64_t vertices;
    const size_t length = peek_size(input, &vertices);
    if (length == 0) {
        while (take_bits(input) >= 0) {
        }
        FC_TRY(check_line_end(input));
        return FC_REFUSE(input, "the line ends before its number of vertices; write it again");
    }
    input->place.at += length;
    return fourcolor__draft_vertices(draft, vertices);
}

/* Nearly all of a large sparse graph is bytes without an edge. Returns how many it skipped. */
static size_t skip_blank_data(fc_input *input)
{
    static const char BLANK[] = "????????????????";
    const size_t start = input->place.at;
    size_t at = start;
    while (input->end - at >= sizeof BLANK - 1 &&
           memcmp(input->bytes + at, BLANK, sizeof BLANK - 1) == 0) {
        at += sizeof BLANK - 1;
    }
    input->place.at = at;
    return at - start;
}

static fourcolor_status read_triangle(fc_draft *draft)
{
    const uint32_t vertices = draft->vertex_count;
    uint64_t bytes = 0;
    /* The next byte starts at (row, column), where a row past the diagonal spills over. */
    uint64_t row = 0;
    uint32_t column = 1;
    for (int bits; (bits = take_bits(draft->input)) >= 0; bytes++) {
        for (int bit = BITS - 1; bits != 0 && bit >= 0; bit--, row++) {
            while (row >= column && column < vertices) {
                row -= column++;
            }
            if (bits >> bit & 1 && column < vertices) {
                FC_TRY(fourcolor__draft_edge(draft, (uint32_t)row, column));
            }
        }
        const size_t blank = skip_blank_data(draft->input);
        row += BITS * (blank + (bits == 0));
        bytes += blank;
    }
    FC_TRY(check_line_end(draft->input));
    if (bytes != triangle_bytes(vertices)) {
        return FC_REFUSE(draft->input,
                         "the line is too %s for graph6: %" PRIu32
                         " vertices need a length of %" PRIu64 " after the size, not %" PRIu64
                         "; write the file again, or name its format",
                         bytes < triangle_bytes(vertices) ? "short" : "long", vertices,
                         triangle_bytes(vertices), bytes);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_pairs(fc_draft *draft)
{
    fc_input *input = draft->input;
    const uint32_t vertices = draft->vertex_count;
    unsigned width = 0;
    while ((uint64_t)1 << width < vertices) {
        width++;
    }
    uint64_t held = 0;
    unsigned held_count = 0;
    uint32_t current = 0;
    for (int bits; current < vertices && (bits = take_bits(input)) >= 0;) {
        held = held << BITS | (uint64_t)bits;
        held_count += BITS;
        while (held_count > width && current < vertices) {
            held_count -= width + 1;
            current += (uint32_t)(held >> (held_count + width) & 1);
            const uint32_t other = (uint32_t)(held >> held_count) & ((UINT32_C(1) << width) - 1);
            if (other > current) {
                current = other;
            } else if (current < vertices) {
                FC_TRY(fourcolor__draft_edge(draft, other, current));
            }
        }
    }
    /* Only padding, which is less than a byte, may lead past the last vertex or be left over. */
    if (is_data(fc_peek(input, 0))) {
        return FC_REFUSE(input, "the sparse6 line goes on past its last vertex; write it again");
    }
    FC_TRY(check_line_end(input));
    if (held_count >= BITS) {
        return FC_REFUSE(input, "the sparse6 line is cut short within an edge; write it again");
    }
    if (fc_peek(input, 0) == EOF) {
        FC_WARN(input, input->place.line,
                "no line end, so this sparse6 graph may have been cut short");
    }
    return FOURCOLOR_OK;
}

/* The line's edges toggle those of the graph before. */
static fourcolor_status read_increment(fourcolor_reader *reader, fc_draft *draft)
{
    if (reader->reading.graphs == 0) {
        return FC_REFUSE(draft->input, "incremental sparse6 with no graph before it; give the "
                                       "file from its first line");
    }
    draft->vertex_count = reader->reading.prior_vertices;
    for (size_t i = 0; i < reader->reading.prior_edge_count; i++) {
        FC_TRY(fourcolor__draft_edge(draft, reader->prior_edges[i].u, reader->prior_edges[i].v));
    }
    FC_TRY(fourcolor__merge_repeats(draft, NULL));
    FC_TRY(read_pairs(draft));
    FC_TRY(fourcolor__sort_edges(draft));
    size_t kept = 0;
    for (size_t i = 0; i < draft->edge_count; i++) {
        if (kept > 0 && fc_same_edge(draft->edges[kept - 1], draft->edges[i])) {
            kept--;
        } else {
            draft->edges[kept++] = draft->edges[i];
        }
    }
    draft->edge_count = kept;
    return FOURCOLOR_OK;
}

static fourcolor_status remember(fourcolor_reader *reader, const fc_draft *draft)
{
    fc_edge *edges =
        fourcolor__reserve(&reader->memory, reader->prior_edges, draft->edge_count, sizeof *edges);
    if (!edges) {
        return FOURCOLOR_NO_MEMORY;
    }
    if (draft->edge_count > 0) {
        memcpy(edges, draft->edges, draft->edge_count * sizeof *edges);
    }
    reader->prior_edges = edges;
    reader->reading.prior_vertices = draft->vertex_count;
    reader->reading.prior_edge_count = draft->edge_count;
    return FOURCOLOR_OK;
}

/* Moves past headers, comments and empty lines. */
static fourcolor_status find_graph(fc_input *input)
{
    while (fourcolor__begin_line(input)) {
        do {
            skip_blanks(input);
        } while (fourcolor__input_skips(input, ">>graph6<<") ||
                 fourcolor__input_skips(input, ">>sparse6<<"));
        if (fc_peek(input, 0) != '#' && !fc_ends_line(fc_peek(input, 0))) {
            return FOURCOLOR_OK;
        }
        while (!fc_ends_line(fc_peek(input, 0))) {
            input->place.at++;
        }
        fourcolor__end_line(input);
    }
    return FOURCOLOR_END;
}

fourcolor_status fourcolor__read_graph6(fourcolor_reader *reader, fc_draft *draft)
{
    fc_input *input = &reader->input;
    FC_TRY(find_graph(input));
    if (fc_peek(input, 0) == '&' || fourcolor__input_sees(input, ">>digraph6<<")) {
        return FC_REFUSE(input, "digraph6 holds directed graphs; pipe them through nauty's "
                                "underlyingg");
    }
    reader->reading.format = FC_SPARSE6;
    if (fourcolor__input_skips(input, ";")) {
        FC_TRY(read_increment(reader, draft));
    } else if (fourcolor__input_skips(input, ":")) {
        FC_TRY(read_size(draft));
        FC_TRY(read_pairs(draft));
    } else {
        reader->reading.format = FC_GRAPH6;
        FC_TRY(read_size(draft));
        FC_TRY(read_triangle(draft));
    }
    fourcolor__end_line(input);
    return remember(reader, draft);
}
