#include "api/options.h"
#include "decay/decay.h"
#include "driver/driver.h"
#include "driver/regular.h"

const char *fourcolor_version(void)
{
    return FC_VERSION;
}

const char *fourcolor_status_text(fourcolor_status status)
{
    return fourcolor__status_text(status);
}

fourcolor_status fourcolor_count(const fourcolor_instance *instance,
                                 const fourcolor_options *options, fourcolor_result *result)
{
    return fourcolor__count(instance, fourcolor__settings_of(options), result);
}

fourcolor_status fourcolor_marginal(const fourcolor_instance *instance, size_t vertex,
                                    const fourcolor_options *options, fourcolor_result *result)
{
    if (vertex >= instance->vertex_count) {
        fourcolor__result_clear(result);
        return fourcolor__say(&result->message, FOURCOLOR_BAD_ARGUMENT,
                              "vertex %zu is out of range: the graph has %u vertices", vertex,
                              instance->vertex_count);
    }
    return fourcolor__marginals(instance, (uint32_t)vertex, 1, fourcolor__settings_of(options),
                                result);
}

fourcolor_status fourcolor_marginals(const fourcolor_instance *instance,
                                     const fourcolor_options *options, fourcolor_result *result)
{
    return fourcolor__marginals(instance, 0, instance->vertex_count,
                                fourcolor__settings_of(options), result);
}

int32_t fourcolor_decay_depth(size_t vertices, double eps)
{
    return eps > 0 && isfinite(eps) ? fourcolor__paper_depth(vertices, eps) : -1;
}

fourcolor_status fourcolor_limit(const fourcolor_instance *instance, unsigned degree,
                                 fourcolor_result *result)
{
    fourcolor__result_clear(result);
    fc_interval ln;
    FC_TRY(fourcolor__regular_limit(&instance->rules, degree, &ln, &result->message));
    const fc_verdict verdict = {.tolerance = {FOURCOLOR_EXACTLY, 0}, .is_tight = true};
    fourcolor__result_set_interval(result, verdict, ln, fc_middle(ln));
    result->method = FOURCOLOR_GIRTH;
    return FOURCOLOR_OK;
}

double fourcolor_threshold_activity(unsigned degree)
{
    return fourcolor__threshold_activity(degree);
}
