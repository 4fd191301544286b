#include "driver/total.h"

#include "driver/value.h"

static bool is_included(const fc_part *part, bool of_shard)
{
    return !of_shard || (part->is_wanted && !part->is_summed);
}

static size_t included_powers(const fc_session *session, bool of_shard)
{
    return !of_shard || session->settings->shard == 0 ? session->layout.factor.count : 0;
}

void fourcolor__total_interval(const fc_session *session, bool of_shard, fc_answer *total)
{
    const fc_layout *layout = &session->layout;
    fc_ln_sum sum;
    fourcolor__ln_sum_start(&sum);
    sum.is_zero = layout->unsatisfiable;
    for (size_t i = 0; i < included_powers(session, of_shard); i++) {
        const fc_power power = layout->factor.powers[i];
        const fc_interval ln =
            fc_mul(fc_point(power.exponent), fourcolor__ln_weight(layout->rules, power.states));
        fourcolor__ln_sum_add(&sum, ln, fc_middle(ln));
    }
    for (uint32_t p = 0; p < session->part_count; p++) {
        const fc_answer *answer = &session->parts[p].answer;
        if (is_included(&session->parts[p], of_shard)) {
            fourcolor__ln_sum_add(&sum, answer->ln,
                                  fc_is_formula(session->settings)
                                      ? answer->ln_estimate
                                      : fc_clamp(answer->ln_estimate, answer->ln));
        }
    }
    fourcolor__ln_sum_total(&sum, total);
}

bool fourcolor__total_is_tight(const fc_session *session, bool of_shard)
{
    for (uint32_t p = 0; p < session->part_count; p++) {
        if (is_included(&session->parts[p], of_shard) && !session->parts[p].is_tight) {
            return false;
        }
    }
    return true;
}

static fourcolor_status multiply_out(fc_session *session, bool of_shard,
                                     fc_integer_product *product, fc_natural *total)
{
    fc_run *run = &session->run;
    const fc_layout *layout = &session->layout;
    for (size_t i = 0; i < included_powers(session, of_shard); i++) {
        FC_TRY(fc_poll_at(run, i));
        FC_TRY(
            fourcolor__integers_times_power(run, product, layout->rules, layout->factor.powers[i]));
    }
    for (uint32_t p = 0; p < session->part_count; p++) {
        FC_TRY(fc_poll_at(run, p));
        if (is_included(&session->parts[p], of_shard)) {
            FC_TRY(fourcolor__integers_times(run, product, &session->parts[p].answer.integer));
        }
    }
    return fourcolor__integers_total(run, product, total);
}

fourcolor_status fourcolor__total_integer(fc_session *session, bool of_shard, double most_work,
                                          fc_answer *total)
{
    total->has_integer = fc_is_zero(total->ln);
    size_t factors = included_powers(session, of_shard);
    for (uint32_t p = 0; p < session->part_count; p++) {
        if (is_included(&session->parts[p], of_shard)) {
            if (!session->parts[p].answer.has_integer) {
                return FOURCOLOR_OK;
            }
            factors++;
        }
    }
    const bool is_one_part = factors == 1 && included_powers(session, of_shard) == 0;
    if (total->has_integer || !session->layout.rules->whole_activities ||
        (!is_one_part && fourcolor__natural_work(total->ln.hi / log(10)) > most_work)) {
        return FOURCOLOR_OK;
    }
    fc_integer_product product = {0};
    const fourcolor_status status = multiply_out(session, of_shard, &product, &total->integer);
    fourcolor__integers_free(&session->run, &product);
    total->has_integer = status == FOURCOLOR_OK;
    return status;
}
