#include "flow/tables/recursion.h"

/* No value exceeds 2 in size, so this pays for all the roundings of one step, and for underflow. */
static const double STEP_ERROR = 0x1p-48;
/* Weights fall threefold at each level, so this limits the depth to 40. */
static const double LEAST_WEIGHT = 0x1p-62;

/* The first nodes with less weight than this head the branches, of which there are some forty. */
static const double BRANCH_WEIGHT = 0.02;

typedef struct search {
    fc_tables tables;
    const fc_way *ways;
    bool *deleted;
    fc_run *run;
    uint32_t vertices, term;
    bool is_symmetric; /* no sink in the region tells the labels apart */
    double tau, stuck;
    size_t steps;
    double branch_weight; /* 0 within a branch or a denominator */
    fc_branch *branches;
    unsigned next_branch, hand; /* FC_HANDS for the whole query */
} search;

/* These three are one function, compiled for the two commonest cases and for all others. */
typedef fc_interval stepper(search *state, const fc_sources *sources, double weight,
                            fc_interval leaf);
static stepper step_with_two, step_with_three, step_with_any;
static stepper enter_branch;

FC_KERNEL_BODY fc_interval step(search *state, const fc_sources *sources, double weight,
                                fc_interval leaf)
{
    const uint32_t count = sources->count;
    if (weight < state->branch_weight) {
        return enter_branch(state, sources, weight, leaf);
    }
    if (fc_poll_at(state->run, state->steps++) != FOURCOLOR_OK) {
        state->tau = INFINITY;
    }
    if (state->tables.has_sinks || count < 2 || count > 3) {
        return step_with_any(state, sources, weight, leaf);
    }
    return (count == 2 ? step_with_two : step_with_three)(state, sources, weight, leaf);
}

static fc_branch follow_branch(search *state, const fc_sources *sources, double weight,
                               fc_interval leaf)
{
    search inner = *state;
    inner.branch_weight = inner.stuck = 0;
    inner.hand = FC_HANDS;
    const fc_interval value = step(&inner, sources, weight, leaf);
    state->tau = inner.tau;
    return (fc_branch){value, inner.stuck, inner.steps - state->steps};
}

/* Above the branches, the nodes and their order depend on the leaves alone. */
static fc_interval enter_branch(search *state, const fc_sources *sources, double weight,
                                fc_interval leaf)
{
    const unsigned index = state->next_branch++;
    const bool is_listed = state->branches && index < FC_MOST_BRANCHES;
    if (state->hand < FC_HANDS) {
        if (!is_listed || index % FC_HANDS != state->hand) {
            return leaf;
        }
        state->branches[index] = follow_branch(state, sources, weight, leaf);
    }
    const fc_branch branch =
        is_listed ? state->branches[index] : follow_branch(state, sources, weight, leaf);
    state->stuck += branch.stuck;
    state->steps += branch.steps;
    return branch.value;
}

FC_KERNEL_BODY bool is_leaf(const search *state, double weight, fc_interval leaf)
{
    return weight * (leaf.hi - leaf.lo) <= state->tau;
}

FC_KERNEL_BODY fc_interval enclose(search *state, const fc_sources *sources, double weight)
{
    const fc_interval leaf = fourcolor__leaf(&state->tables, sources);
    return is_leaf(state, weight, leaf) ? leaf : step(state, sources, weight, leaf);
}

FC_KERNEL_BODY bool is_open(const search *state, uint32_t slot)
{
    const fc_way *way = &state->ways[slot];
    return (way->gone_from > state->term) & !state->deleted[way->vertex];
}

FC_KERNEL_BODY void drop(fc_sources *sources, unsigned index)
{
    sources->count--;
    sources->source[index] = sources->source[sources->count];
}

FC_KERNEL_BODY void append(fc_sources *sources, uint32_t slot, unsigned label)
{
    sources->source[sources->count++] = (fc_source){slot, label};
}

