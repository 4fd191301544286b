#include "solve.h"

#include <math.h>

fourcolor_options *to_tolerance(fourcolor_tolerance kind, double eps)
{
    fourcolor_options *options = fourcolor_options_new();
    assert_non_null(options);
    assert_int_equal(fourcolor_options_set_method(options, FOURCOLOR_DECAY), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_tolerance(options, kind, eps), FOURCOLOR_OK);
    return options;
}

fourcolor_options *at_depth(int32_t depth, unsigned switches)
{
    fourcolor_options *options = to_tolerance(FOURCOLOR_EPS, 0.01);
    assert_int_equal(fourcolor_options_set_depth(options, depth), FOURCOLOR_OK);
    options->settings.switches = switches;
    return options;
}

typedef fourcolor_status solver(const fourcolor_instance *, const fourcolor_options *,
                                fourcolor_result *);

static fourcolor_result *solve_with(solver *solve, const fourcolor_instance *instance,
                                    fourcolor_options *options)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_non_null(result);
    if (solve(instance, options, result) != FOURCOLOR_OK) {
        fail_msg("%s", fourcolor_result_message(result));
    }
    fourcolor_options_free(options);
    return result;
}

fourcolor_result *count_with(const fourcolor_instance *instance, fourcolor_options *options)
{
    return solve_with(fourcolor_count, instance, options);
}

fourcolor_result *marginals_with(const fourcolor_instance *instance, fourcolor_options *options)
{
    return solve_with(fourcolor_marginals, instance, options);
}

fourcolor_instance *model_on(const char *recipe, fourcolor_model model, unsigned colors,
                             double activity)
{
    fourcolor_instance *instance = generate_instance(recipe);
    assert_int_equal(fourcolor_instance_set_model(instance, model, colors), FOURCOLOR_OK);
    assert_int_equal(fourcolor_instance_set_activities(instance, &activity, 1), FOURCOLOR_OK);
    return instance;
}

bounded probability_of(const fourcolor_result *result, size_t vertex, unsigned state)
{
    bounded value;
    assert_true(fourcolor_result_probability(result, vertex, state, &value.estimate, &value.lower,
                                             &value.upper));
    return value;
}

bounded marginal_with(const fourcolor_instance *instance, size_t vertex, unsigned state,
                      fourcolor_options *options)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_marginal(instance, vertex, options, result), FOURCOLOR_OK);
    const bounded chance = probability_of(result, vertex, state);
    fourcolor_result_free(result);
    fourcolor_options_free(options);
    return chance;
}

bounded take_count(fourcolor_result *result)
{
    const bounded ln = {fourcolor_result_ln_estimate(result), fourcolor_result_ln_lower(result),
                        fourcolor_result_ln_upper(result)};
    fourcolor_result_free(result);
    return ln;
}

void start_run(fc_run *run)
{
    *run = (fc_run){.threads = 1};
    fourcolor__memory_init(&run->memory, (fc_allocator){0}, (size_t)1 << 30);
    fourcolor__run_start(run, INFINITY);
}
