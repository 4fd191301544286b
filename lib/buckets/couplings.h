/* Estimates of how strongly the factors tie one vertex to others. They enter no certificate. */
#ifndef FC_BUCKETS_COUPLINGS_H
#define FC_BUCKETS_COUPLINGS_H

#include <stdbool.h>
#include <stdint.h>

enum { FC_MOST_COUPLINGS = 23 };

/* Where correlations do not decay, the estimates would grow without end. */
#define FC_STRONGEST 0.5F

/* The strongest stand first, after the edges, which are never lost. */
typedef struct fc_couplings {
    _Alignas(64) uint32_t count;
    uint32_t edges;
    uint32_t vertex[FC_MOST_COUPLINGS];
    float strength[FC_MOST_COUPLINGS];
} fc_couplings;

static inline unsigned fc_find_coupling(const fc_couplings *list, uint32_t vertex)
{
    unsigned at = 0;
    while (at < list->count && list->vertex[at] != vertex) {
        at++;
    }
    return at;
}

/* A full list loses its weakest. The other vertex, which tends to go first, may still list it. */
static inline void fc_strengthen(fc_couplings *list, uint32_t vertex, float strength)
{
    unsigned at = fc_find_coupling(list, vertex);
    if (at < list->edges) {
        return;
    }
    if (at < list->count) {
        strength += list->strength[at];
        strength = strength < FC_STRONGEST ? strength : FC_STRONGEST;
    } else if (at < FC_MOST_COUPLINGS) {
        list->count++;
    } else if (strength <= list->strength[--at]) {
        return;
    }
    for (; at > list->edges && list->strength[at - 1] < strength; at--) {
        list->vertex[at] = list->vertex[at - 1];
        list->strength[at] = list->strength[at - 1];
    }
    list->vertex[at] = vertex;
    list->strength[at] = strength;
}

static inline void fc_forget_eliminated(fc_couplings *list, const bool *is_gone)
{
    uint32_t kept = 0;
    uint32_t edges = 0;
    for (unsigned at = 0; at < list->count; at++) {
        const bool stays = !is_gone[list->vertex[at]];
        list->vertex[kept] = list->vertex[at];
        list->strength[kept] = list->strength[at];
        kept += stays;
        edges += stays & (at < list->edges);
    }
    list->count = kept;
    list->edges = edges;
}

#endif
