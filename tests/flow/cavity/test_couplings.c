/* Each local bound against a direct search for the worst function. */
#include "specimen.h"

#include <string.h>

static const double ONES[FC_COLORS] = {1, 1, 1, 1};

/* Centres a function, scales it to norm 1, and returns the norm that it had when centred. */
static double standardize(double function[FC_COLORS], const double belief[FC_COLORS])
{
    double mean = 0;
    double square = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        mean += belief[c] * function[c];
    }
    for (unsigned c = 0; c < FC_COLORS; c++) {
        square += belief[c] * (function[c] - mean) * (function[c] - mean);
    }
    for (unsigned c = 0; c < FC_COLORS; c++) {
        function[c] = square > 1e-26 ? (function[c] - mean) / sqrt(square) : 0;
    }
    return sqrt(square);
}

/* The largest walker across the slot from a unit function times `times`, by going to and fro. */
static double most_carried(const specimen *one, uint32_t slot, const double times[FC_COLORS])
{
    const double *near = one->belief[fc_node_of(slot)];
    const double *far = one->belief[fc_node_of(fc_across(one->network, slot))];
    double here[FC_COLORS] = {sqrt(2), -sqrt(3), sqrt(5), -sqrt(7)};
    double norm = 0;
    for (unsigned round = 0; round < 150; round++) {
        (void)standardize(here, near);
        double there[FC_COLORS] = {0};
        for (unsigned i = 0; i < FC_COLORS * FC_COLORS; i++) {
            const unsigned c = i / FC_COLORS;
            there[i % FC_COLORS] +=
                near[c] * here[c] * times[c] * (one->factor[slot][c][i % FC_COLORS] - 1);
        }
        norm = standardize(there, far);
        memset(here, 0, sizeof here);
        for (unsigned i = 0; i < FC_COLORS * FC_COLORS; i++) {
            const unsigned d = i % FC_COLORS;
            here[i / FC_COLORS] += far[d] * there[d] * times[i / FC_COLORS] *
                                   (one->factor[slot][i / FC_COLORS][d] - 1);
        }
    }
    return norm;
}

static double most_shed(const specimen *one, uint32_t out, uint32_t shed, double level)
{
    double most = 0;
    for (unsigned d = 0; d < FC_COLORS; d++) {
        double times[FC_COLORS];
        for (unsigned c = 0; c < FC_COLORS; c++) {
            times[c] = (1 + one->factor[shed][c][d]) / 2 - level;
        }
        most = fc_max(most, most_carried(one, out, times));
    }
    return most;
}

static double root_at(const specimen *one, uint32_t slot)
{
    return one->lassos.couplings[fc_node_of(slot)].root[fc_port_of(slot)];
}

static double strength_at(const specimen *one, uint32_t slot)
{
    return root_at(one, slot) * root_at(one, fc_across(one->network, slot));
}

static void check_strength(const specimen *one, uint32_t slot)
{
    const double found = most_carried(one, slot, ONES);
    assert_bounds("strength", strength_at(one, slot), found);
    assert_bounds("slack", 1.05 * fc_max(found, 1.0 / 64), strength_at(one, slot));
    assert_bounds("root", root_at(one, slot) * (1 + 2e-7),
                  root_at(one, fc_across(one->network, slot)));
}

static void check_edge(const specimen *one, uint32_t slot)
{
    const fc_coupling *coupling = &one->lassos.couplings[fc_node_of(slot)];
    const double *belief = one->belief[fc_node_of(slot)];
    for (unsigned d = 0; d < FC_COLORS; d++) {
        double mean = 0;
        double square = 0;
        double height = 0;
        double height_alone = 0;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            const double factor = one->factor[slot][c][d];
            const double weighted = belief[c] > 0 ? belief[c] * sqrt(1 / belief[c] - 1) : 0;
            mean += belief[c] * factor;
            square += belief[c] * (factor - 1) * (factor - 1);
            height += weighted * factor;
            height_alone += weighted;
        }
        assert_bounds("pull", coupling->pull[fc_port_of(slot)], sqrt(square));
        assert_bounds("hit", coupling->hit, fc_max(height / mean, height_alone));
        for (unsigned i = 0; i < 3 * FC_COLORS * FC_COLORS; i++) {
            const uint32_t any = fc_slot(fc_node_of(fc_across(one->network, slot)), i % 3);
            assert_bounds("residual", one->lassos.residual,
                          fabs(mean - 1) * one->factor[any][i / 3 % FC_COLORS][i / 3 / FC_COLORS]);
        }
    }
}

/* A walker enters by the third port. */
static void check_step(const specimen *one, uint32_t out, uint32_t shed)
{
    const uint32_t node = fc_node_of(out);
    const unsigned port = fc_port_of(shed);
    const fc_coupling *coupling = &one->lassos.couplings[node];
    const double strength = strength_at(one, out);
    assert_bounds("shed", strength * coupling->shed[port], most_shed(one, out, shed, 0));
    assert_bounds("swing", strength * coupling->swing[port], most_shed(one, out, shed, 11.0 / 12));
    for (unsigned i = 0; i < FC_COLORS * FC_COLORS; i++) {
        double denominator = 0;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            denominator += one->belief[node][c] * one->factor[out][c][i / FC_COLORS] *
                           one->factor[shed][c][i % FC_COLORS];
        }
        assert_bounds("worst lift", coupling->worst_lift, 1 / denominator);
    }
}

static void couplings_bound_the_worst_functions(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < test_rounds(150); round++) {
        specimen one;
        specimen_open(&one, 12, &seed);
        const subnetwork all = left_at(&one, FC_BEFORE_ALL);
        for (uint32_t slot = 0; slot < MOST_SLOTS; slot++) {
            const uint32_t node = fc_node_of(slot);
            if (all.has[slot]) {
                check_strength(&one, slot);
                check_edge(&one, slot);
            }
            if (all.has[slot] && all.has[fc_slot(node, 2)]) {
                check_step(&one, slot, fc_slot(node, fc_next_port(fc_port_of(slot))));
                check_step(&one, slot, fc_slot(node, fc_previous_port(fc_port_of(slot))));
            }
        }
        specimen_close(&one);
    }
}

static void check_steps_at(const specimen *one, uint32_t time)
{
    const subnetwork edges = left_at(one, time);
    for (uint32_t node = 1; node <= one->network->count; node++) {
        const fc_coupling *coupling = &one->lassos.couplings[node];
        for (unsigned port = 0; port < 3; port++) {
            const double shed = edges.has[fc_slot(node, port)] ? coupling->shed[port] : 1;
            assert_bounds("step", fc_step_bound(one->network, node, port, time),
                          shed * one->lassos.lifts[node] * coupling->root[fc_next_port(port)] *
                              coupling->root[fc_previous_port(port)]);
        }
    }
}

static void graded_steps_hold_at_all_times(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < test_rounds(100); round++) {
        specimen one;
        specimen_open(&one, 12, &seed);
        const bool converges = specimen_certify(&one, 1e-3);
        for (uint32_t time = FC_BEFORE_ALL; converges && fc_node_of(time) <= one.network->count;
             time++) {
            check_steps_at(&one, time);
        }
        specimen_close(&one);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(couplings_bound_the_worst_functions),
        cmocka_unit_test(graded_steps_hold_at_all_times),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
