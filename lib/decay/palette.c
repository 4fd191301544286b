#include "decay/palette.h"

#include "support/kernel.h"

/* The weight of each colour at a vertex, that of all the others, and the total. */
typedef struct weights {
    fc_pair own[FOURCOLOR_MAX_COLORS], others[FOURCOLOR_MAX_COLORS];
    double guess[FOURCOLOR_MAX_COLORS];
    fc_pair total;
    double total_guess;
} weights;

static bool has(fc_states list, unsigned color)
{
    return list >> color & 1;
}

/*
 * The first child's misses add up to colors - 1, so a common part of the factors that they meet
 * comes out of the sum exactly, and only what is left of each factor feels their widths.
 */
FC_KERNEL_BODY void use_first_sum(unsigned colors, const fc_chance *first, const fc_pair *rest,
                                  fc_pair common, weights *out)
{
    fc_pair excess[FOURCOLOR_MAX_COLORS];
    fc_pair total = common * fc_both(colors - 1);
    for (unsigned color = 0; color < colors; color++) {
        const fc_pair left = rest[color] - common;
        const fc_pair miss = first[color].bounds;
        excess[color] = left * fc_if_positive(left, miss, fc_swapped(miss));
        total += excess[color];
    }
    const fc_pair error = common * fc_both(4.0 * colors * (colors + 8) * FC_ROUNDOFF) + FC_TINY;
    total += error * (fc_pair){-1, 1};
    out->total = fc_narrower(total, out->total);
    for (unsigned color = 0; color < colors; color++) {
        const fc_pair others = total - excess[color] - common * fc_swapped(first[color].bounds);
        out->others[color] = fc_narrower(others, out->others[color]);
    }
}

/* Sums run from both ends, since a difference would lose the others beside one heavy colour. */
FC_KERNEL_BODY void weigh(unsigned colors, const fc_junction *junction, weights *out)
{
    fc_pair rest[FOURCOLOR_MAX_COLORS];
    fc_pair rest_total = fc_both(0);
    fc_pair before = fc_both(0);
    out->total_guess = FC_TINY;
    for (unsigned color = 0; color < colors; color++) {
        const fc_chance first = junction->degree > 0 ? junction->first[color] : FC_CERTAIN;
        const bool is_listed = has(junction->list, color);
        rest[color] =
            is_listed ? fc_widened(junction->rest[color].bounds, junction->degree) : fc_both(0);
        rest_total += rest[color];
        out->own[color] = first.bounds * rest[color];
        out->guess[color] = is_listed ? first.guess * junction->rest[color].guess : 0;
        out->total_guess += out->guess[color];
        out->others[color] = before;
        before += out->own[color];
    }
    out->total = fc_widened(before, colors);
    fc_pair after = fc_both(0);
    for (unsigned color = colors; color-- > 0;) {
        out->others[color] = fc_widened(out->others[color] + after, colors);
        after += out->own[color];
        out->own[color] = fc_widened(out->own[color], 1);
    }
    if (junction->degree > 0) {
        use_first_sum(colors, junction->first, rest,
                      rest_total / fc_both(fc_state_count(junction->list)), out);
    }
}

/* part / (part + remainder) */
static fc_pair share_of(fc_pair part, fc_pair remainder)
{
    return fc_widened(part / (part + fc_swapped(remainder)), 2);
}

static const double *least_misses(const fc_palette *palette, const fc_junction *junction)
{
    const unsigned spare = fc_state_count(junction->list) - 1 - junction->degree;
    return palette->least_miss + spare * palette->colors;
}

void fourcolor__misses(const fc_palette *palette, const fc_junction *junction, fc_chance *miss)
{
    weights weight;
    weigh(palette->colors, junction, &weight);
    const double *least = least_misses(palette, junction);
    const double scale = 1 / weight.total_guess;
    for (unsigned color = 0; color < palette->colors; color++) {
        const fc_pair bounds = share_of(weight.others[color], weight.own[color]);
        miss[color].bounds = has(junction->list, color)
                                 ? fc_narrower(bounds, (fc_pair){least[color], 1})
                                 : fc_both(1);
        miss[color].guess = (weight.total_guess - weight.guess[color]) * scale;
    }
}

