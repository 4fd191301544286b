/*
 * The costliest step of a good tree is most often where three large parts of the network meet,
 * and it has all the variables that they share. Rotations move those parts only slowly, so this
 * file looks for them directly, by annealing which part each factor is in.
 */
#include "exact/anneal.h"

#include "support/hash.h"

enum { PARTS = 3, STAGES = 16, MOST_RISE = 2 * FC_MAX_ARITY };

static const double HOT = 0.32;
static const double COLD = 0.14;
/* The share of the factors that a part may have is drawn from between these. */
static const double LEAST_ROOM = 0.34;
static const double MOST_ROOM = 0.44;

typedef struct cutter {
    const fc_network *network;
    uint8_t *part_of;          /* by factor */
    uint32_t (*counts)[PARTS]; /* by variable: its factors in each part */
    uint32_t sizes[PARTS], room;
    uint64_t random;
    uint32_t chances[MOST_RISE + 1];
} cutter;

static void put(cutter *c, uint32_t f, unsigned part, uint32_t change)
{
    const fc_factor *factor = &c->network->factors[f];
    c->part_of[f] = (uint8_t)part;
    c->sizes[part] += change;
    for (unsigned i = 0; i < factor->arity; i++) {
        c->counts[factor->variables[i]][part] += change;
    }
}

static void try_move(cutter *c, uint32_t f)
{
    const fc_factor *factor = &c->network->factors[f];
    const uint32_t dice = fc_draw(&c->random);
    const unsigned from = c->part_of[f];
    const unsigned to = (from + 1 + (dice & 1)) % PARTS;
    int rise = 0;
    for (unsigned i = 0; i < factor->arity; i++) {
        const uint32_t *counts = c->counts[factor->variables[i]];
        const uint32_t others = counts[0] + counts[1] + counts[2] - 1;
        rise += (counts[from] - 1 == others) - (counts[to] == others);
    }
    if (c->sizes[to] < c->room && c->sizes[from] > 1 && (rise <= 0 || dice < c->chances[rise])) {
        put(c, f, from, UINT32_MAX);
        put(c, f, to, 1);
    }
}

static fourcolor_status cut(cutter *c, size_t sweeps)
{
    const fc_network *network = c->network;
    for (uint32_t f = 0; f < network->factor_count; f++) {
        put(c, f, f % PARTS, 1);
    }
    for (unsigned stage = 0; stage < STAGES; stage++) {
        const double temperature = HOT + (COLD - HOT) * stage / (STAGES - 1);
        for (unsigned rise = 1; rise <= MOST_RISE; rise++) {
            c->chances[rise] = (uint32_t)(0x1p32 * exp(-(double)rise / temperature));
        }
        for (size_t sweep = 0; sweep <= sweeps / STAGES; sweep++) {
            FC_TRY(fourcolor__poll(network->run));
            for (uint32_t f = 0; f < network->factor_count; f++) {
                try_move(c, f);
            }
        }
    }
    return FOURCOLOR_OK;
}

/* Each part is joined as `start` joins it, and then the parts, in the last two joins. */
static fourcolor_status join_parts(const cutter *c, const fc_tree *start, uint32_t (*tops)[PARTS],
                                   uint32_t *downward, fc_tree *tree)
{
    FC_TRY(fourcolor__list_downward(start, downward));
    for (uint32_t i = fc_root(start) + 1; i-- > 0;) {
        const uint32_t node = downward[i];
        for (unsigned part = 0; part < PARTS; part++) {
            if (node < c->network->factor_count) {
                tops[node][part] = c->part_of[node] == part ? node : FC_NONE;
                continue;
            }
            const uint32_t a = tops[fc_children(start, node)[0]][part];
            const uint32_t b = tops[fc_children(start, node)[1]][part];
            tops[node][part] = a == FC_NONE ? b : b == FC_NONE ? a : fc_join(tree, a, b);
        }
    }
    const uint32_t *top = tops[fc_root(start)];
    fc_join(tree, fc_join(tree, top[0], top[1]), top[2]);
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__cut_in_thirds(const fc_tree *start, const fc_annealing *annealing,
                                          fc_tree *tree)
{
    const fc_network *network = start->network;
    fc_memory *memory = &network->run->memory;
    const size_t nodes = (size_t)fc_root(start) + 1;
    uint32_t(*space)[PARTS] =
        fourcolor__allocate_zeroed(memory, network->variable_count + 2 * nodes, sizeof *space);
    if (!space) {
        return fc_memory_failure(memory);
    }
    uint32_t *downward = space[network->variable_count + nodes];
    cutter c = {.network = network, .part_of = (uint8_t *)(downward + nodes), .counts = space};
    c.random = fc_hash(annealing->seed, 1);
    const double room = LEAST_ROOM + (MOST_ROOM - LEAST_ROOM) * fc_draw_fraction(&c.random);
    c.room = (uint32_t)(network->factor_count * room) + 1;
    fourcolor_status status = cut(&c, annealing->sweeps);
    if (status == FOURCOLOR_OK) {
        status = join_parts(&c, start, space + network->variable_count, downward, tree);
    }
    fourcolor__release(memory, space);
    return status;
}
