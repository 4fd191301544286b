#include "flow/walks/gadget.h"

/* Keeps every step clear of underflow, in floats too. */
static const double LEAST_BOUND = 0x1p-40;

static fc_interval triple(fc_interval a, fc_interval b, fc_interval c)
{
    return fc_mul(fc_mul(a, b), c);
}

fc_gadget fourcolor__gadget_turned(const fc_gadget *gadget, unsigned port, unsigned next)
{
    const fc_interval *pass = gadget->pass;
    return (fc_gadget){{pass[port], pass[next], pass[3 - port - next]}, gadget->branch};
}

fc_gadget fourcolor__gadget_extended(unsigned colors, const fc_gadget *gadget,
                                     const fc_gadget *link)
{
    const fc_interval scale = fc_mul(fc_edge_weight(colors), link->pass[2]);
    const fc_interval *pass = gadget->pass;
    return (fc_gadget){{pass[0], fc_mul(pass[1], scale), fc_mul(pass[2], scale)},
                       fc_mul(gadget->branch, scale)};
}

static void sum_over_pair(unsigned colors, const fc_gadget *parts, fc_gadget *ring)
{
    const fc_interval edge = fc_edge_weight(colors);
    const fc_gadget *a = &parts[0];
    const fc_gadget *b = &parts[1];
    const fc_interval single =
        fc_add(fc_mul(a->pass[2], b->pass[1]), fc_mul(a->pass[1], b->pass[2]));
    const fc_interval both = fc_mul(triple(edge, a->branch, b->branch), fc_point(colors - 2));
    ring->pass[2] = fc_mul(edge, fc_add(single, both));
}

static void sum_over_triangle(unsigned colors, const fc_gadget *parts, fc_gadget *ring)
{
    const fc_interval edge = fc_edge_weight(colors);
    fc_interval branch = fc_mul(triple(parts[0].branch, parts[1].branch, parts[2].branch),
                                fc_mul(edge, fc_point(colors - 3)));
    for (unsigned i = 0; i < 3; i++) {
        const fc_gadget *own = &parts[i];
        const fc_gadget *next = &parts[(i + 1) % 3];
        const fc_gadget *last = &parts[(i + 2) % 3];
        const fc_interval direct = fc_mul(next->pass[2], last->pass[1]);
        const fc_interval towards_own = fc_mul(next->pass[1], last->pass[2]);
        const fc_interval both =
            fc_mul(triple(edge, next->branch, last->branch), fc_point(colors - 2));
        const fc_interval through_own = triple(edge, own->pass[0], fc_add(towards_own, both));
        ring->pass[i] = fc_mul(edge, fc_add(direct, through_own));
        branch = fc_add(branch, fc_mul(own->branch, towards_own));
    }
    ring->branch = triple(edge, edge, branch);
}

fc_interval fourcolor__gadget_ring(unsigned colors, const fc_gadget *parts, unsigned count,
                                   fc_gadget *ring)
{
    fc_interval round = parts[0].pass[0];
    for (unsigned i = 1; i < count; i++) {
        round = triple(round, fc_edge_weight(colors), parts[i].pass[0]);
    }
    const fc_interval factor = fc_sub(fc_point(1), fc_intersect(round, fc_any_correlation(colors)));
    *ring = (fc_gadget){0};
    if (count == 2) {
        sum_over_pair(colors, parts, ring);
    } else if (count == 3) {
        sum_over_triangle(colors, parts, ring);
    }
    for (unsigned i = 0; i < 3; i++) {
        ring->pass[i] = fc_intersect(fc_div(ring->pass[i], factor), (fc_interval){-1, 1});
    }
    ring->branch = fc_intersect(fc_div(ring->branch, factor), (fc_interval){-2, 2});
    return factor;
}

/* The range, with 0, of pass + weight * eta over both values of eta, or of its two mean parts. */
static fc_interval range_over_eta(unsigned colors, fc_interval pass, fc_interval weight,
                                  bool averaged)
{
    const fc_interval inside = fc_add(pass, fc_mul(weight, fc_point(colors / 2.0 - 1)));
    const fc_interval outside = fc_sub(pass, weight);
    const fc_interval in = {fc_min(inside.lo, 0), fc_max(inside.hi, 0)};
    const fc_interval out = {fc_min(outside.lo, 0), fc_max(outside.hi, 0)};
    if (averaged) {
        return fc_add(fc_mul(in, fc_ratio(2, colors)), fc_mul(out, fc_ratio(colors - 2, colors)));
    }
    return (fc_interval){fc_min(in.lo, out.lo), fc_max(in.hi, out.hi)};
}

static fc_interval pass_range(unsigned colors, fc_interval pass, fc_interval branch)
{
    const fc_interval joined =
        range_over_eta(colors, pass, fc_mul(branch, fc_edge_weight(colors)), false);
    const fc_interval open = range_over_eta(colors, pass, branch, true);
    return (fc_interval){fc_min(joined.lo, open.lo), fc_max(joined.hi, open.hi)};
}

fc_steps fourcolor__gadget_steps(unsigned colors, const fc_gadget *gadget, bool is_plain)
{
    const fc_interval edge = fc_edge_weight(colors);
    const fc_interval margin = fc_ratio(colors, colors - 1);
    fc_steps steps = {.mean_error = 0};
    for (unsigned i = 0; i < 3; i++) {
        const fc_interval mean = fc_mul(edge, gadget->pass[i]);
        const fc_interval range = triple(
            edge, margin,
            is_plain ? (fc_interval){0, 1} : pass_range(colors, gadget->pass[i], gadget->branch));
        steps.mean[i] = fc_middle(mean);
        steps.mean_error = fc_max(steps.mean_error, fc_up(mean.hi - mean.lo));
        /* The factor pays for the rounding of both sums. */
        steps.bound[i] = (range.hi - range.lo) * (1 + 8 * FC_ROUNDOFF) + LEAST_BOUND;
        steps.tilt[i] = range.hi + range.lo;
    }
    return steps;
}
