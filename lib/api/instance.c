#include "model/instance.h"

#include "api/options.h"

#include <math.h>
#include <string.h>

enum { DEFAULT_COLORS = 4 };

static fc_rules unit_rules(fourcolor_model model, unsigned states)
{
    fc_rules rules = {
        .model = model, .states = states, .unit_activities = true, .whole_activities = true};
    for (unsigned state = 0; state < states; state++) {
        rules.activity[state] = 1;
    }
    return rules;
}

fourcolor_instance *fourcolor_instance_new(const fourcolor_options *options)
{
    fourcolor_instance *instance = fourcolor__new_handle(options, sizeof *instance);
    if (instance) {
        instance->rules = unit_rules(FOURCOLOR_COLORINGS, DEFAULT_COLORS);
    }
    return instance;
}

void fourcolor_instance_free(fourcolor_instance *instance)
{
    if (instance) {
        fourcolor__clear_graph(instance);
        fourcolor__release(&instance->memory, instance);
    }
}

const char *fourcolor_instance_message(const fourcolor_instance *instance)
{
    return instance->message.text;
}

static fourcolor_status refuse(fourcolor_instance *instance, const char *cause)
{
    return fourcolor__say(&instance->message, FOURCOLOR_BAD_ARGUMENT, "%s", cause);
}

static fourcolor_status out_of_memory(fourcolor_instance *instance)
{
    return fourcolor__say(&instance->message, FOURCOLOR_NO_MEMORY, "out of memory");
}

fourcolor_status fourcolor_instance_set_model(fourcolor_instance *instance, fourcolor_model model,
                                              unsigned colors)
{
    if ((unsigned)model > FOURCOLOR_MATCHINGS) {
        return refuse(instance, "unknown model");
    }
    if (model == FOURCOLOR_COLORINGS && (colors < 1 || colors > FOURCOLOR_MAX_COLORS)) {
        return fourcolor__say(&instance->message, FOURCOLOR_BAD_ARGUMENT,
                              "the number of colours must be from 1 to %d", FOURCOLOR_MAX_COLORS);
    }
    if (instance->restriction_count > 0) {
        return refuse(instance, "the model must be set before any list or pin");
    }
    instance->rules = unit_rules(model, model == FOURCOLOR_COLORINGS ? colors : 2);
    return FOURCOLOR_OK;
}

/* By its bits, since a comparison takes a subnormal for 0 if the caller has them flushed. */
static bool is_positive_and_finite(double value)
{
    int64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits > 0 && isfinite(value);
}

fourcolor_status fourcolor_instance_set_activities(fourcolor_instance *instance,
                                                   const double *activities, size_t count)
{
    fc_rules rules = unit_rules(instance->rules.model, instance->rules.states);
    const bool colorings = rules.model == FOURCOLOR_COLORINGS;
    if (!colorings && count != 1) {
        return refuse(instance, "independent sets and matchings take one activity");
    }
    if (count != 1 && count != rules.states) {
        return fourcolor__say(&instance->message, FOURCOLOR_BAD_ARGUMENT,
                              "%zu activities for %u colours: give one, or one for each colour",
                              count, rules.states);
    }
    for (unsigned state = colorings ? 0 : FOURCOLOR_IN; state < rules.states; state++) {
        const double activity = activities[count == 1 ? 0 : state];
        if (!is_positive_and_finite(activity)) {
            return refuse(instance, "an activity must be a positive finite number");
        }
        rules.activity[state] = activity;
        rules.unit_activities &= activity == 1;
        rules.whole_activities &= activity >= 1 && activity == floor(activity);
    }
    instance->rules = rules;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_instance_add_vertices(fourcolor_instance *instance, size_t count)
{
    if (count > FOURCOLOR_MAX_VERTICES - instance->vertex_count) {
        return fourcolor__say(&instance->message, FOURCOLOR_TOO_LARGE,
                              "a graph may have at most %d vertices", FOURCOLOR_MAX_VERTICES);
    }
    instance->vertex_count += (uint32_t)count;
    return FOURCOLOR_OK;
}

static fourcolor_status check_vertex(fourcolor_instance *instance, size_t vertex)
{
    if (vertex >= instance->vertex_count) {
        return fourcolor__say(&instance->message, FOURCOLOR_BAD_ARGUMENT,
                              "vertex %zu is out of range: there are %zu vertices, counted from 0",
                              vertex, (size_t)instance->vertex_count);
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_instance_add_edge(fourcolor_instance *instance, size_t u, size_t v)
{
    FC_TRY(check_vertex(instance, u));
    FC_TRY(check_vertex(instance, v));
    if (instance->edge_count == FOURCOLOR_MAX_EDGES) {
        return fourcolor__say(&instance->message, FOURCOLOR_TOO_LARGE,
                              "a graph may have at most %d edges", FOURCOLOR_MAX_EDGES);
    }
    fc_edge *edges = fourcolor__reserve(&instance->memory, instance->edges,
                                        instance->edge_count + 1, sizeof *edges);
    if (!edges) {
        return out_of_memory(instance);
    }
    instance->edges = edges;
    edges[instance->edge_count++] = (fc_edge){(uint32_t)u, (uint32_t)v};
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor_instance_restrict(fourcolor_instance *instance, size_t vertex,
                                             const unsigned *colors, size_t count)
{
    if (instance->rules.model == FOURCOLOR_MATCHINGS) {
        return refuse(instance, "matchings take no lists or pins");
    }
    FC_TRY(check_vertex(instance, vertex));
    fc_restriction restriction = {.vertex = (uint32_t)vertex};
    for (size_t i = 0; i < count; i++) {
        if (colors[i] >= instance->rules.states) {
            return fourcolor__say(&instance->message, FOURCOLOR_BAD_ARGUMENT,
                                  "colour %u in the list of vertex %zu is out of range: there are "
                                  "%u, counted from 0",
                                  colors[i], vertex, instance->rules.states);
        }
        restriction.allowed |= fc_state_bit(colors[i]);
    }
    return fourcolor__add_restriction(instance, restriction) ? FOURCOLOR_OK
                                                             : out_of_memory(instance);
}

fourcolor_status fourcolor_instance_pin(fourcolor_instance *instance, size_t vertex, unsigned color)
{
    return fourcolor_instance_restrict(instance, vertex, &color, 1);
}

size_t fourcolor_instance_vertices(const fourcolor_instance *instance)
{
    return instance->vertex_count;
}

bool fourcolor_instance_edge(const fourcolor_instance *instance, size_t index, size_t *u, size_t *v)
{
    if (index >= instance->edge_count) {
        return false;
    }
    *u = instance->edges[index].u;
    *v = instance->edges[index].v;
    return true;
}

size_t fourcolor_instance_vertex_name(const fourcolor_instance *instance, size_t vertex,
                                      char *buffer, size_t size)
{
    if (vertex >= instance->vertex_count) {
        return (size_t)snprintf(buffer, size, "%zu", vertex);
    }
    return fourcolor__vertex_name(instance, (uint32_t)vertex, buffer, size);
}

bool fourcolor_instance_find_vertex(const fourcolor_instance *instance, const char *name,
                                    size_t *vertex)
{
    uint32_t found;
    if (!fourcolor__find_vertex(instance, (fc_text){name, strlen(name)}, &found)) {
        return false;
    }
    *vertex = found;
    return true;
}
