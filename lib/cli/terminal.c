#include "terminal.h"

#include "decimals.h"

#include <math.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Ctrl-C once more after this long gives up on the answer, as when the output is blocked. */
enum { PATIENCE_SECONDS = 2, USUAL_COLUMNS = 80, PROGRESS_DIGITS = 6 };

static atomic_long interrupted_at; /* 0 until then */
static int drawn_columns;

double seconds_now(void)
{
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void stop_at_once(int signal_number)
{
    (void)signal_number;
    _exit(EXIT_STOPPED);
}

static void note_interrupt(int signal_number)
{
    const long now = (long)time(NULL);
    long first = 0;
    if (!atomic_compare_exchange_strong(&interrupted_at, &first, now) &&
        now - first >= PATIENCE_SECONDS) {
        stop_at_once(signal_number);
    }
}

void catch_interrupts(bool at_once)
{
    struct sigaction action = {.sa_flags = SA_RESTART};
    action.sa_handler = at_once ? stop_at_once : note_interrupt;
    (void)sigaction(SIGINT, &action, NULL);
}

bool is_interrupted(void)
{
    return interrupted_at != 0;
}

bool wants_progress(void)
{
    struct stat output;
    return isatty(STDERR_FILENO) && fstat(STDOUT_FILENO, &output) == 0 &&
           !S_ISFIFO(output.st_mode) && !S_ISSOCK(output.st_mode);
}

static decimal duration_text(double seconds)
{
    static const struct {
        double seconds;
        const char *name;
    } UNITS[] = {{31557600, "years"}, {86400, "days"}, {3600, "h"}, {60, "min"}, {1, "s"}};
    size_t unit = 0;
    while (UNITS[unit].seconds > 1 && seconds < 2 * UNITS[unit].seconds) {
        unit++;
    }
    const double amount = seconds / UNITS[unit].seconds;
    decimal text;
    (void)snprintf(text.text, sizeof text.text, amount < 1e4 ? "%.*f %s" : "%.*e %s", amount < 10,
                   amount, UNITS[unit].name);
    return text;
}

progress_line describe_progress(const request *asked, const job *running,
                                const fourcolor_result *so_far)
{
    char graph[32] = "";
    char interval[128] = "";
    char forecast[80] = "forecasting";
    bounds probability;
    if (running->found.graph > 1) {
        (void)snprintf(graph, sizeof graph, "graph %zu: ", running->found.graph);
    }
    if (asked->command == COUNT && fourcolor_result_text(so_far)[0] != '\0') {
        (void)snprintf(interval, sizeof interval, "Z %s; ", fourcolor_result_text(so_far));
    } else if (asked->command == COUNT) {
        const bounds ln = {fourcolor_result_ln_lower(so_far), fourcolor_result_ln_upper(so_far)};
        (void)snprintf(interval, sizeof interval, "ln Z in %s; ",
                       interval_text(ln, PROGRESS_DIGITS).text);
    } else if (fourcolor_result_probability(so_far, running->found.first_vertex, 0, NULL,
                                            &probability.lower, &probability.upper)) {
        (void)snprintf(interval, sizeof interval, "first probability in %s; ",
                       interval_text(probability, PROGRESS_DIGITS).text);
    }
    const double left = fourcolor_result_forecast(so_far);
    if (left > 0 && isfinite(left)) {
        (void)snprintf(forecast, sizeof forecast, "about %.32s left", duration_text(left).text);
    }
    progress_line line;
    (void)snprintf(line.text, sizeof line.text, "%s%s%.32s so far, %.48s", graph, interval,
                   duration_text(fourcolor_result_seconds(so_far) + running->seconds_lost).text,
                   forecast);
    return line;
}

/* The cursor stays at the start, so that the echo of Ctrl-C is erased with the line. */
static void overwrite(const char *text, int columns)
{
    (void)fprintf(stderr, "\r%-*.*s\r", drawn_columns, columns, text);
    (void)fflush(stderr);
    drawn_columns = columns;
}

void draw_progress(const progress_line *line)
{
    struct winsize window;
    const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0;
    const int room = (is_known ? window.ws_col : USUAL_COLUMNS) - 1;
    const int length = (int)strlen(line->text);
    drawn_columns = drawn_columns < room ? drawn_columns : room;
    overwrite(line->text, length < room ? length : room);
}

void erase_progress(void)
{
    if (drawn_columns > 0) {
        overwrite("", 0);
    }
}
