/* Looks for a cheap program, with an effort that follows what the best so far would cost. */
#ifndef FC_SEARCH_H
#define FC_SEARCH_H

#include "exact/program.h"

typedef struct fc_search {
    const fc_network *network;
    fc_purpose purpose;
    fc_program best;    /* the cheapest that fits the memory, or else the smallest */
    double bytes;       /* that it needs */
    double table_words; /* that annealing aims to keep each table within */
    double spent;
    unsigned stage, rounds;
    bool is_put_off;    /* until no other way is left, when even a hopeless forecast is wanted */
    unsigned width;     /* of the last order by degree */
    unsigned misses;    /* trees since the last better one */
    unsigned overflows; /* trees that were better, but did not fit */
} fc_search;

/* INFINITY until a program fits. */
static inline double fc_best_work(const fc_search *search)
{
    return search->bytes <= search->purpose.bytes ? search->best.forecast.work : INFINITY;
}

void fourcolor__start_search(fc_search *search, const fc_network *network,
                             const fc_purpose *purpose);

/* Searches on for as long as that may pay, when another way costs `rival_work`. */
fourcolor_status fourcolor__search(fc_search *search, double rival_work);

#endif
