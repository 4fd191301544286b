/* A session's parts multiplied together. */
#ifndef FC_TOTAL_H
#define FC_TOTAL_H

#include "driver/session.h"

/*
 * Sets the ln and estimate of the layout's factor times the parts. With `of_shard` it is this
 * shard's factor of Z: its wanted parts that are not summed, and in shard 0 the layout's factor.
 */
void fourcolor__total_interval(const fc_session *session, bool of_shard, fc_answer *total);

/* Whether the exact method finished every part of that product. */
bool fourcolor__total_is_tight(const fc_session *session, bool of_shard);

/* Adds the integer to that total, if all its parts have one and it costs at most `most_work`. */
fourcolor_status fourcolor__total_integer(fc_session *session, bool of_shard, double most_work,
                                          fc_answer *total);

#endif
