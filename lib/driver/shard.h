/* One shard's part in a count. */
#ifndef FC_SHARD_H
#define FC_SHARD_H

#include "driver/session.h"

/* Leaves wanted only this shard's work: its share of each large part, and some small parts whole.
 */
void fourcolor__share_out(fc_session *session);

/*
 * Gives the result its line, if `solved` is FOURCOLOR_OK or a limit, and returns the shard's
 * status. Integers are multiplied out if that costs at most `integer_work`.
 */
fourcolor_status fourcolor__write_shard(fc_session *session, fourcolor_status solved,
                                        double integer_work);

#endif
