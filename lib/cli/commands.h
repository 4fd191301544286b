/* The commands that read input. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "request.h"

/* count and marginal. After Ctrl-C or a failed write it may end the process itself. */
exit_status run_stream(const request *asked);

exit_status run_merge(const request *asked);

#endif
