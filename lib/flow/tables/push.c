#include "flow/tables/push.h"

#include "flow/tables/paths.h"

/* Paths that start towards the first vertex matter least, and are followed less far. */
static const float INWARD_COARSENESS = 2.2F;

typedef struct push {
    const uint32_t *across;
    float *residual;
    uint32_t *queued, *touched; /* the ends of these two lists */
    float threshold;
} push;

/* A slot is queued when its residual reaches the threshold, so it waits in the queue only once. */
static inline void pass_on(push *state, uint32_t slot, float weight)
{
    const uint32_t arrival = state->across[slot];
    if (fc_is_corner(arrival)) {
        const float before = state->residual[arrival];
        const float after = (before + weight) * FC_UPWARD;
        state->residual[arrival] = after;
        *state->touched++ = *state->queued = arrival;
        state->queued += (before < state->threshold) & (after >= state->threshold);
    }
}

/* Returns the length of the queue, and a bound on every residual that was left. */
static uint32_t push_from(const fc_pushing *pushing, fc_pusher *pusher, uint32_t start,
                          unsigned way, float threshold, float *left)
{
    const float *step = pushing->survey->step;
    uint32_t *const queue = pusher->queue[way];
    fc_arrivals *const at = pusher->at;
    push state = {pushing->host->across, pusher->residual, queue, pusher->touched, threshold};
    pass_on(&state, fc_next_slot(start), step[start]);
    pass_on(&state, fc_previous_slot(start), step[start]);
    const uint32_t *next = queue;
    for (; next < state.queued && state.queued < queue + FC_MOST_PUSHES; next++) {
        const uint32_t corner = *next;
        const float weight = state.residual[corner];
        const float onward = step[corner] * weight;
        at[corner].pushed[way] = (at[corner].pushed[way] + weight) * FC_UPWARD;
        state.residual[corner] = 0;
        pass_on(&state, fc_next_slot(corner), onward);
        pass_on(&state, fc_previous_slot(corner), onward);
    }
    *left = threshold;
    for (const uint32_t *waiting = next; waiting < state.queued; waiting++) {
        *left = fmaxf(*left, state.residual[*waiting]);
    }
    for (const uint32_t *slot = pusher->touched; slot < state.touched; slot++) {
        state.residual[*slot] = 0;
    }
    return (uint32_t)(next - queue);
}

static inline float pushed_to(const fc_pusher *pusher, unsigned way, uint32_t corner)
{
    const fc_arrivals *at = pusher->at;
    return (at[fc_next_slot(corner)].pushed[way] + at[fc_previous_slot(corner)].pushed[way]) *
           FC_UPWARD;
}

/* Rounds up, to at most 1. What is pushed is never below the least value of a cell. */
static inline uint8_t cell_code(float paths)
{
    uint32_t bits;
    memcpy(&bits, &paths, sizeof bits);
    const uint32_t code = (bits - FC_CELL_BIAS + (1 << 19) - 1) >> 19;
    return (uint8_t)(code < FC_CELL_OF_ONE ? code : FC_CELL_OF_ONE);
}

/*
 * Sketches a way's row, and returns the sum of b S over the arms from it and from the next way. A
 * slot that was pushed twice is counted twice, which only overstates.
 */
static double sketch_and_overlap(const fc_pushing *pushing, const fc_pusher *pusher, uint32_t slot,
                                 uint32_t count)
{
    const unsigned way = slot % 3;
    const unsigned other = (way + 1) % 3;
    const fc_arrivals *at = pusher->at;
    const float *to_sink = pushing->survey->to_sink;
    double overlap = 0;
    uint8_t *restrict cells = pushing->survey->sketch.cells + (size_t)slot * FC_SKETCH_CELLS;
    memset(cells, 0, FC_SKETCH_CELLS);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t arrival = pusher->queue[way][i];
        const uint32_t next = fc_next_slot(arrival);
        const uint32_t previous = fc_previous_slot(arrival);
        const float own = at[arrival].pushed[way];
        const uint8_t code = cell_code(own);
        uint8_t *cell = &cells[arrival % FC_SKETCH_CELLS];
        *cell = code > *cell ? code : *cell;
        overlap += own * (at[next].pushed[other] * to_sink[previous] +
                          at[previous].pushed[other] * to_sink[next]);
    }
    return overlap;
}

void fourcolor__push_around(const fc_pushing *pushing, fc_pusher *pusher, uint32_t vertex,
                            float threshold)
{
    const fc_survey *survey = pushing->survey;
    const uint32_t first = 3 * vertex;
    const uint32_t *across = pushing->host->across + first;
    uint32_t count[3] = {0};
    float theta[3] = {0};
    for (unsigned way = 0; way < 3; way++) {
        if (fc_is_corner(across[way])) {
            const float own =
                way == 0 && survey->sketch.cells ? INWARD_COARSENESS * threshold : threshold;
            count[way] = push_from(pushing, pusher, across[way], way, fmaxf(own, FC_LEAST_CELL),
                                   &theta[way]);
            theta[way] *= FC_UPWARD;
        }
    }
    for (unsigned way = 0; way < 3; way++) {
        const unsigned other = (way + 1) % 3;
        const uint32_t corner = first + (way + 2) % 3;
        const unsigned from = theta[way] < theta[other] ? way : other;
        const uint32_t to = across[way + other - from];
        const bool is_inner = fc_is_inner_fork(pushing->host, corner);
        const float pushed = is_inner ? pushed_to(pusher, from, to) : 0;
        const float unpushed = is_inner ? theta[from] * fc_spread_to(pushing, to) : 0;
        pushing->pushed_between[corner] = pushed;
        pushing->between[corner] = (pushed + unpushed) * FC_UPWARD;
        if (survey->sketch.cells) {
            survey->sketch.theta[first + way] = theta[way];
            pushing->overlap[corner] =
                (float)sketch_and_overlap(pushing, pusher, first + way, count[way]) * FC_UPWARD;
        }
    }
    for (unsigned way = 0; way < 3; way++) {
        for (uint32_t i = 0; i < count[way]; i++) {
            pusher->at[pusher->queue[way][i]].pushed[way] = 0;
        }
    }
}
