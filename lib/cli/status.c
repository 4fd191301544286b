#include "status.h"

exit_status exit_status_of(fourcolor_status status)
{
    switch (status) {
    case FOURCOLOR_OK:
    case FOURCOLOR_END:
        return EXIT_MET;
    case FOURCOLOR_TIME_LIMIT:
    case FOURCOLOR_MEMORY_LIMIT:
    case FOURCOLOR_CANCELLED:
    case FOURCOLOR_OUT_OF_REACH:
        return EXIT_STOPPED;
    case FOURCOLOR_BAD_ARGUMENT:
    case FOURCOLOR_BAD_INPUT:
    case FOURCOLOR_TOO_LARGE:
    case FOURCOLOR_UNSATISFIABLE:
        return EXIT_BAD_INPUT;
    default:
        return EXIT_FAILED;
    }
}

exit_status worse(exit_status a, exit_status b)
{
    return a == EXIT_MET || (b != EXIT_MET && b < a) ? b : a;
}