/* Entry by entry: a wide load would stall on the narrow stores that have just filled them. */
FC_KERNEL_BODY void copy(fc_sources *to, const fc_sources *from)
{
    to->count = 0;
    for (unsigned i = 0; i < from->count; i++) {
        append(to, from->source[i].slot, from->source[i].label);
    }
}

FC_KERNEL_BODY fc_interval signed_by(fc_interval value, bool flips)
{
    return flips ? (fc_interval){-value.hi, -value.lo} : value;
}

/* Sends a label across a slot. Returns true if a sink takes it and changes the sign. */
static bool send(const search *state, fc_sources *sources, uint32_t slot, unsigned label)
{
    const uint32_t vertex = state->ways[slot].vertex;
    if (label == 0 || vertex >= state->vertices) {
        return __builtin_parity(label & (vertex - state->vertices - FC_WAY_SINK));
    }
    for (unsigned i = 0; i < sources->count; i++) {
        if (state->ways[sources->source[i].slot].vertex == vertex) {
            sources->source[i].label ^= label;
            if (sources->source[i].label == 0) {
                drop(sources, i);
            }
            return false;
        }
    }
    append(sources, slot, label);
    return false;
}

/* m of the other sources with these labels sent across x and y, times the sinks' signs. */
static fc_interval child(search *state, const fc_sources *others, const uint32_t on[2],
                         unsigned x_label, unsigned y_label, double weight)
{
    fc_sources sources;
    copy(&sources, others);
    bool flips = send(state, &sources, on[0], x_label);
    flips ^= send(state, &sources, on[1], y_label);
    return signed_by(enclose(state, &sources, weight), flips);
}

/* The same where x and y are new sources, and the leaf is already known. */
FC_KERNEL_BODY fc_interval plain_child(search *state, const fc_sources *others,
                                       const uint32_t on[2], unsigned x_label, unsigned y_label,
                                       double weight, fc_interval leaf)
{
    if (is_leaf(state, weight, leaf)) {
        return leaf;
    }
    fc_sources sources;
    copy(&sources, others);
    if (x_label) {
        append(&sources, on[0], x_label);
    }
    if (y_label) {
        append(&sources, on[1], y_label);
    }
    return step(state, &sources, weight, leaf);
}

FC_KERNEL_BODY fc_interval plus(fc_interval a, fc_interval b)
{
    return (fc_interval){a.lo + b.lo, a.hi + b.hi};
}

typedef struct fork_sums {
    fc_interval moves, splits;
} fork_sums;

/* The label a splits into b and c. With one label in all, swapping those two changes nothing. */
FC_KERNEL_BODY bool splits_agree(const search *state, const fc_sources *others, unsigned a)
{
    bool agree = state->is_symmetric;
    for (unsigned i = 0; i < others->count; i++) {
        agree &= others->source[i].label == a;
    }
    return agree;
}

static fork_sums any_children(search *state, const fc_sources *others, const uint32_t on[2],
                              unsigned a, double weight)
{
    const unsigned b = a % 3 + 1;
    const unsigned c = a ^ b;
    const bool agree = splits_agree(state, others, a);
    const fc_interval to_x = child(state, others, on, a, 0, weight / 3);
    const fc_interval to_y = child(state, others, on, 0, a, weight / 3);
    const fc_interval split = child(state, others, on, b, c, weight * (agree ? 2.0 / 9 : 1.0 / 9));
    return (fork_sums){plus(to_x, to_y),
                       plus(split, agree ? split : child(state, others, on, c, b, weight / 9))};
}

