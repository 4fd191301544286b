#include "answer.h"

#include "decimals.h"
#include "text.h"

#include <errno.h>
#include <math.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

/* Beside an integer, its logarithm is only there to be glanced at. */
enum { GLANCE_DIGITS = 7, MOST_DIGITS = 14 };

static atomic_int write_error;

bool output_is_sound(void)
{
    if (write_error == 0 && ferror(stdout)) {
        write_error = errno != 0 ? errno : EIO;
    }
    return write_error == 0;
}

bool flush_output(void)
{
    flockfile(stdout);
    (void)fflush(stdout);
    const bool sound = output_is_sound();
    funlockfile(stdout);
    return sound;
}

exit_status finish_output(exit_status status)
{
    if (flush_output()) {
        return status;
    }
    /* A reader such as head closes the pipe on purpose. */
    if (write_error != EPIPE) {
        complain("cannot write the output: %s", strerror(write_error));
    }
    return EXIT_FAILED;
}

void print_model(const request *asked)
{
    if (asked->command == MERGE) {
        printf("count");
        return;
    }
    printf("%s", asked->activity_count > 0 ? "weighted " : "");
    if (asked->model == FOURCOLOR_COLORINGS) {
        printf("%u-colourings", asked->colors);
    } else {
        printf("%s", asked->model == FOURCOLOR_MATCHINGS ? "matchings" : "independent sets");
    }
}

void print_graph(const answer *found)
{
    const size_t vertices = fourcolor_result_vertices(found->result);
    const size_t edges = fourcolor_result_edges(found->result);
    const fourcolor_method method = fourcolor_result_method(found->result);
    printf("%zu %s, %zu %s", vertices, vertices == 1 ? "vertex" : "vertices", edges,
           edges == 1 ? "edge" : "edges");
    if (found->format) {
        printf(", format %s", found->format);
    }
    if (method == FOURCOLOR_AUTO) {
        printf(", trivial bounds");
    } else {
        printf(", method %s", method_name(method));
    }
}

static bounds ln_of(const fourcolor_result *result)
{
    return (bounds){fourcolor_result_ln_lower(result), fourcolor_result_ln_upper(result)};
}

/* A terminal gets a few short lines for each answer, and a pipe or a file gets one. */
static const char *part_break(void)
{
    static const char *known;
    if (!known) {
        known = isatty(STDOUT_FILENO) ? "\n  " : "; ";
    }
    return known;
}

static void print_count_text(const request *asked, const answer *found)
{
    const fourcolor_result *result = found->result;
    const bounds ln = ln_of(result);
    const size_t vertices = fourcolor_result_vertices(result);
    const int digits = fourcolor_result_exact(result) ? GLANCE_DIGITS : MOST_DIGITS;
    const bool is_formula = asked->depth >= 0 || asked->method == FOURCOLOR_GIRTH;
    print_model(asked);
    printf(": %s", fourcolor_result_text(result));
    if (ln.upper > -INFINITY) {
        printf("%sln Z in %s", part_break(), interval_text(ln, digits).text);
    }
    if (ln.upper > -INFINITY && vertices > 0) {
        printf("%sper vertex in %s", part_break(),
               interval_text(per_vertex(ln, vertices), digits).text);
    }
    if (ln.upper > -INFINITY && is_formula) {
        printf("%sthe formula's estimate of ln Z is %.10g, with no guarantee", part_break(),
               fourcolor_result_ln_estimate(result));
    }
    printf("%s", part_break());
    print_graph(found);
    printf("%s\n", fourcolor_result_met(result) || is_formula ? "" : ", tolerance not met");
}

static void print_count_record(const answer *found, bool json)
{
    const fourcolor_result *result = found->result;
    const char *absent = json ? "null" : "";
    const char *exact = fourcolor_result_exact(result);
    const char *quote = exact && json ? "\"" : "";
    if (!json && found->is_first) {
        printf("graph,vertices,edges,method,met,exact,ln_lower,ln_upper,ln_estimate,seconds\n");
    }
    printf(json ? "{\"graph\":%zu,\"vertices\":%zu,\"edges\":%zu,\"method\":\"%s\",\"met\":%s,"
                  "\"exact\":%s%s%s,\"ln_lower\":%s,\"ln_upper\":%s,\"ln_estimate\":%s,"
                  "\"seconds\":%.6f}\n"
                : "%zu,%zu,%zu,%s,%s,%s%s%s,%s,%s,%s,%.6f\n",
           found->graph, fourcolor_result_vertices(result), fourcolor_result_edges(result),
           method_name(fourcolor_result_method(result)),
           fourcolor_result_met(result) ? "true" : "false", quote, exact ? exact : absent, quote,
           lower_decimal(fourcolor_result_ln_lower(result), absent).text,
           upper_decimal(fourcolor_result_ln_upper(result), absent).text,
           nearest_decimal(fourcolor_result_ln_estimate(result), absent).text,
           fourcolor_result_seconds(result));
}

void print_count(const request *asked, const answer *found)
{
    if (asked->shards > 0) {
        const char *line = fourcolor_result_shard(found->result);
        printf("%s%s", line ? line : "", line ? "\n" : "");
    } else if (asked->style == AS_TEXT) {
        print_count_text(asked, found);
    } else {
        print_count_record(found, asked->style == AS_JSON);
    }
}

void print_limit(const request *asked, const fourcolor_result *result)
{
    const bounds ln = ln_of(result);
    const bool has_threshold = asked->model == FOURCOLOR_INDEPENDENT_SETS && asked->degree > 2;
    const double threshold = has_threshold ? fourcolor_threshold_activity(asked->degree) : INFINITY;
    if (asked->style == AS_TEXT) {
        print_model(asked);
        printf(" per vertex: %s%sln Z per vertex in %s", fourcolor_result_text(result),
               part_break(), interval_text(ln, MOST_DIGITS).text);
        if (has_threshold) {
            printf("%sthreshold activity about %.7g", part_break(), threshold);
        }
        printf("%slimit of regular graphs of degree %u, random or of large girth\n", part_break(),
               asked->degree);
        return;
    }
    const bool json = asked->style == AS_JSON;
    const char *absent = json ? "null" : "";
    printf(json ? "{\"degree\":%u,\"ln_per_vertex\":%s,\"ln_lower\":%s,\"ln_upper\":%s,"
                  "\"threshold_activity\":%s}\n"
                : "degree,ln_per_vertex,ln_lower,ln_upper,threshold_activity\n%u,%s,%s,%s,%s\n",
           asked->degree, nearest_decimal(fourcolor_result_ln_estimate(result), absent).text,
           lower_decimal(ln.lower, absent).text, upper_decimal(ln.upper, absent).text,
           nearest_decimal(threshold, absent).text);
}
