/* The tool's exit statuses. */
#ifndef CLI_STATUS_H
#define CLI_STATUS_H

#include "fourcolor.h"

typedef enum exit_status {
    EXIT_MET = 0,
    EXIT_FAILED = 1,
    EXIT_BAD_INPUT = 2,
    EXIT_STOPPED = 3
} exit_status;

exit_status exit_status_of(fourcolor_status status);

/* A failure outranks bad input, and bad input a stop. */
exit_status worse(exit_status a, exit_status b);

#endif
