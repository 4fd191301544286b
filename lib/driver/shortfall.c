#include "driver/shortfall.h"

#include "support/decimal.h"

/* A need for more than this is no matter of raising the limit. */
static const double PLAUSIBLE_BYTES = 0x1p40;

static fc_message forecast_text(double work)
{
    static const struct {
        double seconds;
        const char *name;
    } UNITS[] = {
        {31557600, "years"}, {86400, "days"}, {3600, "hours"}, {60, "minutes"}, {1, "seconds"}};
    size_t unit = 0;
    while (UNITS[unit].seconds > 1 && work < 2 * UNITS[unit].seconds) {
        unit++;
    }
    fc_message text = {"no method is forecast to reach the tolerance"};
    if (isfinite(work)) {
        (void)fourcolor__say(&text, FOURCOLOR_OK, "the forecast is %s %s on one core",
                             fourcolor__figure(work / UNITS[unit].seconds, 2).text,
                             UNITS[unit].name);
    }
    return text;
}

static fc_message cause_text(const fc_session *session, const fc_part *part,
                             const fc_shortfall *shortfall)
{
    const fc_problem *problem = part->problem;
    const uint32_t v = shortfall->short_list;
    fc_message text = {""};
    if (v < problem->vertex_count) {
        char name[64];
        (void)fourcolor__vertex_name(session->instance, problem->origin[v], name, sizeof name);
        (void)fourcolor__say(&text, FOURCOLOR_OK,
                             "; vertex %s has degree %u and a list of only %u colours, so only the "
                             "exact method applies",
                             name, fc_degree(problem, v), fc_state_count(fc_list(problem, v)));
    } else if (shortfall->obstacle) {
        (void)fourcolor__say(&text, FOURCOLOR_OK, "; %s", shortfall->obstacle);
    }
    return text;
}

fourcolor_status fourcolor__explain_shortfall(fc_session *session, const fc_part *part,
                                              const fc_shortfall *shortfall)
{
    fc_message *message = &session->result->message;
    const fc_message forecast = forecast_text(shortfall->work);
    const fc_message cause = cause_text(session, part, shortfall);
    session->forecast_end = fourcolor__seconds_now() + shortfall->work / session->run.threads;
    if (shortfall->bytes < PLAUSIBLE_BYTES) {
        const double mebibytes =
            (shortfall->bytes + (double)session->run.memory.used) / (1024 * 1024);
        return fourcolor__say(
            message, FOURCOLOR_MEMORY_LIMIT, "the memory limit is too small%s%s%s: within it, %s%s",
            shortfall->bytes > 0 ? " (about " : "",
            shortfall->bytes > 0 ? fourcolor__figure(mebibytes, 3).text : "",
            shortfall->bytes > 0 ? " MiB would do)" : "", forecast.text, cause.text);
    }
    if (isfinite(session->run.deadline) && isfinite(shortfall->work)) {
        return fourcolor__say(message, FOURCOLOR_TIME_LIMIT, "the time limit is too short: %s%s",
                              forecast.text, cause.text);
    }
    return fourcolor__say(message, FOURCOLOR_OUT_OF_REACH, "out of reach: %s%s", forecast.text,
                          cause.text);
}

fourcolor_status fourcolor__blame_rounding(fc_session *session)
{
    session->forecast_end = INFINITY;
    return fourcolor__say(&session->result->message, FOURCOLOR_OUT_OF_REACH,
                          "out of reach: the tolerance is finer than rounding allows");
}
