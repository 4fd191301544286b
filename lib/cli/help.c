#include "options.h"

#include <string.h>

enum { HELP_COLUMN = 24 };

static const char CLOSING[] =
    "\n"
    "Exit status: 0 the tolerance is met; 2 bad usage or input; 3 stopped by a limit\n"
    "or Ctrl-C, with the best interval so far; 1 anything else.\n"
    "\n"
    "Examples:\n"
    "  echo 'IheA@GUAo' | fourcolor count\n"
    "  fourcolor count graph.s6 --eps 1e-4 --time-limit 10\n"
    "  nauty-geng -c -D3 12 | fourcolor count --csv > counts.csv\n"
    "  fourcolor count edges.csv --vertices 500 --model independent-sets --json\n"
    "  fourcolor marginal graph.col --pin 1=1 --pin 2=2 --dot | dot -Tsvg > pies.svg\n"
    "  fourcolor limit --degree 3\n"
    "  seq 0 7 | parallel fourcolor count graph.s6 --shard {}/8 | fourcolor merge\n"
    "\n"
    "'man fourcolor' has more.\n";

static void print_option(const option *entry)
{
    if (entry->heading) {
        printf("\n%s:\n", entry->heading);
    }
    int used = printf("  --%s %s", entry->name, entry->value_name ? entry->value_name : "");
    for (const char *line = entry->help; *line != '\0'; used = 0) {
        const size_t length = strcspn(line, "\n");
        printf("%*s%.*s\n", HELP_COLUMN - used, "", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

void print_help(void)
{
    printf("Counts colourings, independent sets and matchings of graphs. Every answer comes\n"
           "with an interval that is proved to hold the true value.\n\nUsage:\n");
    for (const command_entry *entry = COMMANDS; entry->name; entry++) {
        printf("  fourcolor %-8s %-12s %s\n", entry->name, entry->usage, entry->help);
    }
    printf("\nWith no FILE, or with -, it reads standard input.\n");
    for (const option *entry = OPTIONS; entry->name; entry++) {
        print_option(entry);
    }
    printf("%s", CLOSING);
}
