#include "driver/driver.h"
#include "driver/regular.h"
#include "driver/schedule.h"
#include "driver/shortfall.h"
#include "driver/tolerance.h"
#include "driver/value.h"

#include <string.h>

static const fc_interval UNIT = {0, 1};

static fourcolor_status allocate_marginals(fourcolor_result *result, uint32_t first_vertex,
                                           uint32_t vertex_count, unsigned states)
{
    const size_t entries = (size_t)vertex_count * states;
    fc_interval *probability = fourcolor__allocate(
        &result->memory, vertex_count, states * (sizeof(fc_interval) + sizeof(double)) + 1);
    if (!probability) {
        return FOURCOLOR_NO_MEMORY;
    }
    double *estimate = (double *)(probability + entries);
    bool *met = (bool *)(estimate + entries);
    result->marginals =
        (fc_marginals){first_vertex, vertex_count, states, probability, estimate, met, false};
    for (size_t i = 0; i < entries; i++) {
        probability[i] = UNIT;
        estimate[i] = 1.0 / states;
    }
    memset(met, false, vertex_count);
    return FOURCOLOR_OK;
}

/* The marginal of a vertex that is free to take any of `states`, by their activities. */
static fc_interval free_probability(const fc_rules *rules, fc_states states, unsigned state)
{
    const fc_states bit = fc_state_bit(state);
    if (!(states & bit) || states == bit) {
        return fc_point(states == bit);
    }
    if (rules->unit_activities) {
        return fc_ratio(1, fc_state_count(states));
    }
    const fc_interval ln =
        fc_sub(fourcolor__ln_weight(rules, bit), fourcolor__ln_weight(rules, states));
    return fc_intersect(fourcolor__exp(ln), UNIT);
}

/* Stores one vertex's marginal in the result, and judges it. */
static void store(fc_session *session, uint32_t vertex, const fc_interval *probability,
                  const double *estimate, bool is_tight)
{
    const fc_tolerance tolerance = session->settings->tolerance;
    fc_marginals *marginals = &session->result->marginals;
    const size_t row = vertex - marginals->first_vertex;
    bool met = true;
    for (unsigned state = 0; state < marginals->states; state++) {
        const size_t i = row * marginals->states + state;
        const fc_interval truth = probability[state];
        marginals->probability[i] = truth;
        marginals->estimate[i] = estimate ? estimate[state] : fc_middle(truth);
        met &= fourcolor__settle_estimate(&marginals->estimate[i], truth,
                                          fourcolor__meeting_probability(tolerance, truth),
                                          fc_is_formula(session->settings));
    }
    marginals->met[row] = met || (is_tight && tolerance.kind == FOURCOLOR_EXACTLY);
}

static void publish(fc_session *session)
{
    const unsigned states = session->layout.rules->states;
    for (uint32_t p = 0; p < session->part_count; p++) {
        const fc_part *part = &session->parts[p];
        for (size_t t = 0; t < part->target_count; t++) {
            store(session, part->problem->origin[part->first_target + t],
                  part->answer.probability + t * states, part->answer.estimate + t * states,
                  part->is_tight);
        }
    }
    session->result->method = fourcolor__session_method(session);
}

