/*
 * measure SECONDS BYTES OUTPUT COMMAND...
 *
 * Runs a command under a timeout and a cap on its address space, with its standard output in a
 * file, and prints its exit status, wall time and peak memory. A child's peak starts from its
 * parent's size, so the parent must be as small as this.
 */
#include "support/run.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { NOT_STARTED = 127 };

static _Noreturn void become_command(char **argv)
{
    const rlim_t bytes = strtoull(argv[2], NULL, 10);
    if (setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}) == 0 &&
        freopen(argv[3], "w", stdout)) {
        alarm((unsigned)strtoul(argv[1], NULL, 10));
        execvp(argv[4], argv + 4);
    }
    perror(argv[4]);
    _exit(NOT_STARTED);
}

int main(int argc, char **argv)
{
    if (argc < 5) {
        (void)fputs("usage: measure SECONDS BYTES OUTPUT COMMAND...\n", stderr);
        return 2;
    }
    const double started = fourcolor__seconds_now();
    const pid_t child = fork();
    if (child == 0) {
        become_command(argv);
    }
    int status = 0;
    struct rusage usage;
    if (child < 0 || waitpid(child, &status, 0) < 0 || getrusage(RUSAGE_CHILDREN, &usage) != 0) {
        perror("measure");
        return 1;
    }
    printf("%d %.6f %ld\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
           fourcolor__seconds_now() - started, usage.ru_maxrss);
    return 0;
}