/* The four children have only six odd sets among them. */
FC_KERNEL_BODY fork_sums plain_children(search *state, const fc_sources *others, const fc_way *fork,
                                        unsigned a, double weight)
{
    const uint32_t *on = fork->on;
    const fc_tables *tables = &state->tables;
    const unsigned b = a % 3 + 1;
    const unsigned c = a ^ b;
    const bool agree = splits_agree(state, others, a);
    uint32_t odd[FC_MOST_SOURCES + 1];
    double with[2][2]; /* by even label, b or c, and by the way that the odd label takes */
    for (unsigned i = 0; i < 2; i++) {
        const unsigned count = fc_odd_sources(others, i ? c : b, odd);
        for (unsigned way = 0; way < 2; way++) {
            odd[count] = on[way];
            with[i][way] = i && agree ? with[0][way] : fc_pairings(tables, odd, count + 1);
        }
    }
    const unsigned count = fc_odd_sources(others, a, odd);
    odd[count] = on[0];
    odd[count + 1] = on[1];
    const double with_neither = fc_pairings(tables, odd, count);
    const double with_both = fc_pairings_ending(tables, odd, count + 2, fork->between);
    const bool are_twins = others->count == 1 && others->source[0].label == a;
    fc_interval moved[2];
    fc_interval split[2];
    for (unsigned way = 0; way < 2; way++) {
        moved[way] = are_twins
                         ? fc_twin_leaf(tables, others->source[0].slot, on[way])
                         : fc_within(fc_min(with_neither, fc_min(with[0][way], with[1][way])));
        split[way] = fc_within(fc_min(with_both, fc_min(with[0][1 - way], with[1][way])));
    }
    const double third = weight * (1.0 / 3);
    const double ninth = weight * (1.0 / 9);
    moved[0] = plain_child(state, others, on, a, 0, third, moved[0]);
    moved[1] = plain_child(state, others, on, 0, a, third, moved[1]);
    split[0] = plain_child(state, others, on, b, c, agree ? 2 * ninth : ninth, split[0]);
    split[1] = agree ? split[0] : plain_child(state, others, on, c, b, ninth, split[1]);
    return (fork_sums){plus(moved[0], moved[1]), plus(split[0], split[1])};
}

/* C between the ways on. */
FC_KERNEL_BODY fc_interval correlation(search *state, const fc_way *fork, double weight)
{
    const uint32_t *on = fork->on;
    static const fc_sources none = {0};
    if (state->ways[on[0]].vertex < state->vertices &&
        state->ways[on[1]].vertex < state->vertices) {
        const fc_interval leaf = fc_twin_leaf_from(&state->tables, on[0], on[1], fork->between);
        if (state->is_symmetric || is_leaf(state, weight, leaf)) {
            return plain_child(state, &none, on, 1, 1, weight, leaf);
        }
    }
    fc_interval sum = fc_point(0);
    for (unsigned a = 1; a <= 3; a++) {
        sum = plus(sum, child(state, &none, on, a, a, weight / 3));
    }
    return (fc_interval){sum.lo / 3, sum.hi / 3};
}

/* Beside a sink, the children of a lone source are the three values that C needs, and a sign. */
static fc_interval correlation_with_sink(fork_sums sums, unsigned label, unsigned color)
{
    const fc_interval all =
        signed_by(plus(sums.moves, sums.splits), __builtin_parity(label & color));
    return (fc_interval){(all.lo - 1) / 3, (all.hi - 1) / 3};
}

