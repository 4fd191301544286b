#include "flow/tables/terms.h"

#define NOT_YET UINT32_MAX

enum { LOOK_AHEAD = 10, FIRST_CREDIT = 40 };

typedef struct removal {
    fc_run *run;
    const fc_host *host;
    fc_terms *terms;
    uint32_t *queue, queued;
    int32_t credit; /* for looking ahead; it runs out where short cycles are rare */
    size_t steps;
} removal;

static void remove_edge(const removal *state, uint32_t slot)
{
    fc_terms *terms = state->terms;
    terms->gone_from[slot] = terms->gone_from[state->host->across[slot]] = terms->count;
}

/* The vertex's one slot left, if that leads to another vertex; otherwise FC_EMPTY. */
static uint32_t dangling_slot(const removal *state, uint32_t vertex)
{
    uint32_t last = FC_EMPTY;
    unsigned degree = 0;
    for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
        if (state->terms->gone_from[slot] == NOT_YET) {
            last = slot;
            degree++;
        }
    }
    return degree == 1 && fc_is_corner(state->host->across[last]) ? last : FC_EMPTY;
}

static fourcolor_status prune_from(removal *state, uint32_t vertex)
{
    for (uint32_t slot; (slot = dangling_slot(state, vertex)) != FC_EMPTY;) {
        remove_edge(state, slot);
        vertex = fc_vertex_of(state->host->across[slot]);
        FC_TRY(fc_poll_at(state->run, state->steps++));
    }
    return fc_poll_at(state->run, state->steps++);
}

/* The vertex's slot towards the neighbour that stands first in the queue, or FC_EMPTY. */
static uint32_t earliest_edge(const removal *state, uint32_t vertex)
{
    uint32_t earliest = FC_EMPTY;
    uint32_t place = UINT32_MAX;
    for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
        const uint32_t across = state->host->across[slot];
        if (fc_is_corner(across) && state->terms->gone_from[slot] == NOT_YET &&
            state->terms->place[fc_vertex_of(across)] < place) {
            earliest = slot;
            place = state->terms->place[fc_vertex_of(across)];
        }
    }
    return earliest;
}

static fourcolor_status remove_edges_of(removal *state, uint32_t vertex)
{
    fc_terms *terms = state->terms;
    for (uint32_t slot; (slot = earliest_edge(state, vertex)) != FC_EMPTY;) {
        remove_edge(state, slot);
        terms->corner[terms->count++] = slot;
        FC_TRY(prune_from(state, vertex));
        FC_TRY(prune_from(state, fc_vertex_of(state->host->across[slot])));
    }
    return FOURCOLOR_OK;
}

/* The latest place in the queue that short walks from a corner reach through unqueued vertices. */
static uint32_t latest_near(const removal *state, uint32_t corner, unsigned depth, uint32_t parent)
{
    if (!fc_is_corner(corner) || fc_vertex_of(corner) == parent) {
        return 0;
    }
    const uint32_t place = state->terms->place[fc_vertex_of(corner)];
    if (place > 0 || depth == 0) {
        return place;
    }
    const uint32_t *across = state->host->across;
    const uint32_t next = latest_near(state, across[fc_next_slot(corner)], depth - 1, parent);
    const uint32_t previous =
        latest_near(state, across[fc_previous_slot(corner)], depth - 1, parent);
    return next > previous ? next : previous;
}

static bool second_is_nearer(removal *state, uint32_t parent, const uint32_t corners[2])
{
    uint32_t latest = 0;
    bool is_second = false;
    for (unsigned depth = 1; depth <= LOOK_AHEAD && latest < state->queued && state->credit > 0;
         depth++) {
        for (unsigned i = 0; i < 2; i++) {
            const uint32_t place = latest_near(state, corners[i], depth, parent);
            is_second = place > latest ? i : is_second;
            latest = place > latest ? place : latest;
        }
    }
    if (state->credit > 0) {
        state->credit += latest == state->queued ? 1 : -1;
    }
    return is_second;
}

/*
 * Of two new neighbours, the one nearer to the end of the queue goes first. On a lattice the order
 * is then a spiral, whatever the vertices' numbers, and so most terms have equal surroundings.
 */
