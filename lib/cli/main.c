/* The fourcolor tool: a client of the public header alone. */
#include "arguments.h"
#include "commands.h"
#include "options.h"
#include "output.h"
#include "terminal.h"
#include "text.h"

#include <signal.h>

static exit_status run_limit(const request *asked)
{
    fourcolor_instance *instance = new_instance(asked);
    fourcolor_result *result = fourcolor_result_new(NULL);
    exit_status status;
    if (!instance || !result) {
        status = out_of_memory();
    } else {
        status = exit_status_of(fourcolor_limit(instance, asked->degree, result));
        if (status == EXIT_MET) {
            print_limit(asked, result);
        } else {
            complain("%s", fourcolor_result_message(result));
        }
    }
    fourcolor_result_free(result);
    fourcolor_instance_free(instance);
    return status;
}

static exit_status run(const request *asked)
{
    if (asked->wants_help) {
        print_help();
        return EXIT_MET;
    }
    if (asked->wants_version) {
        printf("fourcolor %s\n", fourcolor_version());
        return EXIT_MET;
    }
    switch (asked->command) {
    case LIMIT:
        return run_limit(asked);
    case MERGE:
        return run_merge(asked);
    default:
        return run_stream(asked);
    }
}

int main(int argc, char **argv)
{
    /* Whole lines, so that the messages of shards that share a log do not mix. */
    (void)setvbuf(stderr, NULL, _IOLBF, 0);
    /* A closed pipe or a file past its size limit then shows as a failed write. */
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
    catch_interrupts(true);

    request asked;
    exit_status status = parse_arguments(argc, argv, &asked);
    if (status == EXIT_MET) {
        status = run(&asked);
    }
    free_request(&asked);
    return (int)finish_output(status);
}