FC_KERNEL_BODY fc_interval at_fork(search *state, const fc_sources *others, const fc_way *fork,
                                   unsigned label, double weight)
{
    const uint32_t *on = fork->on;
    const uint32_t x = state->ways[on[0]].vertex;
    const uint32_t y = state->ways[on[1]].vertex;
    bool is_plain = (x < state->vertices) & (y < state->vertices);
    for (unsigned i = 0; i < others->count; i++) {
        const uint32_t vertex = state->ways[others->source[i].slot].vertex;
        is_plain &= (vertex != x) & (vertex != y);
    }
    fork_sums sums;
    if (is_plain) {
        sums = plain_children(state, others, fork, label, weight);
    } else {
        fc_sources escaping; /* so that the compiler may keep the others in registers */
        copy(&escaping, others);
        sums = any_children(state, &escaping, on, label, weight);
    }
    const double lo = sums.splits.lo * (1.0 / 9) - sums.moves.hi * (1.0 / 3);
    const double hi = sums.splits.hi * (1.0 / 9) - sums.moves.lo * (1.0 / 3);
    const uint32_t last = x > y ? x : y;
    /* The weight of D follows from N, so D has no branches, and a single hand leaves it out. */
    const double branch_weight = state->branch_weight;
    const double c_weight = state->hand < FC_HANDS ? 0 : weight * fc_max(-lo, hi) * (1.0 / 3);
    state->branch_weight = 0;
    const fc_interval c = fc_intersect(
        FC_ANY_TERM, others->count == 0 && last >= state->vertices
                         ? correlation_with_sink(sums, label, last - state->vertices - FC_WAY_SINK)
                         : correlation(state, fork, c_weight));
    state->branch_weight = branch_weight;
    const double least = 3 / (3 + c.hi);
    const double most = 3 / (3 + c.lo);
    return (fc_interval){fc_min(lo * least, lo * most), fc_max(hi * least, hi * most)};
}

FC_KERNEL_BODY double kempe_after_moving(const search *state, uint32_t mover, uint32_t other)
{
    const uint32_t *on = state->ways[mover].on;
    return fc_pair_kempe(fc_pair_of(&state->tables, other, on[0])) +
           fc_pair_kempe(fc_pair_of(&state->tables, other, on[1]));
}

/*
 * Of two sources, the one whose move leaves the smaller bounds. Of more, the one with the most K to
 * the others, and so the least part in the best bound. A sketch tells little of K, and F stands in.
 */
FC_KERNEL_BODY unsigned choose(const search *state, const fc_source *source, unsigned count)
{
    if (count == 2) {
        return kempe_after_moving(state, source[1].slot, source[0].slot) <
               kempe_after_moving(state, source[0].slot, source[1].slot);
    }
    const bool is_sketch = !state->tables.pairs;
    double pull[FC_MOST_SOURCES];
    for (unsigned i = 0; i < count; i++) {
        pull[i] = is_sketch ? state->tables.frozen[source[i].slot] : 0;
        for (unsigned j = 0; j < i && !is_sketch; j++) {
            const double kempe =
                fc_pair_kempe(fc_pair_of(&state->tables, source[j].slot, source[i].slot));
            pull[i] += kempe;
            pull[j] += kempe;
        }
    }
    unsigned best = 0;
    double most = 0;
    for (unsigned i = 0; i < count; i++) {
        best = pull[i] >= most ? i : best;
        most = pull[i] >= most ? pull[i] : most;
    }
    return best;
}

/* A source with one way on, or none. */
static fc_interval forced_move(search *state, const fc_sources *sources, unsigned mover,
                               double weight)
{
    const fc_source source = sources->source[mover];
    const uint32_t *on = state->ways[source.slot].on;
    if (!is_open(state, on[0]) && !is_open(state, on[1])) {
        return fc_point(0);
    }
    fc_sources others;
    copy(&others, sources);
    drop(&others, mover);
    const unsigned x_label = is_open(state, on[0]) ? source.label : 0;
    const fc_interval moved =
        child(state, &others, on, x_label, source.label ^ x_label, weight * (1.0 / 3));
    return (fc_interval){moved.hi * (-1.0 / 3), moved.lo * (-1.0 / 3)};
}

/*
 * `count` is that of the sources. With `is_small` it is 2 or 3 and there are no sinks, so the
 * labels are all equal or all different, and may be renamed to constants.
 */
