/* Standard output, whose lock the caller holds wherever threads run. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "status.h"

/* Writes its strings in turn. Answers come by the million, and printf would be most of the work. */
#define PUT(...) put_strings((const char *const[]){__VA_ARGS__, NULL})
void put_strings(const char *const *strings);

/* False, from then on, once a write has failed. The first also flushes, and takes the lock. */
bool flush_output(void);
bool output_is_sound(void);

/* Flushes, and turns a failed write into a message and a status. */
exit_status finish_output(exit_status status);

#endif
