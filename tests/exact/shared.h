/* What the tests of the exact method share. */
#ifndef TEST_EXACT_SHARED_H
#define TEST_EXACT_SHARED_H

#include "api/options.h"
#include "support/natural.h"
#include "support/support.h"

#include <stdlib.h>

static inline void start_run(fc_run *run)
{
    *run = (fc_run){.threads = 1};
    fourcolor__memory_init(&run->memory, (fc_allocator){0}, SIZE_MAX);
    fourcolor__run_start(run, INFINITY);
}

/* To be released by free(). */
static inline char *text_of(const fc_natural *x)
{
    char *text = malloc(fourcolor__natural_digits(x) + 1);
    assert_non_null(text);
    fourcolor__natural_write(x, text);
    return text;
}

static inline void assert_reads(const fc_natural *x, const char *expected)
{
    char *text = text_of(x);
    assert_string_equal(text, expected);
    free(text);
}

static inline fourcolor_options *exact_options(unsigned switches)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_non_null(options);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_EXACT), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_tolerance(options, FOURCOLOR_EXACTLY, 0), FOURCOLOR_OK);
    options->settings.switches = switches;
    return options;
}

#endif
