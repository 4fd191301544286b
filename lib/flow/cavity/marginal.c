#include "flow/cavity/marginal.h"

enum { LONGEST_STEM = 12 };

/* Where a unit walker from one exit ends: by lassos, and on each earlier exit's far node. */
typedef struct ending {
    double lasso;
    double on[FC_MOST_EXITS];
} ending;

static uint32_t start_of(const fc_lassos *lassos, const fc_patch *patch, unsigned exit)
{
    return fc_across(&lassos->field.network, patch->exits[exit]);
}

/* The first exits' walkers carry the fewest sheds. */
static void put_worst_exits_first(const fc_lassos *lassos, fc_patch *patch)
{
    double lasso[FC_MOST_EXITS];
    for (unsigned exit = 0; exit < patch->exit_count; exit++) {
        const uint32_t slot = patch->exits[exit];
        const double here = fc_lasso(lassos, start_of(lassos, patch, exit), FC_BEFORE_ALL);
        unsigned at = exit;
        for (; at > 0 && lasso[at - 1] < here; at--) {
            lasso[at] = lasso[at - 1];
            patch->exits[at] = patch->exits[at - 1];
        }
        lasso[at] = here;
        patch->exits[at] = slot;
    }
}

static double hit_by(const fc_lassos *lassos, uint32_t start, double link, uint32_t end)
{
    return fourcolor__launch(lassos, start, FC_BEFORE_ALL) * link * fc_hit(lassos, end);
}

/* The meeting must have spread from `start`. */
static double hit_from(const fc_marginal_work *work, uint32_t start, uint32_t end)
{
    const fc_met met = fourcolor__link_to(work->lassos, work->meeting, end);
    return hit_by(work->lassos, start, met.found + met.tail, end);
}

/* Leaves the meeting spread from this exit, unless the patch is one node. */
static ending plain_ending(const fc_marginal_work *work, const fc_patch *patch, unsigned exit)
{
    const fc_lassos *lassos = work->lassos;
    const uint32_t start = start_of(lassos, patch, exit);
    ending end = {fc_lasso(lassos, start, FC_BEFORE_ALL), {0}};
    if (patch->node_count > 1) {
        fourcolor__link_from(lassos, work->meeting, start, FC_BEFORE_ALL);
    }
    for (unsigned earlier = 0; earlier < exit; earlier++) {
        const uint32_t other = start_of(lassos, patch, earlier);
        if (patch->node_count > 1) {
            end.on[earlier] = hit_from(work, start, other);
        } else {
            const unsigned third =
                3 - fc_port_of(patch->exits[exit]) - fc_port_of(patch->exits[earlier]);
            end.on[earlier] = hit_by(lassos, start, lassos->links[patch->nodes[0]][third], other);
        }
    }
    return end;
}

/* Bounds the size of a table's true mean, less that of its mean under the beliefs. */
static fc_entry error_of(const fc_walkers *walkers, const ending *ends, unsigned exits)
{
    fc_entry error = {{0}};
    for (unsigned exit = 0; exit < exits; exit++) {
        for (unsigned c = 0; c < FC_COLORS; c++) {
            error.of[c] += walkers->norm[exit].of[c] * ends[exit].lasso;
            for (unsigned earlier = 0; earlier < exit; earlier++) {
                error.of[c] += walkers->swing[exit][earlier].of[c] * ends[exit].on[earlier];
            }
        }
    }
    return error;
}

/* One over the patch's true total, at most. It may be infinite. */
static double lift_of(const fc_summed_patch *summed, const ending *ends, unsigned exits)
{
    const fc_entry error = error_of(&summed->weights, ends, exits);
    const double least =
        fc_max(summed->least_total, summed->mean_total - fc_float_above(fc_total(&error)));
    return least > 0 ? 1 / least : INFINITY;
}

