/* Matrix Market, sparse and dense. An entry that is not zero is an edge. */
#include "read/reader.h"

#include <inttypes.h>

typedef struct banner {
    size_t line;
    bool is_dense, is_general, is_skew;
    size_t values; /* numbers in each entry */
    uint64_t entries;
} banner;

bool fourcolor__is_banner(fc_text line)
{
    line = fourcolor__trim(line);
    return fourcolor__starts_with(line, "%%matrixmarket") ||
           fourcolor__starts_with(line, "%matrixmarket");
}

static fourcolor_status read_past_comments(fc_input *input, fc_text *line)
{
    do {
        FC_TRY(fourcolor__read_line(input, line));
    } while (!fourcolor__is_banner(*line) &&
             (fourcolor__is_empty(*line) || fourcolor__is_comment(*line)));
    return FOURCOLOR_OK;
}

static fourcolor_status read_banner(fourcolor_reader *reader, banner *kind)
{
    fc_input *input = &reader->input;
    const fc_fields *fields = &reader->fields;
    fc_text line;
    FC_TRY(read_past_comments(input, &line));
    FC_TRY(fourcolor__split(&reader->fields, line, FC_BY_ANY));
    if (!fourcolor__is_banner(line) || fields->count != 5 ||
        !fourcolor__is_one_of(fields->at[1], "matrix") ||
        !fourcolor__is_one_of(fields->at[2], "coordinate|array") ||
        !fourcolor__is_one_of(fields->at[3],
                              "pattern|integer|unsigned-integer|real|double|complex") ||
        !fourcolor__is_one_of(fields->at[4], "general|symmetric|skew-symmetric|hermitian")) {
        return FC_REFUSE(input, "expected a banner such as '%%%%MatrixMarket matrix coordinate "
                                "pattern symmetric'");
    }
    kind->is_dense = fourcolor__is_one_of(fields->at[2], "array");
    kind->values = fourcolor__is_one_of(fields->at[3], "complex")
                       ? 2
                       : kind->is_dense || !fourcolor__is_one_of(fields->at[3], "pattern");
    kind->is_general = fourcolor__is_one_of(fields->at[4], "general");
    kind->is_skew = fourcolor__is_one_of(fields->at[4], "skew-symmetric");
    return FOURCOLOR_OK;
}

static fourcolor_status read_size(fourcolor_reader *reader, fc_draft *draft, banner *kind)
{
    const fc_fields *fields = &reader->fields;
    const fourcolor_status status = fc_read_fields(reader, FC_BY_ANY);
    FC_TRY(fc_unless_end(status));
    uint64_t rows;
    uint64_t columns;
    if (status == FOURCOLOR_END || fields->count != (kind->is_dense ? 2 : 3) ||
        !fourcolor__parse_digits(fields->at[0], &rows) ||
        !fourcolor__parse_digits(fields->at[1], &columns) ||
        (!kind->is_dense && !fourcolor__parse_digits(fields->at[2], &kind->entries))) {
        return FC_REFUSE(&reader->input, "expected the size line 'ROWS COLUMNS%s' below the banner",
                         kind->is_dense ? "" : " ENTRIES");
    }
    if (rows != columns) {
        return FC_REFUSE(&reader->input,
                         "the matrix is %" PRIu64 " by %" PRIu64
                         "; give a square one, the adjacency matrix of a graph",
                         rows, columns);
    }
    kind->line = reader->input.place.line;
    draft->names.first_number = 1;
    FC_TRY(fourcolor__draft_vertices(draft, rows));
    if (kind->is_dense) {
        kind->entries =
            kind->is_general ? rows * rows : rows * (rows + 1) / 2 - (kind->is_skew ? rows : 0);
        return FOURCOLOR_OK;
    }
    return fourcolor__check_edge_count(draft, kind->entries);
}

/* `place` comes in as where a dense matrix has got to. */
static fourcolor_status read_entry(const fc_fields *fields, fc_draft *draft, const banner *kind,
                                   fc_edge place)
{
    const size_t indices = kind->is_dense ? 0 : 2;
    if (fields->count != indices + kind->values) {
        return FC_REFUSE(draft->input,
                         "the banner calls for %zu numbers in each entry, not %zu; correct either, "
                         "and write decimals with a point",
                         indices + kind->values, fields->count);
    }
    if (!kind->is_dense) {
        FC_TRY(fourcolor__draft_number(draft, fields->at[0], &place.u));
        FC_TRY(fourcolor__draft_number(draft, fields->at[1], &place.v));
    }
    bool is_zero = kind->values > 0;
    for (size_t i = indices; i < fields->count; i++) {
        const fc_decimal value = fourcolor__parse_decimal(fields->at[i]);
        if (!value.valid) {
            return FC_REFUSE(draft->input, "the value %s is no number; correct it",
                             fourcolor__quote(fields->at[i]).text);
        }
        is_zero &= value.zero;
    }
    return is_zero ? FOURCOLOR_OK : fourcolor__draft_edge(draft, place.u, place.v);
}

/* Only another banner may follow, and that is found out before the graph is handed over. */
static fourcolor_status check_end(fc_input *input)
{
    fc_text line;
    FC_TRY(read_past_comments(input, &line));
    if (!fourcolor__is_banner(line)) {
        return FC_REFUSE(input, "more entries than the size line promises; correct it");
    }
    fc_unread_line(input);
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__read_matrix_market(fourcolor_reader *reader, fc_draft *draft)
{
    banner kind = {0};
    FC_TRY(read_banner(reader, &kind));
    FC_TRY(read_size(reader, draft, &kind));
    fc_edge place = {kind.is_skew, 0};
    for (uint64_t entry = 0; entry < kind.entries; entry++) {
        const fourcolor_status status = fc_read_fields(reader, FC_BY_ANY);
        if (status == FOURCOLOR_END) {
            return fourcolor__report(&reader->input, FOURCOLOR_BAD_INPUT, kind.line,
                                     "the size line promises %" PRIu64 " entries, and %" PRIu64
                                     " follow; get the whole file, or correct it",
                                     kind.entries, entry);
        }
        FC_TRY(status);
        FC_TRY(read_entry(&reader->fields, draft, &kind, place));
        if (++place.u == draft->vertex_count) {
            place.v++;
            place.u = kind.is_general ? 0 : place.v + kind.is_skew;
        }
    }
    FC_TRY(fc_unless_end(check_end(&reader->input)));
    return fourcolor__settle_matrix(reader, draft, kind.is_general, kind.line);
}
