#include "job.h"

#include "output.h"
#include "text.h"

#include <string.h>

void solve_job(const request *asked, const fourcolor_options *options, job *ready)
{
    if (asked->command == COUNT) {
        ready->status = fourcolor_count(ready->instance, options, ready->result);
    } else if (asked->vertex) {
        ready->status =
            fourcolor_marginal(ready->instance, ready->found.first_vertex, options, ready->result);
    } else {
        ready->status = fourcolor_marginals(ready->instance, options, ready->result);
    }
}

/* Answers go out first, so that messages stand in order where both streams go to one place. */
static void print_notes(const char *notes)
{
    while (*notes != '\0' && flush_output()) {
        const size_t length = strcspn(notes, "\n");
        complain("%.*s", (int)length, notes);
        notes += length + (notes[length] == '\n');
    }
}

exit_status deliver_job(const request *asked, job *done, size_t *answers)
{
    const exit_status status = exit_status_of(done->status);
    print_notes(done->notes);
    if (!done->is_ready) {
        return status;
    }
    if (status == EXIT_MET || status == EXIT_STOPPED) {
        done->found.is_first = (*answers)++ == 0;
        if (asked->command == COUNT) {
            print_count(asked, &done->found);
        } else if (!print_marginals(asked, &done->found)) {
            return out_of_memory();
        }
    }
    if (status != EXIT_MET && done->status != FOURCOLOR_CANCELLED && flush_output()) {
        complain("%s: graph %zu: %s", done->file, done->found.graph,
                 fourcolor_result_message(done->result));
    }
    return status;
}

void free_job(job *done)
{
    fourcolor_instance_free(done->instance);
    fourcolor_result_free(done->result);
    done->instance = NULL;
    done->result = NULL;
}
