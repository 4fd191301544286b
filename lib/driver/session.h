/* What counts and marginals have in common: the run, the normal form and its parts. */
#ifndef FC_SESSION_H
#define FC_SESSION_H

#include "driver/outcome.h"
#include "driver/part.h"
#include "model/normalize.h"

typedef struct fc_session {
    const fourcolor_instance *instance;
    const fc_settings *settings;
    fourcolor_result *result;
    fc_run run;
    fc_layout layout;
    fc_part *parts; /* one for each of the layout's problems, once all have their priors */
    uint32_t part_count;
    /* Brings the result up to date with the parts. */
    void (*publish)(struct fc_session *session);
    double next_publication, forecast_end;
} fc_session;

/* Checks the settings and starts the clock. After FOURCOLOR_OK the session must be closed. */
fourcolor_status fourcolor__session_open(fc_session *session, const fourcolor_instance *instance,
                                         const fc_settings *settings, fourcolor_result *result);

/* Normalises the instance, and gives each problem a part that holds its prior. */
fourcolor_status fourcolor__session_prepare(fc_session *session, bool peel);

/* Frees everything, and returns `status` with its message in the result. */
fourcolor_status fourcolor__session_close(fc_session *session, fourcolor_status status);

/* Whether the estimate is a formula's own: that of a fixed depth, or of large girth. */
static inline bool fc_is_formula(const fc_settings *settings)
{
    return settings->depth >= 0 || settings->method == FOURCOLOR_GIRTH;
}

/* The method of the widest part. */
fourcolor_method fourcolor__session_method(const fc_session *session);

#endif
