/* The exact values in ../shared/reference/values.tsv, with their graphs. */
#ifndef TEST_REFERENCE_H
#define TEST_REFERENCE_H

#include "fourcolor.h"

typedef struct reference_table {
    FILE *file; /* NULL if the table is not there, or has ended */
    fourcolor_instance *instance;
} reference_table;

typedef struct reference_row {
    fourcolor_instance *instance; /* counts 4-colourings; valid until the next row */
    double ln;
} reference_row;

reference_table open_reference(void);

/*
 * The next row for this quantity, such as "4-colorings", whose graph is a file or a family without
 * randomness. The table is released when this returns false.
 */
bool next_reference(reference_table *table, const char *quantity, reference_row *row);

#endif
