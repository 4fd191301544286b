#include "answer.h"

#include "decimals.h"
#include "output.h"

#include <math.h>
#include <unistd.h>

/* Beside an integer, its logarithm is only there to be glanced at. */
enum { GLANCE_DIGITS = 7, MOST_DIGITS = 14 };

void print_model(const request *asked)
{
    const char *weighted = asked->activity_count > 0 ? "weighted " : "";
    if (asked->command == MERGE) {
        PUT("count");
    } else if (asked->model == FOURCOLOR_COLORINGS) {
        PUT(weighted, whole_decimal(asked->colors).text, "-colourings");
    } else {
        PUT(weighted, asked->model == FOURCOLOR_MATCHINGS ? "matchings" : "independent sets");
    }
}

void print_graph(const answer *found)
{
    const size_t vertices = fourcolor_result_vertices(found->result);
    const size_t edges = fourcolor_result_edges(found->result);
    const fourcolor_method method = fourcolor_result_method(found->result);
    PUT(whole_decimal(vertices).text, vertices == 1 ? " vertex, " : " vertices, ",
        whole_decimal(edges).text, edges == 1 ? " edge" : " edges");
    if (found->format) {
        PUT(", format ", found->format);
    }
    if (method == FOURCOLOR_AUTO) {
        PUT(", trivial bounds");
    } else {
        PUT(", method ", method_name(method));
    }
}

void print_record_start(const answer *found, bool json)
{
    PUT(json ? "{\"graph\":" : "", whole_decimal(found->graph).text, json ? ",\"vertices\":" : ",",
        whole_decimal(fourcolor_result_vertices(found->result)).text, json ? ",\"edges\":" : ",",
        whole_decimal(fourcolor_result_edges(found->result)).text, ",");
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
    PUT(": ", fourcolor_result_text(result));
    if (ln.upper > -INFINITY) {
        PUT(part_break(), "ln Z in ", interval_text(ln, digits).text);
    }
    if (ln.upper > -INFINITY && vertices > 0) {
        PUT(part_break(), "per vertex in ", interval_text(per_vertex(ln, vertices), digits).text);
    }
    if (ln.upper > -INFINITY && is_formula) {
        printf("%sthe formula's estimate of ln Z is %.10g, with no guarantee", part_break(),
               fourcolor_result_ln_estimate(result));
    }
    PUT(part_break());
    print_graph(found);
    PUT(fourcolor_result_met(result) || is_formula ? "\n" : ", tolerance not met\n");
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
    print_record_start(found, json);
    PUT(json ? "\"method\":\"" : "", method_name(fourcolor_result_method(result)),
        json ? "\",\"met\":" : ",", fourcolor_result_met(result) ? "true" : "false",
        json ? ",\"exact\":" : ",", quote, exact ? exact : absent, quote);
    PUT(json ? ",\"ln_lower\":" : ",",
        full_decimal(fourcolor_result_ln_lower(result), FE_DOWNWARD, absent).text);
    PUT(json ? ",\"ln_upper\":" : ",",
        full_decimal(fourcolor_result_ln_upper(result), FE_UPWARD, absent).text);
    PUT(json ? ",\"ln_estimate\":" : ",",
        full_decimal(fourcolor_result_ln_estimate(result), FE_TONEAREST, absent).text);
    PUT(json ? ",\"seconds\":" : ",", seconds_decimal(fourcolor_result_seconds(result)).text,
        json ? "}\n" : "\n");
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
           asked->degree,
           full_decimal(fourcolor_result_ln_estimate(result), FE_TONEAREST, absent).text,
           full_decimal(ln.lower, FE_DOWNWARD, absent).text,
           full_decimal(ln.upper, FE_UPWARD, absent).text,
           full_decimal(threshold, FE_TONEAREST, absent).text);
}
