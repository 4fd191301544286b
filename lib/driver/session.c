#include "driver/session.h"

#include "driver/prior.h"
#include "driver/regular.h"
#include "support/jobs.h"

static bool report(void *context)
{
    fc_session *session = context;
    const double now = fourcolor__seconds_now();
    session->result->seconds = now - session->run.started;
    session->result->forecast = fc_max(session->forecast_end - now, 0);
    return session->settings->progress(session->settings->progress_context, session->result);
}

static fourcolor_status check_settings(const fc_settings *settings, fc_message *message)
{
    const fourcolor_method method = settings->method;
    if (settings->depth >= 0 && method != FOURCOLOR_DECAY) {
        return fourcolor__say(message, FOURCOLOR_BAD_ARGUMENT,
                              "a depth belongs to the decay method alone");
    }
    if (settings->tolerance.kind == FOURCOLOR_EXACTLY && method != FOURCOLOR_AUTO &&
        method != FOURCOLOR_EXACT) {
        return fourcolor__say(message, FOURCOLOR_BAD_ARGUMENT,
                              "an exact answer needs the method to be auto or exact");
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__session_open(fc_session *session, const fourcolor_instance *instance,
                                         const fc_settings *settings, fourcolor_result *result)
{
    fourcolor__result_clear(result);
    FC_TRY(check_settings(settings, &result->message));
    *session = (fc_session){.instance = instance, .settings = settings, .result = result};
    fc_run *run = &session->run;
    fourcolor__memory_init(&run->memory, settings->allocator, settings->memory_limit);
    run->threads = settings->threads;
    run->switches = settings->switches;
    run->report = settings->progress ? report : NULL;
    run->report_context = session;
    fourcolor__run_start(run, settings->time_limit);
    result->vertices = instance->vertex_count;
    result->edges = instance->edge_count;
    result->ln = fourcolor__instance_bounds(instance);
    result->ln_estimate = result->ln.hi;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__session_prepare(fc_session *session, bool peel)
{
    fc_run *run = &session->run;
    const fc_layout *layout = &session->layout;
    const bool by_girth = session->settings->method == FOURCOLOR_GIRTH;
    const fourcolor_status status =
        fourcolor__normalize(run, session->instance, peel, &session->layout);
    session->result->edges = layout->edge_count;
    FC_TRY(status);
    session->parts = fourcolor__allocate(&run->memory, layout->problem_count, sizeof(fc_part));
    if (!session->parts) {
        return fc_memory_failure(&run->memory);
    }
    size_t steps = 0;
    for (uint32_t p = 0; p < layout->problem_count; p++) {
        FC_TRY(fc_poll_after(run, &steps, layout->problems[p].vertex_count));
        fc_part *part = &session->parts[p];
        *part = (fc_part){.problem = &layout->problems[p],
                          .method = by_girth ? FOURCOLOR_GIRTH : FOURCOLOR_AUTO};
        FC_TRY(by_girth ? fourcolor__check_girth_range(part->problem, &session->result->message)
                        : FOURCOLOR_OK);
        FC_TRY(fourcolor__prior(run, part->problem, &part->answer));
    }
    session->part_count = layout->problem_count;
    return FOURCOLOR_OK;
}

fourcolor_method fourcolor__session_method(const fc_session *session)
{
    const fourcolor_method asked = session->settings->method;
    fourcolor_method method = asked == FOURCOLOR_AUTO ? FOURCOLOR_EXACT : asked;
    double widest = -1;
    for (uint32_t p = 0; p < session->part_count; p++) {
        const fc_part *part = &session->parts[p];
        if (part->is_wanted) {
            const double width = fourcolor__part_width(part, session->settings);
            method = width > widest ? part->method : method;
            widest = fc_max(widest, width);
        }
    }
    return method;
}

fourcolor_status fourcolor__session_close(fc_session *session, fourcolor_status status)
{
    fc_run *run = &session->run;
    fourcolor_result *result = session->result;
    fourcolor__dismiss_crew(run);
    for (uint32_t p = 0; p < session->part_count; p++) {
        fourcolor__natural_free(run, &session->parts[p].answer.integer);
        fourcolor__release(&run->memory, session->parts[p].answer.probability);
    }
    fourcolor__release(&run->memory, session->parts);
    fourcolor__layout_free(run, &session->layout);
    const double now = fourcolor__seconds_now();
    result->seconds = now - run->started;
    result->forecast = status == FOURCOLOR_OK ? 0 : fc_max(session->forecast_end - now, 0);
    if (status == FOURCOLOR_OK) {
        result->message.text[0] = '\0';
    }
    return fourcolor__result_explain(result, status);
}
