#include "exact/cost.h"

/* Colourings treat their constraints as independent. The other rule is fitted to lattices. */
double fourcolor__factor_bits(const fc_network *network, uint32_t factor)
{
    const fc_factor *f = &network->factors[factor];
    const bool colorings = network->problem->rules->model == FOURCOLOR_COLORINGS;
    if (f->kind == FC_WEIGHT) {
        return network->log_activity * (colorings ? 1 : 0.5);
    }
    const bool weighted = !network->problem->rules->unit_activities;
    double bits = colorings ? network->log_survival : 0;
    for (unsigned i = 0; i < f->arity; i++) {
        const double constraints = fc_max(fc_occurrences(network, f->variables[i]) - weighted, 1);
        const double rivals = constraints * (f->arity - 1);
        bits += (colorings ? network->log_states : 1 / (1 + 0.2 * rivals)) / constraints;
    }
    return fc_max(bits, 0);
}
