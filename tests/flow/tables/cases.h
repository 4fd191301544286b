/* Small hosts with their tables, for the tests that look inside. */
#ifndef TEST_TABLES_CASES_H
#define TEST_TABLES_CASES_H

#include "flow/tables/tables.h"
#include "support/support.h"

enum { CASE_VERTICES = SMALL_VERTICES, CASE_SLOTS = 3 * CASE_VERTICES };

/* Its members point at one another, so it must stay where it was opened. */
typedef struct table_case {
    fc_run run;
    fc_ground ground;
    fc_region region;
    fc_tables tables;
} table_case;

/* Connected, bipartite in one case of four, and with `sinks` or a few fewer. */
small_case random_host(uint64_t *seed, unsigned vertices, unsigned sinks);

/* Tables for the `size` vertices nearest to vertex 0. */
void open_case(table_case *opened, const small_case *small, uint32_t size,
               const fc_table_effort *effort);
void close_case(table_case *opened);

#endif
