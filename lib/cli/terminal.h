/* The person at the terminal: Ctrl-C, and the progress line. */
#ifndef CLI_TERMINAL_H
#define CLI_TERMINAL_H

#include "job.h"

double seconds_now(void);

/* From here on Ctrl-C sets a flag, or with `at_once` ends the process with EXIT_STOPPED. */
void catch_interrupts(bool at_once);
bool is_interrupted(void);

typedef struct progress_line {
    char text[256];
} progress_line;

/* Whether a progress line is wanted: on a terminal, and not as part of a pipe. */
bool wants_progress(void);

progress_line describe_progress(const request *asked, const job *running,
                                const fourcolor_result *so_far);

/* Callers of these two hold the lock of standard output, which may be the same screen. */
void draw_progress(const progress_line *line);
void erase_progress(void);

#endif