/* A walker from one of the root's exits, on its way. */
typedef struct stem {
    const fc_marginal_work *work;
    const fc_patch *home;
    unsigned exit, length;
    uint32_t nodes[LONGEST_STEM];
    uint32_t sheds[LONGEST_STEM]; /* the slots that it has shed on, or FC_TO_NOTHING */
    double swings[LONGEST_STEM];  /* as shares of its norm */
    ending *end;
} stem;

/* Whether the node is gone, or the walker may depend on it. */
static bool is_touched(const stem *way, uint32_t node)
{
    bool touched = fc_place_in(way->home, node) < way->home->node_count;
    for (unsigned earlier = 0; earlier < way->exit; earlier++) {
        touched = touched || node == fc_node_of(start_of(way->work->lassos, way->home, earlier));
    }
    for (unsigned i = 0; i < way->length; i++) {
        touched = touched || node == way->nodes[i] || node == fc_node_of(way->sheds[i]);
    }
    return touched;
}

/* A patch that has lost an edge, other than its entry, has a touched node across an exit. */
static bool is_clear(const stem *way, const fc_patch *patch)
{
    bool clear = patch->node_count > 1;
    for (unsigned place = 0; place < patch->node_count; place++) {
        clear = clear && !is_touched(way, patch->nodes[place]);
    }
    for (unsigned exit = 0; exit < patch->exit_count; exit++) {
        clear = clear && !is_touched(way, fc_node_of(start_of(way->work->lassos, patch, exit)));
    }
    return clear;
}

/* The most that a centred unit function of the root makes of these sizes for its colours. */
static double over_colors(const fc_entry *sizes, const fc_entry *belief)
{
    double sum = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        sum += belief->of[c] > 0 ? sizes->of[c] * sizes->of[c] / belief->of[c] : 0;
    }
    return sqrt(sum);
}

/*
 * Where a unit walker ends if this patch is summed out in one go. Its function may be a different
 * one at each hit, so every norm and swing is taken over the colours before any are added.
 */
static fourcolor_status take_detour(const stem *way, const fc_patch *patch, ending *end)
{
    const fc_marginal_work *work = way->work;
    fc_summed_patch summed;
    FC_TRY(fourcolor__sum_patch(&work->lassos->field, patch, true, work->space, &summed));
    *end = (ending){over_colors(&summed.excess.mean, &summed.guess), {0}};
    ending ends[FC_MOST_EXITS];
    for (unsigned exit = 0; exit < patch->exit_count; exit++) {
        FC_TRY(fourcolor__poll(work->lassos->field.run));
        ends[exit] = plain_ending(work, patch, exit);
        const uint32_t start = start_of(work->lassos, patch, exit);
        const double norm = over_colors(&summed.excess.norm[exit], &summed.guess);
        end->lasso += norm * ends[exit].lasso;
        for (unsigned earlier = 0; earlier < exit; earlier++) {
            end->lasso += over_colors(&summed.excess.swing[exit][earlier], &summed.guess) *
                          ends[exit].on[earlier];
        }
        for (unsigned i = 0; i < way->length; i++) {
            FC_TRY(fourcolor__poll(work->lassos->field.run));
            if (way->sheds[i] != FC_TO_NOTHING) {
                end->lasso += norm * way->swings[i] * hit_from(work, start, way->sheds[i]);
            }
        }
        for (unsigned earlier = 0; earlier < way->exit; earlier++) {
            end->on[earlier] +=
                norm * hit_from(work, start, start_of(work->lassos, way->home, earlier));
        }
    }
    const double lift = lift_of(&summed, ends, patch->exit_count);
    end->lasso *= lift;
    for (unsigned earlier = 0; earlier < way->exit; earlier++) {
        end->on[earlier] *= lift;
    }
    return FOURCOLOR_OK;
}

