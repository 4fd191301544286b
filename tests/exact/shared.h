/* What the tests of the exact method share. */
#ifndef TEST_EXACT_SHARED_H
#define TEST_EXACT_SHARED_H

#include "api/options.h"
#include "support/graphs.h"
#include "support/natural.h"
#include "support/support.h"

#include <stdlib.h>

#define assert_ok(call) assert_int_equal(call, FOURCOLOR_OK)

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
    assert_ok(fourcolor_options_set_method(options, FOURCOLOR_EXACT));
    assert_ok(fourcolor_options_set_tolerance(options, FOURCOLOR_EXACTLY, 0));
    options->settings.switches = switches;
    return options;
}

/* `colors` is ignored by the other models. */
static inline fourcolor_instance *model_instance(const char *recipe, fourcolor_model model,
                                                 unsigned colors)
{
    fourcolor_instance *instance = generate_instance(recipe);
    assert_ok(fourcolor_instance_set_model(instance, model, colors));
    return instance;
}

static inline fourcolor_result *counted(const fourcolor_instance *instance,
                                        const fourcolor_options *options)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_ok(fourcolor_count(instance, options, result));
    return result;
}

/* Frees the instance. */
static inline void assert_counts(fourcolor_instance *instance, const char *expected)
{
    fourcolor_options *options = exact_options(FC_NO_REDUCTIONS);
    fourcolor_result *result = counted(instance, options);
    assert_non_null(fourcolor_result_exact(result));
    assert_string_equal(fourcolor_result_exact(result), expected);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

#endif
