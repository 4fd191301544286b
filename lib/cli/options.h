/* The one table behind option parsing and the help. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "request.h"

/* Options of one group exclude one another. */
typedef enum option_group { NO_GROUP, TOLERANCES, STYLES, GROUP_COUNT } option_group;

typedef struct option {
    const char *heading; /* of the help's section that starts here, if one does */
    const char *name;
    const char *value_name; /* NULL for a switch */
    const char *help;
    const char *expects; /* completes "--name needs ..." */
    bool (*set)(request *asked, const char *value);
    unsigned commands;
    option_group group;
} option;

typedef struct command_entry {
    const char *name;
    command command;
    const char *usage;
    const char *help;
} command_entry;

/* Each ends with an entry that has no name. */
extern const option OPTIONS[];
extern const command_entry COMMANDS[];

void print_help(void);

/* Digits alone, up to `most`. */
bool parse_whole(const char *text, uint64_t most, uint64_t *value);

#endif
