#include "commands.h"
#include "output.h"
#include "source.h"
#include "text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static exit_status add_lines(fourcolor_merger *merger, FILE *file, const char *name)
{
    exit_status status = EXIT_MET;
    char *line = NULL;
    size_t room = 0;
    ssize_t length;
    for (size_t number = 1; status == EXIT_MET && (length = getline(&line, &room, file)) >= 0;
         number++) {
        const size_t mark = strncmp(line, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
        if (mark + strspn(line + mark, " \t\r\n") < (size_t)length) {
            status = exit_status_of(fourcolor_merger_add(merger, line, (size_t)length));
        }
        if (status != EXIT_MET) {
            complain("%s:%zu: %s", name, number, fourcolor_merger_message(merger));
        }
    }
    if (status == EXIT_MET && !feof(file)) {
        complain("%s: %s", name, strerror(errno));
        status = EXIT_FAILED;
    }
    free(line);
    return status;
}

/* Goes through all the files, so that one run names every one that is at fault. */
static exit_status add_files(const request *asked, fourcolor_merger *merger)
{
    exit_status status = EXIT_MET;
    for (size_t i = 0; i < asked->file_count; i++) {
        const char *name = file_name(asked->files[i]);
        FILE *file = open_file(asked->files[i]);
        if (!file) {
            complain("%s: %s", name, strerror(errno));
        }
        status = worse(status, file ? add_lines(merger, file, name) : EXIT_BAD_INPUT);
        close_file(file);
    }
    return status;
}

static exit_status finish(const request *asked, const fourcolor_merger *merger,
                          fourcolor_result *result)
{
    const exit_status status = exit_status_of(fourcolor_merger_finish(merger, result));
    if (status == EXIT_MET || status == EXIT_STOPPED) {
        print_count(asked, &(answer){.graph = 1, .result = result, .is_first = true});
    }
    if (status != EXIT_MET && flush_output()) {
        complain("%s", fourcolor_result_message(result));
    }
    return status;
}

exit_status run_merge(const request *asked)
{
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    exit_status status = merger && result ? add_files(asked, merger) : out_of_memory();
    if (status == EXIT_MET) {
        status = finish(asked, merger, result);
    }
    fourcolor_result_free(result);
    fourcolor_merger_free(merger);
    return status;
}
