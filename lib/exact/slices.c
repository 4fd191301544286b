#include "exact/slices.h"

#include "support/hash.h"

#include <string.h>

enum { HUB_FACTORS = 512 };

/* The entries of a truth table at which each of the three variables is 1. */
static const unsigned WHERE_ONE[FC_MAX_ARITY] = {0xaa, 0xcc, 0xf0};

static fc_states allowed_by(const fc_factor *factor, const fc_slice *slice, uint32_t depth,
                            uint32_t variable)
{
    fc_states taken = 0;
    unsigned possible = factor->truth & ((1U << (1U << factor->arity)) - 1);
    unsigned own = 0;
    for (unsigned i = 0; i < factor->arity && i < FC_MAX_ARITY; i++) {
        const uint32_t level = slice->slicing->level_of[factor->variables[i]];
        if (factor->variables[i] == variable) {
            own = WHERE_ONE[i];
        } else if (level < depth) {
            taken = fc_state_bit(slice->states[level]);
            possible &= slice->states[level] ? WHERE_ONE[i] : ~WHERE_ONE[i];
        }
    }
    return factor->kind == FC_TRUTH ? (possible & ~own ? 1U : 0U) | (possible & own ? 2U : 0U)
                                    : ~taken;
}

fourcolor_status fourcolor__allowed_states(const fc_slice *slice, uint32_t depth, uint32_t variable,
                                           fc_states *states)
{
    const fc_network *network = slice->network;
    fc_states allowed = fc_domain(network, variable);
    for (uint32_t i = network->first[variable]; i < network->first[variable + 1]; i++) {
        FC_TRY(fc_poll_at(network->run, i));
        allowed &= allowed_by(&network->factors[network->incident[i]], slice, depth, variable);
    }
    *states = allowed;
    return FOURCOLOR_OK;
}

/* The unused states of a class are all alike, so the first stands for them. */
static fourcolor_status find_choices(const fc_slice *slice, uint32_t level, fc_level *own)
{
    FC_TRY(
        fourcolor__allowed_states(slice, level, slice->slicing->variables[level], &own->untried));
    fc_states distinct = own->used;
    for (unsigned i = 0; i < slice->network->class_count; i++) {
        const fc_states unused = slice->network->classes[i] & ~own->used;
        distinct |= unused & (~unused + 1);
    }
    own->untried &= distinct;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__walk_slices(fc_slice *slice, uint32_t from, uint32_t to,
                                        fourcolor_status (*visit)(void *), void *context)
{
    if (from == to) {
        return visit(context);
    }
    fc_level *levels = slice->levels;
    FC_TRY(find_choices(slice, from, &levels[from]));
    for (uint32_t level = from; level > from || levels[from].untried;) {
        FC_TRY(++slice->steps % 64 ? FOURCOLOR_OK : fourcolor__poll(slice->network->run));
        if (!levels[level].untried) {
            level--;
            continue;
        }
        slice->states[level] = (uint8_t)fc_first_state(levels[level].untried);
        levels[level].untried &= levels[level].untried - 1;
        levels[level + 1].used = levels[level].used | fc_state_bit(slice->states[level]);
        if (level + 1 == to) {
            FC_TRY(visit(context));
        } else {
            level++;
            FC_TRY(find_choices(slice, level, &levels[level]));
        }
    }
    return FOURCOLOR_OK;
}

typedef struct generation {
    size_t size;
    fc_level *members;
    uint8_t *states; /* a row for each member */
} generation;

/* Keeps `sample` of the parents' children, or all if they are fewer, each with the same chance. */
static void breed(const generation *parents, generation *next, size_t children, size_t sample,
                  uint32_t level, size_t row)
{
    next->size = 0;
    for (size_t i = 0; i < parents->size; i++) {
        for (fc_states rest = parents->members[i].untried; rest; rest &= rest - 1, children--) {
            if ((fc_hash(level, children) >> 32) * children >> 32 < sample - next->size) {
                uint8_t *states = next->states + next->size * row;
                memcpy(states, parents->states + i * row, level);
                states[level] = (uint8_t)fc_first_state(rest);
                next->members[next->size++].used =
                    parents->members[i].used | fc_state_bit(states[level]);
            }
        }
    }
}

static fourcolor_status follow_sample(const fc_network *network, const fc_slicing *slicing,
                                      size_t sample, fc_level *members, double *ways)
{
    const size_t row = slicing->count;
    uint8_t *states = (uint8_t *)(members + 2 * sample);
    generation both[2] = {{1, members, states}, {0, members + sample, states + sample * row}};
    members[0].used = 0;
    ways[0] = 1;
    for (uint32_t level = 0; level < row; level++) {
        generation *parents = &both[level % 2];
        size_t children = 0;
        const bool is_hub = fc_occurrences(network, slicing->variables[level]) > HUB_FACTORS;
        for (size_t i = 0; i < parents->size; i++) {
            FC_TRY(is_hub || (i == 0 && level % 8 == 7) ? fourcolor__poll(network->run)
                                                        : FOURCOLOR_OK);
            const fc_slice slice = {network, slicing, parents->states + i * row, NULL, 0};
            FC_TRY(find_choices(&slice, level, &parents->members[i]));
            children += fc_state_count(parents->members[i].untried);
        }
        ways[level + 1] = children ? ways[level] * (double)children / (double)parents->size : 0;
        breed(parents, &both[1 - level % 2], children, sample, level, row);
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__estimate_slices(const fc_network *network, const fc_slicing *slicing,
                                            size_t sample, double *ways)
{
    fc_memory *memory = &network->run->memory;
    fc_level *members = fourcolor__allocate(memory, 2 * sample, sizeof *members + slicing->count);
    if (!members) {
        return fc_memory_failure(memory);
    }
    const fourcolor_status status = follow_sample(network, slicing, sample, members, ways);
    fourcolor__release(memory, members);
    return status;
}
