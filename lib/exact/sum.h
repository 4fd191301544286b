/* Deals the slices out to shards and jobs, adds them up, and turns the sum into an answer. */
#ifndef FC_SUM_H
#define FC_SUM_H

#include "exact/program.h"
#include "model/method.h"

/* The least memory that running the program takes. */
double fourcolor__bytes_to_run(const fc_program *program);

/* A fingerprint of which slices each shard gets. Never 0. */
uint64_t fourcolor__split_of(const fc_program *program);

fourcolor_status fourcolor__run_program(const fc_program *program, uint32_t shard,
                                        fc_answer *answer);

#endif
