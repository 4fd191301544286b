/* From the words of the command line to a request. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "request.h"

/* Complains of bad usage itself. The request points into `argv`, and is to be freed in any case. */
exit_status parse_arguments(int argc, char **argv, request *asked);
void free_request(request *asked);

#endif
