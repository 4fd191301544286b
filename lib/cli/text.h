/* Names and messages that stay text wherever they are shown. */
#ifndef CLI_TEXT_H
#define CLI_TEXT_H

#include "request.h"

/*
 * Writes a name for this style, in quotes unless that is AS_TEXT, and returns its characters. The
 * caller holds the stream's lock.
 */
size_t put_name(FILE *stream, const char *name, output_style style);

/* One line on standard error. Control characters from files and arguments are spelled out. */
__attribute__((format(printf, 1, 2))) void complain(const char *format, ...);

/* Says so, and returns EXIT_FAILED. */
exit_status out_of_memory(void);

#endif
