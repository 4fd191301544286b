#include "decay/memo.h"

#include "decay/scratch.h"
#include "support/hash.h"

typedef struct state {
    uint64_t site, cuts;
    fc_chance miss[]; /* by the colours' new names */
} state;

typedef struct key {
    uint64_t cuts;
    uint8_t name[FOURCOLOR_MAX_COLORS];
} key;

static size_t state_bytes(unsigned colors)
{
    return sizeof(state) + colors * sizeof(fc_chance);
}

size_t fourcolor__memo_bytes(unsigned colors)
{
    return sizeof(fc_site) + state_bytes(colors);
}

fc_memo fourcolor__memo_new(const fc_rules *rules, size_t slots, void *tables)
{
    return (fc_memo){.colors = rules->states,
                     .all_colors = fc_all_states(rules),
                     .slots = slots,
                     .sites = tables,
                     .states = fc_part_at(tables, slots * sizeof(fc_site))};
}

uint64_t fourcolor__memo_restart(fc_memo *memo)
{
    memo->root = ++memo->last_number;
    return memo->root;
}

/* Slots go by the numbers counted from the root, so that earlier queries make no difference. */
static fc_site *site_slot(const fc_memo *memo, uint64_t place)
{
    return &memo->sites[fc_hash(0, place - memo->root * FOURCOLOR_MAX_COLORS) & (memo->slots - 1)];
}

static state *state_slot(const fc_memo *memo, const fc_site *site, const key *wanted)
{
    const size_t slot = (fc_hash(0, wanted->cuts) + site->number - memo->root) & (memo->slots - 1);
    return fc_part_at(memo->states, slot * state_bytes(memo->colors));
}

/* Gives `color` the least name still free, unless it has one. */
static void give_name(key *named, unsigned color, fc_states *unnamed, fc_states *free_names)
{
    if (*unnamed & fc_state_bit(color)) {
        named->name[color] = (uint8_t)fc_first_state(*free_names);
        *free_names &= *free_names - 1;
        *unnamed &= ~fc_state_bit(color);
    }
}

/* Returns false if the cuts in sight are too many for a key. */
static bool make_key(const fc_memo *memo, const fc_sight *sight, const uint8_t *cuts, key *made)
{
    const unsigned bits = 32 - (unsigned)__builtin_clz(memo->colors - 1);
    if (sight->callers & FC_FAR_CALLERS) {
        return false;
    }
    for (unsigned color = 0; color < memo->colors; color++) {
        made->name[color] = (uint8_t)color;
    }
    fc_states unnamed = memo->all_colors & ~sight->special;
    fc_states free_names = unnamed;
    made->cuts = 0;
    unsigned used = 0;
    for (uint64_t callers = sight->callers; callers; callers &= callers - 1, used += bits) {
        if (used + bits > 64) {
            return false;
        }
        const unsigned color = cuts[-1 - __builtin_ctzll(callers)];
        give_name(made, color, &unnamed, &free_names);
        made->cuts |= (uint64_t)made->name[color] << used;
    }
    while (unnamed != free_names) {
        give_name(made, fc_first_state(unnamed), &unnamed, &free_names);
    }
    return true;
}

bool fourcolor__memo_find(fc_memo *memo, uint64_t parent, unsigned child, const uint8_t *cuts,
                          fc_site *site, fc_chance *miss)
{
    const uint64_t place = parent * FOURCOLOR_MAX_COLORS + child;
    *site = *site_slot(memo, place);
    if (site->place != place) {
        *site = (fc_site){.place = place, .number = ++memo->last_number};
        return false;
    }
    key wanted;
    if (!make_key(memo, &site->sight, cuts, &wanted)) {
        return false;
    }
    const state *found = state_slot(memo, site, &wanted);
    if (found->site != site->number || found->cuts != wanted.cuts) {
        return false;
    }
    for (unsigned color = 0; color < memo->colors; color++) {
        miss[color] = found->miss[wanted.name[color]];
    }
    return true;
}

void fourcolor__memo_keep(fc_memo *memo, const fc_site *site, const uint8_t *cuts,
                          const fc_chance *miss)
{
    *site_slot(memo, site->place) = *site;
    key made;
    if (make_key(memo, &site->sight, cuts, &made)) {
        state *kept = state_slot(memo, site, &made);
        kept->site = site->number;
        kept->cuts = made.cuts;
        for (unsigned color = 0; color < memo->colors; color++) {
            kept->miss[made.name[color]] = miss[color];
        }
    }
}
