#include "driver/shard.h"

#include "driver/shard_line.h"
#include "driver/total.h"
#include "driver/value.h"
#include "support/hash.h"

#include <string.h>

/* A part is split if it holds this fraction of one shard's vertices, or more. */
enum { SPLIT_FRACTION = 4 };

void fourcolor__share_out(fc_session *session)
{
    const fc_settings *settings = session->settings;
    uint64_t vertices = 0;
    for (uint32_t p = 0; p < session->part_count; p++) {
        vertices += session->parts[p].problem->vertex_count;
    }
    for (uint32_t p = 0; p < session->part_count; p++) {
        fc_part *part = &session->parts[p];
        part->is_shared =
            settings->method != FOURCOLOR_GIRTH && !part->is_tight &&
            (uint64_t)part->problem->vertex_count * SPLIT_FRACTION * settings->shards >= vertices;
        part->is_wanted = part->is_shared || p % settings->shards == settings->shard;
        if (part->is_shared) {
            part->answer.ln = (fc_interval){-INFINITY, INFINITY};
            part->answer.ln_estimate /= settings->shards;
        }
    }
}

static uint64_t hash_real(uint64_t hash, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return fc_hash(hash, bits);
}

static uint64_t hash_problem(uint64_t hash, const fc_problem *problem)
{
    hash = fc_hash(hash, problem->vertex_count);
    for (uint32_t v = 0; v < problem->vertex_count; v++) {
        hash = fc_hash(fc_hash(hash, fc_list(problem, v)), problem->first[v + 1]);
    }
    for (size_t i = 0; i < 2 * (size_t)problem->edge_count; i++) {
        hash = fc_hash(hash, problem->neighbors[i]);
    }
    return hash;
}

/* Of the normalised instance, so the order of the edges in a file does not matter. */
static uint64_t hash_job(const fc_session *session)
{
    const fc_settings *settings = session->settings;
    const fc_layout *layout = &session->layout;
    const uint64_t request[] = {settings->tolerance.kind,  settings->method,
                                (uint64_t)settings->depth, layout->rules->model,
                                layout->rules->states,     layout->unsatisfiable};
    uint64_t hash = hash_real(0, settings->tolerance.eps);
    for (size_t i = 0; i < sizeof request / sizeof *request; i++) {
        hash = fc_hash(hash, request[i]);
    }
    for (unsigned state = 0; state < layout->rules->states; state++) {
        hash = hash_real(hash, layout->rules->activity[state]);
    }
    for (size_t i = 0; i < layout->factor.count; i++) {
        const fc_power power = layout->factor.powers[i];
        hash = fc_hash(fc_hash(hash, power.states), power.exponent);
    }
    for (uint32_t p = 0; p < layout->problem_count; p++) {
        hash = hash_problem(hash, &layout->problems[p]);
    }
    return hash;
}

/* Another release may split the same way in name only, so its version counts too. */
static uint64_t hash_plan(const fc_session *session)
{
    uint64_t hash = fc_hash_bytes(0, FC_VERSION, strlen(FC_VERSION));
    for (uint32_t p = 0; p < session->part_count; p++) {
        const fc_part *part = &session->parts[p];
        if (part->is_shared && part->split == 0) {
            return 0;
        }
        hash = fc_hash(fc_hash(hash, part->split), part->is_summed);
    }
    return hash | 1;
}

static fourcolor_status write_line(fc_session *session, fourcolor_status solved, bool has_share,
                                   fc_answer *values)
{
    const fc_settings *settings = session->settings;
    fourcolor_result *result = session->result;
    const bool is_zero = fc_is_zero(values[0].ln);
    fc_shard_line line = {
        .shard = settings->shard,
        .shards = settings->shards,
        .vertices = result->vertices,
        .edges = result->edges,
        .job = hash_job(session),
        .plan = has_share ? hash_plan(session) : 0,
        .tolerance_kind = settings->tolerance.kind,
        .eps = settings->tolerance.eps,
        .is_formula = fc_is_formula(settings),
        .is_tight =
            !session->layout.rules->whole_activities && fourcolor__total_is_tight(session, true),
        .method = fourcolor__session_method(session),
        .status = solved,
        .whole = is_zero ? values[0].ln : result->ln,
        .values = values,
        .value_count = 1,
    };
    for (uint32_t p = 0; p < session->part_count; p++) {
        if (session->parts[p].is_summed) {
            values[line.value_count++] = session->parts[p].answer;
            line.is_tight = line.is_tight && session->parts[p].is_tight;
        }
    }
    result->method = (fourcolor_method)line.method;
    return fourcolor__shard_line_write(&result->memory, &line, &result->shard);
}

fourcolor_status fourcolor__write_shard(fc_session *session, fourcolor_status solved,
                                        bool has_share, double integer_work)
{
    if (solved >= FOURCOLOR_BAD_ARGUMENT) {
        return solved;
    }
    size_t count = 1;
    for (uint32_t p = 0; p < session->part_count; p++) {
        count += session->parts[p].is_summed;
    }
    fc_memory *memory = &session->result->memory;
    fc_answer *values = fourcolor__allocate_zeroed(memory, count, sizeof *values);
    if (!values) {
        return FOURCOLOR_NO_MEMORY;
    }
    fourcolor__total_interval(session, true, values);
    if (solved == FOURCOLOR_OK && has_share) {
        solved = fourcolor__total_integer(session, true, integer_work, values);
    }
    const fourcolor_status written =
        solved < FOURCOLOR_BAD_ARGUMENT ? write_line(session, solved, has_share, values) : solved;
    fourcolor__natural_free(&session->run, &values->integer);
    fourcolor__release(memory, values);
    return written == FOURCOLOR_OK ? solved : written;
}