/* The number of the problem's vertices that come before `vertex` in the instance. */
static uint32_t rank_in(const fc_problem *problem, uint32_t vertex)
{
    uint32_t low = 0;
    for (uint32_t high = problem->vertex_count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (problem->origin[middle] < vertex) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* With full lists and like activities, the colours are interchangeable. */
static bool is_symmetric(const fc_session *session, const fc_problem *problem)
{
    const fc_settings *settings = session->settings;
    const bool is_forced = settings->method == FOURCOLOR_DECAY ||
                           settings->method == FOURCOLOR_FLOW || settings->only_method;
    return problem->rules->model == FOURCOLOR_COLORINGS && problem->rules->unit_activities &&
           !problem->lists && !is_forced && !(settings->switches & FC_NO_SYMMETRY);
}

static fourcolor_status start_targets(fc_session *session, fc_part *part, uint32_t count)
{
    const fc_problem *problem = part->problem;
    const fc_rules *rules = problem->rules;
    const size_t entries = (size_t)count * rules->states;
    fc_answer *answer = &part->answer;
    answer->probability =
        fourcolor__allocate(&session->run.memory, entries, sizeof(fc_interval) + sizeof(double));
    if (!answer->probability) {
        return fc_memory_failure(&session->run.memory);
    }
    answer->estimate = (double *)(answer->probability + entries);
    const bool has_colors = rules->model == FOURCOLOR_COLORINGS;
    const double mean_degree = 2.0 * problem->edge_count / problem->vertex_count;
    const double in = has_colors ? 0 : fourcolor__tree_guess(rules, mean_degree).probability_in;
    for (size_t i = 0; i < entries; i++) {
        FC_TRY(fc_poll_at(&session->run, i));
        const unsigned state = (unsigned)(i % rules->states);
        const fc_states list = fc_list(problem, part->first_target + (uint32_t)(i / rules->states));
        const double allowed = (double)(list >> state & 1);
        answer->probability[i] = (fc_interval){0, allowed};
        answer->estimate[i] = has_colors ? allowed / fc_state_count(list) : state ? in : 1 - in;
    }
    part->target_count = count;
    return FOURCOLOR_OK;
}

/* Answers the targets that no method need see: those in no part, and those in symmetric ones. */
static fourcolor_status store_free_targets(fc_session *session, const bool *has_part)
{
    const fc_rules *rules = session->layout.rules;
    const fc_marginals *marginals = &session->result->marginals;
    fc_interval probability[FOURCOLOR_MAX_COLORS] = {{0, 0}};
    fc_states last = 0;
    for (uint32_t row = 0; row < marginals->vertex_count; row++) {
        FC_TRY(row % 256 == 255 ? fourcolor__poll(&session->run) : FOURCOLOR_OK);
        if (has_part[row]) {
            continue;
        }
        const fc_states states = fc_lone_states(&session->layout, marginals->first_vertex + row);
        for (unsigned state = 0; states != last && state < rules->states; state++) {
            probability[state] = free_probability(rules, states, state);
        }
        last = states;
        store(session, marginals->first_vertex + row, probability, NULL, true);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status assign_to_parts(fc_session *session, bool *has_part)
{
    const fc_marginals *marginals = &session->result->marginals;
    const uint32_t end = marginals->first_vertex + marginals->vertex_count;
    size_t steps = 0;
    for (uint32_t p = 0; p < session->part_count; p++) {
        fc_part *part = &session->parts[p];
        FC_TRY(fc_poll_after(&session->run, &steps, part->problem->vertex_count));
        part->first_target = rank_in(part->problem, marginals->first_vertex);
        const uint32_t count = rank_in(part->problem, end) - part->first_target;
        if (count > 0 && !is_symmetric(session, part->problem)) {
            FC_TRY(start_targets(session, part, count));
        }
        for (uint32_t t = 0; t < part->target_count; t++) {
            has_part[part->problem->origin[part->first_target + t] - marginals->first_vertex] =
                true;
        }
        part->is_wanted = part->target_count > 0 || fc_may_be_zero(part);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status assign_targets(fc_session *session)
{
    fc_memory *memory = &session->run.memory;
    bool *has_part =
        fourcolor__allocate_zeroed(memory, session->result->marginals.vertex_count, sizeof(bool));
    fourcolor_status status =
        has_part ? assign_to_parts(session, has_part) : fc_memory_failure(memory);
    if (status == FOURCOLOR_OK) {
        status = store_free_targets(session, has_part);
    }
    fourcolor__release(memory, has_part);
    return status;
}

/* Marginals are met only once they are known to exist. */
static void judge(fc_session *session)
{
    fourcolor_result *result = session->result;
    fc_marginals *marginals = &result->marginals;
    marginals->exist = true;
    for (uint32_t p = 0; p < session->part_count; p++) {
        marginals->exist = marginals->exist && !fc_may_be_zero(&session->parts[p]);
    }
    result->met = marginals->exist && !memchr(marginals->met, false, marginals->vertex_count);
}

static bool is_unsatisfiable(const fc_session *session)
{
    bool has_zero = session->layout.unsatisfiable;
    for (uint32_t p = 0; p < session->part_count; p++) {
        has_zero = has_zero || fc_is_zero(session->parts[p].answer.ln);
    }
    return has_zero;
}

static fourcolor_status solve(fc_session *session)
{
    const fc_settings *settings = session->settings;
    fourcolor_result *result = session->result;
    FC_TRY(fourcolor__session_prepare(session, false));
    fourcolor_status status = is_unsatisfiable(session) ? FOURCOLOR_OK : assign_targets(session);
    if (status == FOURCOLOR_OK) {
        const double width = fourcolor__width_for_probability(settings->tolerance);
        const bool is_exact = settings->method == FOURCOLOR_EXACT;
        status = fourcolor__solve_parts(session, (fc_budget){is_exact ? 0 : width, false});
    }
    if (is_unsatisfiable(session)) {
        result->marginals.vertex_count = 0;
        result->ln = fc_point(result->ln_estimate = -INFINITY);
        return fourcolor__say(&result->message, FOURCOLOR_UNSATISFIABLE,
                              "there are no marginals, since the count is 0: no configuration "
                              "fits the edges, loops, lists and pins");
    }
    publish(session);
    judge(session);
    FC_TRY(status);
    return result->met || fc_is_formula(settings) ? FOURCOLOR_OK
                                                  : fourcolor__blame_rounding(session);
}

fourcolor_status fourcolor__marginals(const fourcolor_instance *instance, uint32_t first_vertex,
                                      uint32_t vertex_count, const fc_settings *settings,
                                      fourcolor_result *result)
{
    fc_session session;
    FC_TRY(fourcolor__session_open(&session, instance, settings, result));
    session.publish = publish;
    fourcolor_status status;
    if (settings->tolerance.kind == FOURCOLOR_LN_EPS || settings->shards > 0) {
        status = fourcolor__say(&result->message, FOURCOLOR_BAD_ARGUMENT,
                                "shards and a tolerance on ln Z belong to counts, not marginals");
    } else {
        status = allocate_marginals(result, first_vertex, vertex_count, instance->rules.states);
    }
    if (status == FOURCOLOR_OK) {
        status = solve(&session);
    }
    return fourcolor__session_close(&session, status);
}