static void queue_neighbors(removal *state, uint32_t vertex)
{
    uint32_t fresh[3];
    unsigned count = 0;
    for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
        const uint32_t across = state->host->across[slot];
        if (fc_is_corner(across) && state->terms->place[fc_vertex_of(across)] == 0) {
            fresh[count++] = across;
        }
    }
    const bool swaps = count == 2 && second_is_nearer(state, vertex, fresh);
    for (unsigned i = 0; i < count; i++) {
        state->queue[state->queued++] = fc_vertex_of(fresh[i ^ swaps]);
        state->terms->place[fc_vertex_of(fresh[i ^ swaps])] = state->queued;
    }
}

static fourcolor_status remove_breadth_first(removal *state)
{
    uint32_t head = 0;
    for (uint32_t root = 0; state->queued < state->host->vertex_count; root++) {
        if (state->terms->place[root] == 0) {
            state->queue[state->queued++] = root;
            state->terms->place[root] = state->queued;
        }
        for (; head < state->queued; head++) {
            queue_neighbors(state, state->queue[head]);
            FC_TRY(remove_edges_of(state, state->queue[head]));
            FC_TRY(fc_poll_at(state->run, 64 * (size_t)head + 63)); /* looking ahead can be slow */
        }
        FC_TRY(fc_poll_at(state->run, state->steps++));
    }
    return FOURCOLOR_OK;
}

/* Every slot starts filled, and the base is gathered as 2^twos * 3^threes. */
static fourcolor_status start_terms(removal *state)
{
    const fc_host *host = state->host;
    FC_TRY(
        fourcolor__fill(state->run, state->terms->place, 0, host->vertex_count * sizeof(uint32_t)));
    int64_t twos = -2 * (int64_t)host->edge_count;
    int64_t threes = host->edge_count;
    for (uint32_t v = 0; v < host->vertex_count; v++) {
        unsigned colors = 4;
        for (uint32_t slot = 3 * v; slot < 3 * v + 3; slot++) {
            state->terms->gone_from[slot] = host->across[slot] == FC_EMPTY ? 0 : NOT_YET;
            colors -= fc_is_sink(host->across[slot]);
        }
        twos += colors == 3 ? 0 : colors / 2;
        threes += colors == 3;
        FC_TRY(fc_poll_at(state->run, v));
    }
    state->terms->ln_base = fc_add(fourcolor__ln_scaled(fc_point(1), twos),
                                   fc_mul(fc_point((double)threes), fourcolor__ln(fc_point(3))));
    for (uint32_t v = 0; v < host->vertex_count; v++) {
        FC_TRY(prune_from(state, v));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__terms_build(fc_run *run, const fc_host *host, fc_terms *terms)
{
    fc_memory *memory = &run->memory;
    *terms = (fc_terms){0};
    terms->corner = fourcolor__allocate(memory, host->edge_count, sizeof(uint32_t));
    terms->gone_from = fourcolor__allocate(memory, host->vertex_count, 3 * sizeof(uint32_t));
    uint32_t *queue = fourcolor__allocate(memory, host->vertex_count, sizeof *queue);
    terms->place = fourcolor__allocate(memory, host->vertex_count, sizeof(uint32_t));
    removal state = {
        .run = run, .host = host, .terms = terms, .queue = queue, .credit = FIRST_CREDIT};
    fourcolor_status status = fc_memory_failure(memory);
    if (terms->corner && terms->gone_from && queue && terms->place) {
        status = start_terms(&state);
        if (status == FOURCOLOR_OK) {
            status = remove_breadth_first(&state);
        }
    }
    fourcolor__release(memory, queue);
    if (status != FOURCOLOR_OK) {
        fourcolor__terms_release(run, terms);
    }
    return status;
}

void fourcolor__terms_release(fc_run *run, fc_terms *terms)
{
    fourcolor__release(&run->memory, terms->corner);
    fourcolor__release(&run->memory, terms->gone_from);
    fourcolor__release(&run->memory, terms->place);
    *terms = (fc_terms){0};
}

fc_share fourcolor__share_of(const fc_terms *terms, uint32_t shard, uint32_t shards)
{
    const uint32_t count = (terms->count + shards - 1 - shard) / shards;
    return (fc_share){shard, shards, count, shard == 0 ? terms->ln_base : fc_point(0)};
}

void fourcolor__narrow_to_share(fc_answer *answer, const fc_share *share, const fc_product *product)
{
    const fc_interval ln = fc_add(share->ln_base, fourcolor__product_ln(product));
    fc_narrow_ln(answer, ln, fc_middle(ln));
}
