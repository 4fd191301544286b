#include "exact/network.h"

#include <math.h>
#include <string.h>

enum { NOT_BOTH = 0x07 };

static fourcolor_status add_edge_factors(fc_network *network)
{
    const fc_problem *problem = network->problem;
    const uint8_t kind = problem->rules->model == FOURCOLOR_COLORINGS ? FC_DIFFER : FC_TRUTH;
    network->variable_count = problem->vertex_count;
    for (uint32_t u = 0; u < problem->vertex_count; u++) {
        for (uint32_t i = problem->first[u]; i < problem->first[u + 1]; i++) {
            FC_TRY(fc_poll_at(network->run, i));
            if (u < problem->neighbors[i]) {
                network->factors[network->factor_count++] =
                    (fc_factor){{u, problem->neighbors[i]}, 2, kind, NOT_BOTH};
            }
        }
    }
    return FOURCOLOR_OK;
}

static fourcolor_status list_incident_factors(fc_network *network)
{
    fc_run *run = network->run;
    const size_t variables = network->variable_count;
    uint32_t *first = fourcolor__allocate(
        &run->memory, variables + 1 + FC_MAX_ARITY * (size_t)network->factor_count, sizeof *first);
    if (!first) {
        return fc_memory_failure(&run->memory);
    }
    network->first = first;
    network->incident = first + variables + 1;
    FC_TRY(fourcolor__fill(run, first, 0, (variables + 1) * sizeof *first));
    for (uint32_t f = 0; f < network->factor_count; f++) {
        FC_TRY(fc_poll_at(run, f));
        for (unsigned i = 0; i < network->factors[f].arity; i++) {
            first[network->factors[f].variables[i]]++;
        }
    }
    for (size_t v = 0; v < variables; v++) {
        FC_TRY(fc_poll_at(run, v));
        first[v + 1] += first[v];
    }
    for (uint32_t f = network->factor_count; f-- > 0;) {
        FC_TRY(fc_poll_at(run, f));
        for (unsigned i = 0; i < network->factors[f].arity; i++) {
            network->incident[--first[network->factors[f].variables[i]]] = f;
        }
    }
    return FOURCOLOR_OK;
}

static void split_classes(fc_network *network, fc_states by)
{
    for (unsigned i = network->class_count; i-- > 0;) {
        const fc_states whole = network->classes[i];
        if ((whole & by) && (whole & ~by)) {
            network->classes[i] = whole & by;
            network->classes[network->class_count++] = whole & ~by;
        }
    }
}

/* By the bits, as denormals-are-zero would make unequal activities equal. */
static fc_states states_as_active(const fc_rules *rules, unsigned state)
{
    uint64_t bits[FOURCOLOR_MAX_COLORS];
    memcpy(bits, rules->activity, sizeof bits);
    fc_states equal = 0;
    for (unsigned other = 0; other < rules->states; other++) {
        equal |= bits[other] == bits[state] ? fc_state_bit(other) : 0;
    }
    return equal;
}

static fourcolor_status find_classes(fc_network *network)
{
    const fc_problem *problem = network->problem;
    const fc_rules *rules = problem->rules;
    const bool symmetric =
        rules->model == FOURCOLOR_COLORINGS && !(network->run->switches & FC_NO_SYMMETRY);
    network->class_count = 1;
    network->classes[0] = fc_all_states(rules);
    for (unsigned state = 0; state < rules->states; state++) {
        if (!symmetric || !rules->unit_activities) {
            split_classes(network,
                          symmetric ? states_as_active(rules, state) : fc_state_bit(state));
            network->log_activity = fmax(network->log_activity, log2(rules->activity[state]));
        }
    }
    network->most_states = problem->lists ? 2 : rules->states;
    for (uint32_t v = 0; problem->lists && v < problem->vertex_count; v++) {
        FC_TRY(fc_poll_at(network->run, v));
        split_classes(network, problem->lists[v]);
        if (fc_state_count(problem->lists[v]) > network->most_states) {
            network->most_states = fc_state_count(problem->lists[v]);
        }
    }
    network->log_states = log2(network->most_states);
    for (unsigned i = 0; i < network->class_count; i++) {
        for (fc_states rest = network->classes[i]; rest; rest &= rest - 1) {
            network->class_of[fc_first_state(rest)] = (uint8_t)i;
        }
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__build_network(fc_run *run, const fc_problem *problem,
                                          fc_network *network)
{
    const fc_rules *rules = problem->rules;
    const bool matchings = rules->model == FOURCOLOR_MATCHINGS;
    *network = (fc_network){.run = run, .problem = problem};
    network->log_survival =
        rules->model == FOURCOLOR_COLORINGS ? log2(1 - 1 / fmax(rules->states, 2)) : log2(0.75);

    /* A lone edge gets its weights even if they are 1, to make a second factor. */
    const bool weighted = !rules->unit_activities || problem->edge_count == 1;
    const uint32_t weights = !weighted   ? 0
                             : matchings ? problem->edge_count
                                         : problem->vertex_count;
    const uint64_t room = (uint64_t)problem->edge_count * (matchings ? 2 : 1) + weights;
    if (room > FC_NONE / FC_MAX_ARITY) {
        return FOURCOLOR_MEMORY_LIMIT;
    }
    network->factors = fourcolor__allocate(&run->memory, (size_t)room, sizeof *network->factors);
    if (!network->factors) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(matchings ? fourcolor__add_matching_factors(network) : add_edge_factors(network));
    for (uint32_t v = 0; v < weights; v++) {
        FC_TRY(fc_poll_at(run, v));
        network->factors[network->factor_count++] = (fc_factor){{v}, 1, FC_WEIGHT, 0};
    }
    FC_TRY(list_incident_factors(network));
    return find_classes(network);
}

void fourcolor__free_network(fc_network *network)
{
    fourcolor__release(&network->run->memory, network->factors);
    fourcolor__release(&network->run->memory, network->first);
    network->factors = NULL;
    network->first = NULL;
}
