#include "api/options.h"
#include "driver/outcome.h"

fourcolor_result *fourcolor_result_new(const fourcolor_options *options)
{
    fourcolor_result *result = fourcolor__new_handle(options, sizeof *result);
    if (result) {
        fourcolor__result_clear(result);
    }
    return result;
}

void fourcolor_result_free(fourcolor_result *result)
{
    if (result) {
        fourcolor__result_clear(result);
        fourcolor__release(&result->memory, result);
    }
}

const char *fourcolor_result_message(const fourcolor_result *result)
{
    return result->message.text;
}

bool fourcolor_result_met(const fourcolor_result *result)
{
    return result->met;
}

fourcolor_method fourcolor_result_method(const fourcolor_result *result)
{
    return result->method;
}

size_t fourcolor_result_vertices(const fourcolor_result *result)
{
    return result->vertices;
}

size_t fourcolor_result_edges(const fourcolor_result *result)
{
    return result->edges;
}

double fourcolor_result_ln_lower(const fourcolor_result *result)
{
    return result->ln.lo;
}

double fourcolor_result_ln_upper(const fourcolor_result *result)
{
    return result->ln.hi;
}

double fourcolor_result_ln_estimate(const fourcolor_result *result)
{
    return result->ln_estimate;
}

const char *fourcolor_result_exact(const fourcolor_result *result)
{
    return result->exact;
}

const char *fourcolor_result_text(const fourcolor_result *result)
{
    return result->exact ? result->exact : result->text;
}

double fourcolor_result_seconds(const fourcolor_result *result)
{
    return result->seconds;
}

double fourcolor_result_forecast(const fourcolor_result *result)
{
    return result->forecast;
}

const char *fourcolor_result_shard(const fourcolor_result *result)
{
    return result->shard;
}

static bool holds(const fc_marginals *marginals, size_t vertex)
{
    return vertex >= marginals->first_vertex &&
           vertex - marginals->first_vertex < marginals->vertex_count;
}

static void give(double *target, double value)
{
    if (target) {
        *target = value;
    }
}

bool fourcolor_result_probability(const fourcolor_result *result, size_t vertex, unsigned color,
                                  double *estimate, double *lower, double *upper)
{
    const fc_marginals *marginals = &result->marginals;
    if (!holds(marginals, vertex) || color >= marginals->states) {
        return false;
    }
    const size_t i = (vertex - marginals->first_vertex) * marginals->states + color;
    give(estimate, marginals->estimate[i]);
    give(lower, marginals->probability[i].lo);
    give(upper, marginals->probability[i].hi);
    return true;
}

bool fourcolor_result_vertex_met(const fourcolor_result *result, size_t vertex)
{
    const fc_marginals *marginals = &result->marginals;
    return holds(marginals, vertex) && marginals->exist &&
           marginals->met[vertex - marginals->first_vertex];
}
