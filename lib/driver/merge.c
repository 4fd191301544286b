#include "driver/merge.h"

#include "driver/value.h"

#include <inttypes.h>

enum { MOST_NAMED = 20 };

static void start_run(fc_run *run, fc_allocator allocator)
{
    fourcolor__memory_init(&run->memory, allocator, SIZE_MAX);
    run->threads = 1;
    fourcolor__run_start(run, INFINITY);
}

void fourcolor__merge_start(fc_merge *merge, fc_allocator allocator)
{
    start_run(&merge->run, allocator);
}

void fourcolor__merge_free(fc_merge *merge)
{
    const uint64_t shards = merge->first ? merge->first->shards : 0;
    for (uint64_t i = 0; i < shards; i++) {
        fourcolor__shard_line_free(&merge->run, &merge->lines[i]);
    }
    fourcolor__release(&merge->run.memory, merge->lines);
}

static fourcolor_status mismatch(const fc_shard_line *line, const fc_shard_line *other,
                                 const char *cause, fc_message *message)
{
    return fourcolor__say(message, FOURCOLOR_BAD_INPUT,
                          "shard %" PRIu64 "/%" PRIu64 " does not match shard %" PRIu64 "/%" PRIu64
                          ": %s",
                          line->shard, line->shards, other->shard, other->shards, cause);
}

