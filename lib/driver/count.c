#include "driver/driver.h"
#include "driver/schedule.h"
#include "driver/shard.h"
#include "driver/shortfall.h"
#include "driver/tolerance.h"
#include "driver/total.h"
#include "driver/value.h"

/* An integer that nobody asked for is multiplied out if that costs no more. */
static const double SPARE_INTEGER_WORK = 0.02;
/* Shards cannot see each other's progress, so each first bounds ln Z this well by itself. */
static const double SHARD_SURVEY_LN_EPS = 0.05;
enum { MOST_ROUNDS = 24 };

static bool wants_integer(const fc_settings *settings)
{
    return settings->tolerance.kind == FOURCOLOR_EXACTLY || settings->method == FOURCOLOR_EXACT;
}

static void store_interval(fc_session *session, const fc_answer *total)
{
    const fc_settings *settings = session->settings;
    /* Whole activities promise the integer itself, not a tight interval. */
    const bool is_tight =
        !session->layout.rules->whole_activities && fourcolor__total_is_tight(session, false);
    const fc_verdict verdict = {settings->tolerance, fc_is_formula(settings), is_tight};
    fourcolor__result_set_interval(session->result, verdict, total->ln, total->ln_estimate);
}

static void publish(fc_session *session)
{
    fc_answer total;
    fourcolor__total_interval(session, false, &total);
    store_interval(session, &total);
    session->result->method = fourcolor__session_method(session);
}

/* Publishes the integer where it is known and costs at most `most_work`, or else the interval. */
static fourcolor_status conclude(fc_session *session, double most_work)
{
    fourcolor_result *result = session->result;
    fc_answer total = {0};
    fourcolor__total_interval(session, false, &total);
    fourcolor_status status = fourcolor__total_integer(session, false, most_work, &total);
    if (total.has_integer) {
        result->ln_estimate = total.ln_estimate;
        status =
            fourcolor__result_set_integer(result, &total.integer, fc_is_formula(session->settings));
    }
    fourcolor__natural_free(&session->run, &total.integer);
    if (!result->exact) {
        store_interval(session, &total);
    }
    result->method = fc_is_zero(total.ln) ? FOURCOLOR_EXACT : fourcolor__session_method(session);
    return result->met && status != FOURCOLOR_NO_MEMORY && isfinite(most_work) ? FOURCOLOR_OK
                                                                               : status;
}

/* The width for all parts together: 0, for the exact method, if rounding alone would exceed it. */
static double width_to_ask(const fc_settings *settings, double ln)
{
    const double rounding = 64 * FC_ROUNDOFF * (1 + fabs(ln));
    const double width = 0.99 * fourcolor__width_for_ln(settings->tolerance, ln) - rounding;
    if (wants_integer(settings) || (width <= 0 && settings->method == FOURCOLOR_AUTO)) {
        return 0;
    }
    return fc_max(width, FC_ROUNDOFF);
}

static double integer_work(double width)
{
    return width == 0 ? INFINITY : SPARE_INTEGER_WORK;
}

/* A tolerance on ln Z rests on a guess at its size, and may need further rounds. */
static fourcolor_status count_whole(fc_session *session)
{
    const fc_settings *settings = session->settings;
    double width = INFINITY;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        fc_answer total;
        fourcolor__total_interval(session, false, &total);
        width = fc_min(0.8 * width, width_to_ask(settings, 0.98 * total.ln_estimate));
        const fourcolor_status solved = fourcolor__solve_parts(session, (fc_budget){width, true});
        const fourcolor_status concluded = conclude(session, integer_work(width));
        if (solved == FOURCOLOR_OUT_OF_REACH && session->result->met) {
            return concluded;
        }
        FC_TRY(solved);
        FC_TRY(concluded);
        if (session->result->met || fc_is_formula(settings)) {
            return FOURCOLOR_OK;
        }
        if (width == 0) {
            break;
        }
    }
    return fourcolor__blame_rounding(session);
}

/* A size that |ln Z| is known to reach. */
static fourcolor_status survey(fc_session *session, double *ln)
{
    fourcolor_result *result = session->result;
    fc_settings settings = *session->settings;
    settings.tolerance.eps = fc_max(settings.tolerance.eps, SHARD_SURVEY_LN_EPS);
    fc_answer total;
    fourcolor__total_interval(session, false, &total);
    const fc_budget budget = {width_to_ask(&settings, total.ln_estimate), true};
    const fourcolor_status status = fourcolor__solve_parts(session, budget);
    publish(session);
    *ln = fc_max(fc_max(result->ln.lo, -result->ln.hi), 0);
    return status == FOURCOLOR_OUT_OF_REACH ? FOURCOLOR_OK : status;
}

/* The result keeps bounds on the whole of Z; the share goes into its line. */
static fourcolor_status count_shard(fc_session *session)
{
    const fc_settings *settings = session->settings;
    publish(session);
    double ln = session->result->ln_estimate;
    if (settings->tolerance.kind == FOURCOLOR_LN_EPS && !fc_is_formula(settings) &&
        !wants_integer(settings)) {
        const fourcolor_status surveyed = survey(session, &ln);
        if (surveyed != FOURCOLOR_OK || fc_is_zero(session->result->ln)) {
            return fourcolor__write_shard(session, surveyed, false, 0);
        }
    }
    session->publish = NULL;
    fourcolor__share_out(session);
    const double width = width_to_ask(settings, isfinite(ln) ? ln : 0);
    const fourcolor_status status = fourcolor__solve_parts(session, (fc_budget){width, true});
    return fourcolor__write_shard(session, status, true, integer_work(width));
}

fourcolor_status fourcolor__count(const fourcolor_instance *instance, const fc_settings *settings,
                                  fourcolor_result *result)
{
    fc_session session;
    FC_TRY(fourcolor__session_open(&session, instance, settings, result));
    session.publish = publish;
    /* A forced approximation sees the graph as it was given. */
    const bool peel = (settings->method == FOURCOLOR_AUTO || settings->method == FOURCOLOR_EXACT) &&
                      !settings->only_method && !(settings->switches & FC_NO_REDUCTIONS);
    fourcolor_status status = fourcolor__session_prepare(&session, peel);
    for (uint32_t p = 0; p < session.part_count; p++) {
        session.parts[p].is_wanted = true;
    }
    if (status == FOURCOLOR_OK) {
        status = settings->shards > 0 ? count_shard(&session) : count_whole(&session);
    } else {
        fourcolor__result_set_interval(result, (fc_verdict){settings->tolerance, false, false},
                                       result->ln, result->ln_estimate);
    }
    return fourcolor__session_close(&session, status);
}
