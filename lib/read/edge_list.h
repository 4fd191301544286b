/* What reading a list of edges notices on the way, for the checks that follow it. */
#ifndef FC_EDGE_LIST_H
#define FC_EDGE_LIST_H

#include "read/reader.h"

/* A vertex and the line on which it first stood. The line is 0 if there is no such vertex. */
typedef struct fc_sighting {
    uint32_t vertex;
    size_t line;
} fc_sighting;

typedef struct fc_edge_table {
    char separator;
    fc_columns columns;
    size_t width, header_cells;
    size_t header_line, first_line;
    fc_quoted header_u, header_v;
    fc_decimal first_extra; /* the third field of the first row */

    uint32_t coordinates;  /* names that are numbers or tuples */
    fc_sighting word;      /* the first other name */
    fc_sighting gap;       /* the first that may stand for a missing or garbled number */
    fc_sighting respelled; /* the first number that is not in its usual spelling */
} fc_edge_table;

/* Sorts a new vertex's name into the kinds above. */
void fourcolor__note_name(fc_edge_table *table, fc_sighting here, fc_text name);

/* Looks for the signs that a header, a title or a damaged cell has been taken for a vertex. */
fourcolor_status fourcolor__check_edge_list(fourcolor_reader *reader, const fc_draft *draft,
                                            const fc_edge_table *table);

fourcolor_status fourcolor__warn_of_lookalikes(const fc_draft *draft, size_t line);

#endif
