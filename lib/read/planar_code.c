/* planar_code, from plantri, buckygen, fullgen and nauty's planarg. The embedding is dropped. */
#include "read/reader.h"

#include <inttypes.h>

/* Files joined by cat each bring a header. No graph starts with these bytes: 'p' is over '>'. */
static void skip_headers(fourcolor_reader *reader)
{
    fc_input *input = &reader->input;
    for (;;) {
        const bool is_little = fourcolor__input_skips(input, ">>planar_code le<<");
        if (!is_little && !fourcolor__input_skips(input, ">>planar_code be<<") &&
            !fourcolor__input_skips(input, ">>planar_code<<")) {
            return;
        }
        reader->reading.little_endian = is_little;
    }
}

static fourcolor_status read_number(fourcolor_reader *reader, bool is_wide, uint32_t *number)
{
    const int first = fc_take(&reader->input);
    const int second = is_wide ? fc_take(&reader->input) : 0;
    const bool first_is_low = !is_wide || reader->reading.little_endian;
    *number = (uint32_t)(first_is_low ? first + 256 * second : 256 * first + second);
    if (first == EOF || second == EOF) {
        return FC_REFUSE(&reader->input,
                         "the planar_code is cut short; get the whole file, in binary mode");
    }
    return FOURCOLOR_OK;
}

static fourcolor_status read_neighbors(fourcolor_reader *reader, fc_draft *draft, bool is_wide,
                                       uint32_t vertex)
{
    for (;;) {
        uint32_t neighbor;
        FC_TRY(read_number(reader, is_wide, &neighbor));
        if (neighbor == 0) {
            return FOURCOLOR_OK;
        }
        if (neighbor > draft->vertex_count) {
            return FC_REFUSE(&reader->input,
                             "a neighbour %" PRIu32 " among %" PRIu32
                             " vertices; the planar_code is "
                             "damaged, or its header needs 'le' for the byte order",
                             neighbor, draft->vertex_count);
        }
        FC_TRY(fourcolor__draft_edge(draft, vertex, neighbor - 1));
    }
}

fourcolor_status fourcolor__read_planar_code(fourcolor_reader *reader, fc_draft *draft)
{
    fc_input *input = &reader->input;
    skip_headers(reader);
    if (fc_peek(input, 0) == EOF) {
        return FOURCOLOR_END;
    }
    input->place.line++;
    const bool is_wide = fc_peek(input, 0) == 0;
    input->place.at += is_wide;
    FC_TRY(read_number(reader, is_wide, &draft->vertex_count));
    draft->names.first_number = 1;
    for (uint32_t vertex = 0; vertex < draft->vertex_count; vertex++) {
        FC_TRY(read_neighbors(reader, draft, is_wide, vertex));
    }
    fc_one_way one_way = {0};
    FC_TRY(fourcolor__merge_repeats(draft, &one_way));
    if (one_way.found) {
        return FC_REFUSE(input,
                         "vertex %s lists %s but is not listed in return; the planar_code is "
                         "damaged, so write it again",
                         one_way.from.text, one_way.to.text);
    }
    return FOURCOLOR_OK;
}