/* Sets `*is_taken` if a detour from this slot ends with less than `plain`, and adds it then. */
static fourcolor_status try_detour(const stem *way, uint32_t entry, double norm, double plain,
                                   bool *is_taken)
{
    const fc_lassos *lassos = way->work->lassos;
    FC_TRY(fourcolor__poll(lassos->field.run));
    fc_patch patch = fourcolor__patch_at(&lassos->field.network, fc_node_of(entry),
                                         fc_port_of(entry), way->work->most_exits);
    if (!is_clear(way, &patch)) {
        return FOURCOLOR_OK;
    }
    put_worst_exits_first(lassos, &patch);
    ending end;
    FC_TRY(take_detour(way, &patch, &end));
    *is_taken = norm * end.lasso < plain;
    for (unsigned earlier = 0; *is_taken && earlier < way->exit; earlier++) {
        way->end->on[earlier] += norm * end.on[earlier];
    }
    way->end->lasso += *is_taken ? norm * end.lasso : 0;
    return FOURCOLOR_OK;
}

/* Adds the lassos of the walker that enters here. Its norm is the weight times that slot's root. */
static fourcolor_status follow(stem *way, uint32_t entry, double weight)
{
    const fc_lassos *lassos = way->work->lassos;
    const fc_network *network = &lassos->field.network;
    const uint32_t node = fc_node_of(entry);
    const unsigned port = fc_port_of(entry);
    const double plain = weight * fc_leaked(network, &lassos->leaks, entry, FC_BEFORE_ALL);
    if (plain <= way->work->negligible || way->length == LONGEST_STEM || is_touched(way, node)) {
        way->end->lasso += plain;
        return FOURCOLOR_OK;
    }
    const fc_coupling *coupling = &lassos->couplings[node];
    const double here = weight * (lassos->leaks.anywhere + lassos->leaks.at_forks[node][port]);
    bool is_taken = false;
    if (here > way->work->negligible) {
        FC_TRY(try_detour(way, entry, weight * coupling->root[port], plain, &is_taken));
    }
    way->end->lasso += is_taken ? 0 : here;
    for (unsigned out = 0; out < 3 && !is_taken; out++) {
        const uint32_t *across = network->nodes[node].across;
        if (out != port && across[out] != FC_TO_NOTHING) {
            const unsigned third = 3 - port - out;
            way->nodes[way->length] = node;
            way->sheds[way->length] = across[third];
            way->swings[way->length++] = (double)coupling->swing[third] / coupling->shed[third];
            FC_TRY(follow(way, across[out],
                          weight * fc_step_bound(network, node, third, FC_BEFORE_ALL)));
            way->length--;
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__root_marginal(const fc_marginal_work *work, uint32_t root,
                                          fc_root_marginal *marginal)
{
    const fc_lassos *lassos = work->lassos;
    fc_patch patch =
        fourcolor__patch_at(&lassos->field.network, root, FC_NO_ENTRY, work->most_exits);
    put_worst_exits_first(lassos, &patch);
    ending ends[FC_MOST_EXITS];
    for (unsigned exit = 0; exit < patch.exit_count; exit++) {
        ends[exit] = plain_ending(work, &patch, exit);
        if (work->most_exits > 0) {
            FC_TRY(fourcolor__poll(lassos->field.run));
            const uint32_t start = start_of(lassos, &patch, exit);
            ends[exit].lasso = 0;
            FC_TRY(follow(&(stem){work, &patch, exit, .end = &ends[exit]}, start,
                          1.0 / lassos->couplings[fc_node_of(start)].root[fc_port_of(start)]));
        }
    }
    fc_summed_patch summed;
    FC_TRY(fourcolor__sum_patch(&lassos->field, &patch, false, work->space, &summed));
    const fc_entry error = error_of(&summed.excess, ends, patch.exit_count);
    const double lift = lift_of(&summed, ends, patch.exit_count);
    for (unsigned c = 0; c < FC_COLORS; c++) {
        const double guess = summed.guess.of[c];
        const double most =
            fc_float_above(fc_min(1, (summed.excess.mean.of[c] + error.of[c]) * lift));
        marginal->estimate[c] = guess;
        marginal->probability[c] =
            fc_intersect(fc_outward(guess - most, guess + most), (fc_interval){0, 1});
    }
    return FOURCOLOR_OK;
}