void fourcolor__answer_root(const fc_palette *palette, const fc_junction *junction, fc_query *query)
{
    weights weight;
    weigh(palette->colors, junction, &weight);
    if (!query->probability) {
        query->ln = fourcolor__ln_scaled(fc_interval_of(weight.total), palette->exponent);
        if (weight.total[FC_LO] < 0x1p-900) {
            /* One colour is always free, which still holds when underflow has hidden it. */
            query->ln.lo =
                fc_max(query->ln.lo, fourcolor__ln(fc_point(palette->least_activity)).lo);
        }
        query->ln_estimate = log(weight.total_guess) + palette->exponent * log(2);
        return;
    }
    const double *least = least_misses(palette, junction);
    for (unsigned color = 0; color < palette->colors; color++) {
        const fc_pair bounds = share_of(weight.own[color], weight.others[color]);
        const double most = has(junction->list, color) ? fc_min(fc_up(1 - least[color]), 1) : 0;
        query->probability[color] = fc_intersect(fc_interval_of(bounds), (fc_interval){0, most});
        query->estimate[color] = weight.guess[color] / weight.total_guess;
    }
}

size_t fourcolor__palette_bytes(const fc_problem *problem)
{
    const size_t colors = problem->rules->states;
    return colors * ((2 * problem->max_degree + 3) * sizeof(fc_chance) + colors * sizeof(double));
}

static void scale_activities(fc_palette *palette, const fc_rules *rules)
{
    double greatest = 0;
    palette->least_activity = INFINITY;
    for (unsigned color = 0; color < palette->colors; color++) {
        greatest = fc_max(greatest, rules->activity[color]);
        palette->least_activity = fc_min(palette->least_activity, rules->activity[color]);
    }
    (void)frexp(greatest, &palette->exponent);
    for (unsigned color = 0; color < palette->colors; color++) {
        const double scaled = ldexp(rules->activity[color], -palette->exponent);
        palette->activity[color] =
            (fc_chance){scaled > FC_TINY ? fc_both(scaled) : (fc_pair){0, 2 * FC_TINY}, scaled};
    }
}

/* Whatever its neighbours hold, the spare colours compete with any one colour of a vertex. */
static void set_least_misses(fc_palette *palette)
{
    const unsigned colors = palette->colors;
    double least = 1;
    for (unsigned color = 0; color < colors; color++) {
        least = fc_min(least, palette->activity[color].bounds[FC_LO]);
    }
    for (unsigned spare = 0; spare < colors; spare++) {
        const fc_pair others = fc_widened(fc_both(spare * least), 1);
        for (unsigned color = 0; color < colors; color++) {
            palette->least_miss[spare * colors + color] =
                share_of(others, palette->activity[color].bounds)[FC_LO];
        }
    }
}

void fourcolor__palette_init(fc_palette *palette, const fc_problem *problem, unsigned slack,
                             void *tables)
{
    const unsigned colors = problem->rules->states;
    const size_t by_degree = (size_t)(problem->max_degree + 1) * colors;
    const fc_states all_colors = fc_all_states(problem->rules);
    *palette = (fc_palette){.colors = colors, .leaf_rest = tables};
    palette->full_leaf = palette->leaf_rest + by_degree;
    palette->unknown_child = palette->full_leaf + by_degree;
    palette->least_miss = (double *)(palette->unknown_child + colors);
    scale_activities(palette, problem->rules);
    set_least_misses(palette);
    for (unsigned color = 0; color < colors; color++) {
        palette->unknown_child[color] =
            (fc_chance){{palette->least_miss[slack * colors + color], 1}, 1};
        fc_chance rest = palette->activity[color];
        for (unsigned degree = 0; degree <= problem->max_degree; degree++) {
            if (degree >= 2) {
                fc_chance_times(&rest, &palette->unknown_child[color]);
            }
            palette->leaf_rest[degree * colors + color] = rest;
        }
    }
    for (unsigned degree = 0; degree <= problem->max_degree; degree++) {
        const fc_junction leaf = fc_leaf(palette, all_colors, degree);
        fourcolor__misses(palette, &leaf, palette->full_leaf + degree * colors);
    }
}
