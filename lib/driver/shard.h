/* One shard's part in a count. */
#ifndef FC_SHARD_H
#define FC_SHARD_H

#include "driver/session.h"

/* Leaves wanted only this shard's work: a share of each large part, and some small ones whole. */
void fourcolor__share_out(fc_session *session);

/*
 * Gives the result its line, if `solved` is FOURCOLOR_OK or a limit, and returns the shard's
 * status. Without a share, the line gives only the result's bounds on the whole. Integers are
 * multiplied out if that costs at most `integer_work`.
 */
fourcolor_status fourcolor__write_shard(fc_session *session, fourcolor_status solved,
                                        bool has_share, double integer_work);

#endif
