#include "output.h"

#include "text.h"

#include <errno.h>
#include <stdatomic.h>
#include <string.h>

static atomic_int write_error;

void put_strings(const char *const *strings)
{
    for (; *strings; strings++) {
        (void)fwrite_unlocked(*strings, 1, strlen(*strings), stdout);
    }
}

bool output_is_sound(void)
{
    if (write_error == 0 && ferror(stdout)) {
        write_error = errno != 0 ? errno : EIO;
    }
    return write_error == 0;
}

bool flush_output(void)
{
    flockfile(stdout);
    (void)fflush(stdout);
    const bool sound = output_is_sound();
    funlockfile(stdout);
    return sound;
}

exit_status finish_output(exit_status status)
{
    if (flush_output()) {
        return status;
    }
    /* A reader such as head closes the pipe on purpose. */
    if (write_error != EPIPE) {
        complain("cannot write the output: %s", strerror(write_error));
    }
    return EXIT_FAILED;
}
