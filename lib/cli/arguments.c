#include "arguments.h"

#include "options.h"
#include "text.h"

#include <ctype.h>
#include <math.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { LONGEST_NAME = 24, MOST_SLIPS = 2 };

typedef struct suggestion {
    const char *name;
    size_t slips;
} suggestion;

typedef struct parsing {
    request *asked;
    char **next;
    const option *chosen[GROUP_COUNT];
    uint64_t given; /* bits, by place in the table */
    const char *command_name;
} parsing;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t edit_distance(const char *typed, size_t length, const char *name)
{
    const size_t columns = strlen(name);
    size_t row[LONGEST_NAME + 1];
    for (size_t j = 0; j <= LONGEST_NAME; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < columns; j++) {
            const size_t replaced = diagonal + (tolower((unsigned char)typed[i]) != name[j]);
            diagonal = row[j + 1];
            row[j + 1] = least(replaced, least(row[j], row[j + 1]) + 1);
        }
    }
    return row[columns];
}

/* A name cut short, or written out as --epsilon is, counts as a near miss. */
static void consider(suggestion *best, const char *typed, size_t length, const char *name)
{
    size_t slips = edit_distance(typed, length, name);
    if (length >= 3 && strncmp(typed, name, least(length, strlen(name))) == 0) {
        slips = least(slips, MOST_SLIPS);
    }
    if (slips <= MOST_SLIPS && slips < length && (!best->name || slips < best->slips)) {
        *best = (suggestion){name, slips};
    }
}

static exit_status refuse_unknown(const char *kind, const char *typed, const char *dashes,
                                  suggestion best)
{
    if (best.name) {
        complain("unknown %s '%s'; did you mean '%s%s'?", kind, typed, dashes, best.name);
    } else {
        complain("unknown %s '%s'; 'fourcolor --help' lists the %ss", kind, typed, kind);
    }
    return EXIT_BAD_INPUT;
}

static exit_status take_command(parsing *state, const char *typed)
{
    suggestion best = {0};
    state->asked->wants_help |= strcmp(typed, "help") == 0;
    for (const command_entry *entry = COMMANDS; entry->name; entry++) {
        if (strcmp(typed, entry->name) == 0) {
            state->asked->command = entry->command;
            state->command_name = entry->name;
            return EXIT_MET;
        }
        consider(&best, typed, strlen(typed), entry->name);
    }
    if (state->asked->wants_help) {
        return EXIT_MET;
    }
    if (access(typed, F_OK) == 0) {
        complain("a command must come before the file, as in 'fourcolor count %s'", typed);
        return EXIT_BAD_INPUT;
    }
    return refuse_unknown("command", typed, "", best);
}

static exit_status apply(parsing *state, const option *entry, const char *value)
{
    const option *rival = state->chosen[entry->group];
    if (entry->group != NO_GROUP && rival && rival != entry) {
        complain("--%s and --%s exclude each other", rival->name, entry->name);
        return EXIT_BAD_INPUT;
    }
    state->chosen[entry->group] = entry;
    state->given |= UINT64_C(1) << (entry - OPTIONS);
    if (value && !entry->value_name) {
        complain("--%s takes no value", entry->name);
        return EXIT_BAD_INPUT;
    }
    if (!value && entry->value_name) {
        if (!*state->next) {
            complain("--%s needs %s", entry->name, entry->expects);
            return EXIT_BAD_INPUT;
        }
        value = *state->next++;
    }
    if (!entry->set(state->asked, value)) {
        complain("--%s needs %s, not '%s'", entry->name, entry->expects, value);
        return EXIT_BAD_INPUT;
    }
    return EXIT_MET;
}

static exit_status take_option(parsing *state, const char *typed)
{
    if (strcmp(typed, "-h") == 0) {
        state->asked->wants_help = true;
        return EXIT_MET;
    }
    const bool is_long = typed[1] == '-';
    const char *name = typed + 1 + is_long;
    const size_t length = strcspn(name, "=");
    suggestion best = {0};
    for (const option *entry = OPTIONS; entry->name; entry++) {
        if (is_long && strlen(entry->name) == length && strncmp(name, entry->name, length) == 0) {
            return apply(state, entry, name[length] == '=' ? name + length + 1 : NULL);
        }
        consider(&best, name, length, entry->name);
    }
    return refuse_unknown("option", typed, "--", best);
}

static exit_status check_command(const parsing *state)
{
    if (!state->command_name) {
        complain("give a command: count, marginal, limit or merge; see --help");
        return EXIT_BAD_INPUT;
    }
    for (const option *entry = OPTIONS; entry->name; entry++) {
        if (state->given >> (entry - OPTIONS) & 1 && !(entry->commands & state->asked->command)) {
            complain("'fourcolor %s' takes no --%s", state->command_name, entry->name);
            return EXIT_BAD_INPUT;
        }
    }
    return check_request(state->asked);
}

/* Those that this process may use, which under a scheduler is not all that the machine has. */
static unsigned processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed)
                                                               : FOURCOLOR_MAX_THREADS;
}

exit_status parse_arguments(int argc, char **argv, request *asked)
{
    *asked =
        (request){.files = calloc((size_t)argc + 1, sizeof *asked->files),
                  .pins = calloc((size_t)argc + 1, sizeof *asked->pins),
                  .format = "auto",
                  .eps = 0.01,
                  .depth = -1,
                  .threads = processors(),
                  .time_limit = INFINITY,
                  .memory_limit = SIZE_MAX > UINT32_MAX ? (size_t)(UINT64_C(4) << 30) : SIZE_MAX};
    if (!asked->files || !asked->pins) {
        return out_of_memory();
    }
    parsing state = {.asked = asked, .next = argv + (argc > 0)};
    exit_status status = EXIT_MET;
    for (bool options_ended = false; status == EXIT_MET && *state.next;) {
        const char *word = *state.next++;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1] != '\0') {
            status = take_option(&state, word);
        } else if (!state.command_name) {
            status = take_command(&state, word);
        } else {
            asked->files[asked->file_count++] = word;
        }
    }
    const bool is_settled = status != EXIT_MET || asked->wants_help || asked->wants_version;
    return is_settled ? status : check_command(&state);
}

void free_request(request *asked)
{
    for (size_t i = 0; i < asked->pin_count; i++) {
        free(asked->pins[i].vertex);
    }
    free((void *)asked->files);
    free(asked->pins);
}