FC_KERNEL_BODY fc_interval step_with(search *state, const fc_sources *sources, unsigned count,
                                     bool is_small, double weight, fc_interval leaf)
{
    const uint32_t exit = state->vertices + FC_WAY_EXIT;
    unsigned mover = FC_MOST_SOURCES;
    bool is_stuck = count == FC_MOST_SOURCES;
    for (unsigned i = 0; i < count; i++) {
        const uint32_t *on = state->ways[sources->source[i].slot].on;
        const bool has_exit =
            (state->ways[on[0]].vertex == exit) | (state->ways[on[1]].vertex == exit);
        const bool first_is_open = is_open(state, on[0]);
        const bool is_fork = first_is_open & is_open(state, on[1]);
        is_stuck |= has_exit;
        mover = (is_fork | has_exit) ? mover : i;
    }
    const bool is_forced = mover < FC_MOST_SOURCES;
    if (is_stuck && !is_forced) {
        state->stuck += weight * (leaf.hi - leaf.lo);
        return leaf;
    }
    mover = is_forced ? mover : choose(state, sources->source, count);
    const fc_way *way = &state->ways[sources->source[mover].slot];
    fc_interval value;
    state->deleted[way->vertex] = true;
    if (is_forced) {
        value = forced_move(state, sources, mover, weight);
    } else {
        fc_sources others;
        others.count = 0;
        for (unsigned i = 0; i + 1 < count; i++) {
            const fc_source other = sources->source[i + (i >= mover)];
            append(&others, other.slot, !is_small ? other.label : count == 2 ? 1 : 2 + i);
        }
        value = at_fork(state, &others, way, is_small ? 1 : sources->source[mover].label, weight);
    }
    state->deleted[way->vertex] = false;
    return fc_intersect(leaf, (fc_interval){value.lo - STEP_ERROR, value.hi + STEP_ERROR});
}

static fc_interval step_with_two(search *state, const fc_sources *sources, double weight,
                                 fc_interval leaf)
{
    return step_with(state, sources, 2, true, weight, leaf);
}

static fc_interval step_with_three(search *state, const fc_sources *sources, double weight,
                                   fc_interval leaf)
{
    return step_with(state, sources, 3, true, weight, leaf);
}

static fc_interval step_with_any(search *state, const fc_sources *sources, double weight,
                                 fc_interval leaf)
{
    return step_with(state, sources, sources->count, false, weight, leaf);
}

static search search_for(const fc_recursion *recursion, unsigned worker, const fc_query *query,
                         double tau, fc_branch *branches)
{
    const fc_host *host = &recursion->tables->region->host;
    return (search){.tables = *recursion->tables,
                    .ways = recursion->ways,
                    .deleted = recursion->deleted + worker * recursion->deleted_stride,
                    .run = recursion->run,
                    .vertices = host->vertex_count,
                    .term = query->term,
                    .is_symmetric = host->sink_count == 0,
                    .tau = fc_max(tau / query->weight, LEAST_WEIGHT),
                    .branch_weight = BRANCH_WEIGHT,
                    .branches = branches,
                    .hand = FC_HANDS};
}

static fc_interval enclose_query(search *state, const fc_query *query)
{
    fc_sources sources = {0};
    for (unsigned i = 0; i < query->count; i++) {
        append(&sources, query->slot[i], query->label[i]);
    }
    if (query->without != FC_EMPTY) {
        state->deleted[query->without] = true;
    }
    const fc_interval value = enclose(state, &sources, 1);
    if (query->without != FC_EMPTY) {
        state->deleted[query->without] = false;
    }
    return value;
}

void fourcolor__recurse_in_hand(const fc_recursion *recursion, unsigned worker,
                                const fc_query *query, double tau, unsigned hand,
                                fc_branch *branches)
{
    search state = search_for(recursion, worker, query, tau, branches);
    state.hand = hand;
    enclose_query(&state, query);
}

void fourcolor__recurse(const fc_recursion *recursion, unsigned worker, fc_query *query, double tau,
                        fc_branch *branches)
{
    search state = search_for(recursion, worker, query, tau, branches);
    query->value = fc_intersect(query->value, enclose_query(&state, query));
    query->stuck = fc_min(state.stuck, fc_width(query->value));
    query->steps = state.steps;
}
