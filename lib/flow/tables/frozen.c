#include "flow/tables/frozen.h"

#include "flow/tables/paths.h"

enum { FROZEN_PASSES = 3, FROZEN_SWEEPS = 6 };

static float frozen_update(const fc_pushing *pushing, const float *column, uint32_t corner)
{
    const fc_survey *survey = pushing->survey;
    const uint32_t way[2] = {fc_next_slot(corner), fc_previous_slot(corner)};
    const float *theta = survey->sketch.theta;
    const float unpushed = theta[way[0]] * column[way[1]] + theta[way[1]] * column[way[0]];
    const float half_q = fc_is_inner_fork(pushing->host, corner)
                             ? (pushing->overlap[corner] + unpushed) * (FC_UPWARD / 6)
                             : 1;
    float both = 0;
    for (unsigned i = 0; i < 2; i++) {
        const float frozen = survey->frozen[way[i]];
        both +=
            (float)fc_min(frozen, (0.75F + 0.5F * survey->to_sink[way[1 - i]]) * frozen + half_q);
    }
    return survey->step[corner] * both + FC_TABLE_FLOOR;
}

static fourcolor_status frozen_pass(fc_run *run, const fc_pushing *pushing, float *column)
{
    const fc_host *host = pushing->host;
    const fc_survey *survey = pushing->survey;
    const uint32_t slots = 3 * host->vertex_count;
    float *own = pushing->between;
    const float *phi = pushing->spread;
    float most = 0;
    for (uint32_t corner = 0; corner < slots; corner++) {
        const uint32_t next = fc_next_slot(corner);
        const uint32_t previous = fc_previous_slot(corner);
        own[corner] =
            (phi[next] * survey->frozen[previous] + phi[previous] * survey->frozen[next]) *
            FC_UPWARD;
        most = own[corner] > most ? own[corner] : most;
        column[corner] = 0;
        FC_TRY(fc_poll_at(run, corner));
    }
    FC_TRY(fourcolor__sum_paths(run, host, survey->step, own, most * (float)slots, column));
    for (size_t i = 0; i < (size_t)FROZEN_SWEEPS * slots; i++) {
        const uint32_t corner = slots - 1 - (uint32_t)(i % slots);
        if (fc_is_corner(host->across[corner])) {
            float *frozen = &survey->frozen[host->across[corner]];
            *frozen = (float)fc_min(*frozen, frozen_update(pushing, column, corner));
        }
        FC_TRY(fc_poll_at(run, i));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__survey_frozen(fc_run *run, const fc_pushing *pushing, float *column)
{
    const fc_survey *survey = pushing->survey;
    memcpy(survey->frozen, survey->to_sink, 3 * sizeof(float) * pushing->host->vertex_count);
    for (unsigned pass = 0; pass < FROZEN_PASSES; pass++) {
        FC_TRY(frozen_pass(run, pushing, column));
    }
    return FOURCOLOR_OK;
}