static fourcolor_status check_fits(const fc_merge *merge, const fc_shard_line *line,
                                   fc_message *message)
{
    const fc_shard_line *first = merge->first;
    const fc_shard_line *planned = merge->first_planned;
    if (line->shards != first->shards) {
        return mismatch(line, first, "the number of shards differs", message);
    }
    if (line->job != first->job || line->vertices != first->vertices ||
        line->edges != first->edges) {
        return mismatch(line, first, "it is of another graph, model, method or tolerance", message);
    }
    if (line->plan && planned &&
        (line->plan != planned->plan || line->value_count != planned->value_count)) {
        return mismatch(line, planned,
                        "the work was split differently; give all shards the same limits and the "
                        "same release",
                        message);
    }
    if (merge->lines[line->shard].values) {
        return fourcolor__say(message, FOURCOLOR_BAD_INPUT,
                              "shard %" PRIu64 "/%" PRIu64 " is repeated", line->shard,
                              line->shards);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status admit(fc_merge *merge, const fc_shard_line *line, fc_message *message)
{
    if (merge->first) {
        FC_TRY(check_fits(merge, line, message));
    } else {
        merge->lines = fourcolor__allocate_zeroed(&merge->run.memory, line->shards, sizeof *line);
        if (!merge->lines) {
            return fourcolor__say(message, FOURCOLOR_NO_MEMORY, "out of memory");
        }
        merge->first = &merge->lines[line->shard];
    }
    merge->lines[line->shard] = *line;
    if (line->plan && !merge->first_planned) {
        merge->first_planned = &merge->lines[line->shard];
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__merge_add(fc_merge *merge, const char *text, size_t length,
                                      fc_message *message)
{
    fc_shard_line line;
    fourcolor_status status = fourcolor__shard_line_read(&merge->run, text, length, &line, message);
    if (status == FOURCOLOR_OK) {
        status = admit(merge, &line, message);
    }
    if (status != FOURCOLOR_OK) {
        fourcolor__shard_line_free(&merge->run, &line);
    }
    return status;
}

static bool is_missing(const fc_shard_line *line)
{
    return !line->values;
}

static bool was_stopped(const fc_shard_line *line)
{
    return line->status != FOURCOLOR_OK;
}

/* Lists the shards that `is_named` picks, and returns how many there are. */
static uint64_t name_shards(const fc_merge *merge, bool (*is_named)(const fc_shard_line *),
                            fc_message *names)
{
    uint64_t count = 0;
    size_t at = 0;
    for (uint64_t i = 0; i < merge->first->shards; i++) {
        if (is_named(&merge->lines[i]) && count++ < MOST_NAMED) {
            at +=
                (size_t)snprintf(names->text + at, sizeof names->text - at,
                                 "%s%" PRIu64 "/%" PRIu64, at ? ", " : "", i, merge->first->shards);
        }
    }
    if (count > MOST_NAMED) {
        (void)snprintf(names->text + at, sizeof names->text - at, " and %" PRIu64 " more",
                       count - MOST_NAMED);
    }
    return count;
}

/* Returns whether every value has its integer. */
static bool combine_intervals(const fc_merge *merge, fc_answer *total)
{
    const uint64_t shards = merge->first->shards;
    bool has_integers = true;
    fc_ln_sum product;
    fourcolor__ln_sum_start(&product);
    for (uint64_t k = 0; k < merge->first->value_count; k++) {
        fc_interval sum = fc_point(-INFINITY);
        for (uint64_t i = 0; i < shards; i++) {
            const fc_answer *value = &merge->lines[i].values[k];
            has_integers = has_integers && value->has_integer;
            if (k == 0) {
                fourcolor__ln_sum_add(&product, value->ln, value->ln_estimate);
            } else {
                sum = fourcolor__ln_of_sum(sum, value->ln);
            }
        }
        if (k > 0) {
            fourcolor__ln_sum_add(&product, sum, isinf(sum.lo) ? sum.hi : fc_middle(sum));
        }
    }
    fourcolor__ln_sum_total(&product, total);
    return has_integers;
}

static fourcolor_status combine_integers(const fc_merge *merge, fc_run *run,
                                         fc_integer_product *product, fc_natural *sum)
{
    for (uint64_t k = 0; k < merge->first->value_count; k++) {
        for (uint64_t i = 0; i < merge->first->shards; i++) {
            const fc_natural *value = &merge->lines[i].values[k].integer;
            FC_TRY(k == 0 ? fourcolor__integers_times(run, product, value)
                          : fourcolor__natural_add(run, sum, sum, value));
        }
        FC_TRY(k == 0 ? FOURCOLOR_OK : fourcolor__integers_times(run, product, sum));
        fourcolor__natural_free(run, sum);
        *sum = (fc_natural){0};
    }
    return fourcolor__integers_total(run, product, sum);
}

static fourcolor_status store_integer(const fc_merge *merge, fourcolor_result *result)
{
    fc_run run = {0};
    start_run(&run, merge->run.memory.allocator);
    fc_integer_product product = {0};
    fc_natural total = {0};
    fourcolor_status status =
        fc_is_zero(result->ln) ? FOURCOLOR_OK : combine_integers(merge, &run, &product, &total);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__result_set_integer(result, &total, merge->first->is_formula);
    }
    fourcolor__integers_free(&run, &product);
    fourcolor__natural_free(&run, &total);
    return status;
}

static fourcolor_status combine(const fc_merge *merge, fourcolor_result *result)
{
    const fc_shard_line *first = merge->lines;
    fc_verdict verdict = {
        {(fourcolor_tolerance)first->tolerance_kind, first->eps}, first->is_formula, true};
    fc_interval whole = {-INFINITY, INFINITY};
    bool all_planned = true;
    result->method = FOURCOLOR_EXACT;
    for (const fc_shard_line *line = first; line < first + first->shards; line++) {
        whole = fc_intersect(whole, line->whole);
        all_planned = all_planned && line->plan;
        verdict.is_tight = verdict.is_tight && line->is_tight;
        if (line->method != FOURCOLOR_EXACT) {
            result->method = (fourcolor_method)line->method;
        }
    }
    fc_answer total = {.ln = whole, .ln_estimate = isinf(whole.lo) ? whole.hi : fc_middle(whole)};
    const bool has_integers = all_planned && combine_intervals(merge, &total);
    total.ln = fc_is_zero(whole) ? whole : fc_intersect(total.ln, whole);
    if (total.ln.lo > total.ln.hi) {
        return fourcolor__say(&result->message, FOURCOLOR_BAD_INPUT,
                              "the shards contradict one another");
    }
    result->vertices = first->vertices;
    result->edges = first->edges;
    fourcolor__result_set_interval(result, verdict, total.ln, total.ln_estimate);
    return has_integers || fc_is_zero(total.ln) ? store_integer(merge, result) : FOURCOLOR_OK;
}

fourcolor_status fourcolor__merge_finish(const fc_merge *merge, fourcolor_result *result)
{
    fourcolor__result_clear(result);
    fc_message names;
    if (!merge->first) {
        return fourcolor__say(&result->message, FOURCOLOR_BAD_INPUT,
                              "there are no shards to merge");
    }
    if (name_shards(merge, is_missing, &names) > 0) {
        return fourcolor__say(&result->message, FOURCOLOR_BAD_INPUT, "missing shards: %s",
                              names.text);
    }
    FC_TRY(fourcolor__result_explain(result, combine(merge, result)));
    const bool all_ended = name_shards(merge, was_stopped, &names) == 0;
    if (result->met || (all_ended && merge->first->is_formula)) {
        return FOURCOLOR_OK;
    }
    for (const fc_shard_line *line = merge->lines; !all_ended; line++) {
        if (was_stopped(line)) {
            const fourcolor_status status = (fourcolor_status)line->status;
            return fourcolor__say(&result->message, status, "these shards stopped early (%s): %s",
                                  fourcolor__status_text(status), names.text);
        }
    }
    return fourcolor__say(&result->message, FOURCOLOR_OUT_OF_REACH,
                          "every shard ended, but together they miss the tolerance");
}
