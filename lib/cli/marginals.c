/* Marginals as a table, as JSON, as CSV and as a Graphviz picture. */
#include "answer.h"
#include "decimals.h"
#include "output.h"
#include "text.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_DIGITS = 4, MOST_DIGITS = 12, WIDEST_NAME = 24, MEASURED_ROWS = 40, GAP = 2 };

/* Its layout is the better one, but takes quadratic time. */
enum { MOST_FOR_NEATO = 500 };

typedef struct row {
    size_t vertex;
    const char *name;
    bool known, met;
    double estimate[FOURCOLOR_MAX_COLORS], lower[FOURCOLOR_MAX_COLORS], upper[FOURCOLOR_MAX_COLORS];
} row;

typedef struct table {
    const request *asked;
    const answer *found;
    size_t first_vertex, end_vertex;
    size_t longest_name, cell_width;
    int digits;
} table;

static decimal state_name(const request *asked, unsigned state, const char *prefix)
{
    decimal name;
    if (asked->model == FOURCOLOR_COLORINGS) {
        (void)snprintf(name.text, sizeof name.text, "%s%u", prefix, state + 1);
    } else {
        (void)snprintf(name.text, sizeof name.text, "%s", state == FOURCOLOR_IN ? "in" : "out");
    }
    return name;
}

/* Pads what stands before to `width`. */
static void pad(size_t used, size_t width)
{
    for (size_t left = (used < width ? width - used : 0) + GAP; left > 0; left--) {
        (void)putchar_unlocked(' ');
    }
}

static size_t name_width(const table *shown)
{
    const size_t width = shown->longest_name < WIDEST_NAME ? shown->longest_name : WIDEST_NAME;
    return width > strlen("vertex") ? width : strlen("vertex");
}

static decimal cell_text(const table *shown, bounds probability)
{
    const bool is_sure = probability.upper == 0 || probability.lower == 1;
    return is_sure ? full_decimal(probability.lower, FE_DOWNWARD, "")
                   : interval_text(probability, shown->digits);
}

/* From the first rows, which is all that a person reads as a table. */
static size_t widest_cell(const table *shown)
{
    size_t widest = strlen("colour 64");
    for (size_t i = 0; i < MEASURED_ROWS * (size_t)shown->asked->colors; i++) {
        bounds probability;
        if (!fourcolor_result_probability(shown->found->result,
                                          shown->first_vertex + i / shown->asked->colors,
                                          (unsigned)(i % shown->asked->colors), NULL,
                                          &probability.lower, &probability.upper)) {
            break;
        }
        const size_t width = strlen(cell_text(shown, probability).text);
        widest = width > widest ? width : widest;
    }
    return widest;
}

static void print_text_head(const table *shown)
{
    print_model(shown->asked);
    printf(": ");
    print_graph(shown->found);
    pad((size_t)printf("\nvertex") - 1, name_width(shown));
    for (unsigned state = 0; state < shown->asked->colors; state++) {
        const size_t used = (size_t)printf("%s", state_name(shown->asked, state, "colour ").text);
        if (state + 1 < shown->asked->colors) {
            pad(used, shown->cell_width);
        }
    }
    PUT("\n");
}

static void print_text_row(const table *shown, const row *one)
{
    size_t used = put_name(stdout, one->name, AS_TEXT);
    for (unsigned state = 0; state < shown->asked->colors; state++) {
        pad(used, state == 0 ? name_width(shown) : shown->cell_width);
        const decimal cell = cell_text(shown, (bounds){one->lower[state], one->upper[state]});
        PUT(cell.text);
        used = strlen(cell.text);
    }
    if (shown->asked->depth >= 0) {
        printf("  estimates");
        for (unsigned state = 0; state < shown->asked->colors; state++) {
            printf(" %.6g", one->estimate[state]);
        }
    } else if (!one->met) {
        printf("  not met");
    }
    PUT("\n");
}

static void print_array(const char *key, const double *values, unsigned count, int direction)
{
    char text[FOURCOLOR_MAX_COLORS * MOST_DECIMAL_BYTES];
    char *at = text;
    for (unsigned state = 0; state < count; state++) {
        at = write_in_full(stpcpy(at, state > 0 ? "," : ""), values[state], direction, "null");
    }
    *at = '\0';
    PUT(",\"", key, "\":[", text, "]");
}

static void print_json_row(const table *shown, const row *one)
{
    print_record_start(shown->found, true);
    PUT("\"vertex\":");
    (void)put_name(stdout, one->name, AS_JSON);
    PUT(",\"met\":", one->met ? "true" : "false");
    print_array("estimate", one->estimate, shown->asked->colors, FE_TONEAREST);
    print_array("lower", one->lower, shown->asked->colors, FE_DOWNWARD);
    print_array("upper", one->upper, shown->asked->colors, FE_UPWARD);
    PUT("}\n");
}

static void print_csv_head(const table *shown)
{
    if (shown->found->is_first) {
        printf("graph,vertices,edges,vertex,met");
        for (unsigned state = 0; state < shown->asked->colors; state++) {
            const decimal name = state_name(shown->asked, state, "");
            printf(",estimate_%s,lower_%s,upper_%s", name.text, name.text, name.text);
        }
        PUT("\n");
    }
}

static void print_csv_row(const table *shown, const row *one)
{
    print_record_start(shown->found, false);
    (void)put_name(stdout, one->name, AS_CSV);
    char text[3 * FOURCOLOR_MAX_COLORS * MOST_DECIMAL_BYTES];
    char *at = stpcpy(text, one->met ? ",true" : ",false");
    for (unsigned state = 0; state < shown->asked->colors; state++) {
        at = write_in_full(stpcpy(at, ","), one->estimate[state], FE_TONEAREST, "");
        at = write_in_full(stpcpy(at, ","), one->lower[state], FE_DOWNWARD, "");
        at = write_in_full(stpcpy(at, ","), one->upper[state], FE_UPWARD, "");
    }
    PUT(text, "\n");
}

/* Light enough for black labels, and told apart with the common kinds of colour blindness. */
static decimal paint(const request *asked, unsigned state)
{
    static const char *const PAINTS[] = {"#77AADD", "#EE8866", "#EEDD88", "#44BB99",
                                         "#FFAABB", "#99DDFF", "#AAAA00", "#DDDDDD"};
    decimal color;
    if (asked->model != FOURCOLOR_COLORINGS) {
        (void)snprintf(color.text, sizeof color.text, "%s", PAINTS[state == FOURCOLOR_IN ? 1 : 7]);
    } else if (asked->colors <= sizeof PAINTS / sizeof *PAINTS) {
        (void)snprintf(color.text, sizeof color.text, "%s", PAINTS[state]);
    } else {
        (void)snprintf(color.text, sizeof color.text, "%.3f 0.5 0.95",
                       (double)state / asked->colors);
    }
    return color;
}

static void print_dot_head(const table *shown)
{
    printf("strict graph marginals_%zu {\n"
           "  graph [layout=%s, overlap=scale, outputorder=edgesfirst, fontname=Helvetica];\n"
           "  node [shape=circle, fixedsize=shape, width=0.6, fontname=Helvetica, fontsize=11,"
           " color=white];\n"
           "  edge [color=gray50];\n"
           "  label=<<table border=\"0\" cellspacing=\"4\" cellpadding=\"4\"><tr>",
           shown->found->graph, shown->end_vertex <= MOST_FOR_NEATO ? "neato" : "sfdp");
    for (unsigned state = 0; state < shown->asked->colors; state++) {
        printf("<td bgcolor=\"%s\">%s</td>", paint(shown->asked, state).text,
               state_name(shown->asked, state, "colour ").text);
    }
    printf("</tr><tr><td colspan=\"%u\">", shown->asked->colors);
    print_graph(shown->found);
    printf("%s</td></tr></table>>;\n",
           fourcolor_result_met(shown->found->result) ? "" : ", tolerance not met");
}

/* Graphviz refuses shares that add up to over 1, and takes a share of 0 for one left open. */
static void print_pie(const request *asked, const row *one)
{
    static const double STEPS = 1000;
    double total = 0;
    for (unsigned state = 0; state < asked->colors; state++) {
        total += one->estimate[state];
    }
    unsigned wedges = 0;
    double last_share = 0;
    printf(", fillcolor=\"");
    for (unsigned state = 0; state < asked->colors; state++) {
        const double share = floor(STEPS * one->estimate[state] / total) / STEPS;
        if (share > 0) {
            if (wedges++ > 0) {
                printf(";%.3f:", last_share);
            }
            printf("%s", paint(asked, state).text);
            last_share = share;
        }
    }
    printf("%s\", style=%s", wedges == 0 ? "white" : "", wedges > 1 ? "wedged" : "filled");
}

static void print_dot_row(const table *shown, const row *one)
{
    printf("  %zu [label=", one->vertex);
    (void)put_name(stdout, one->name, AS_DOT);
    if (one->known) {
        print_pie(shown->asked, one);
    } else {
        printf(", color=gray50");
    }
    printf("];\n");
}

static void print_dot_foot(const table *shown)
{
    size_t u;
    size_t v;
    for (size_t i = 0; fourcolor_instance_edge(shown->found->instance, i, &u, &v); i++) {
        PUT("  ", whole_decimal(u).text, " -- ", whole_decimal(v).text, ";\n");
    }
    PUT("}\n");
}

static const struct {
    void (*head)(const table *);
    void (*row)(const table *, const row *);
    void (*foot)(const table *);
} PRINTERS[] = {
    [AS_TEXT] = {print_text_head, print_text_row, NULL},
    [AS_JSON] = {NULL, print_json_row, NULL},
    [AS_CSV] = {print_csv_head, print_csv_row, NULL},
    [AS_DOT] = {print_dot_head, print_dot_row, print_dot_foot},
};

/* A picture shows the whole graph, whichever vertices were asked for. */
static table lay_out(const request *asked, const answer *found)
{
    table shown = {.asked = asked,
                   .found = found,
                   .first_vertex = found->first_vertex,
                   .end_vertex = found->first_vertex + found->vertex_count,
                   .digits = MOST_DIGITS};
    if (asked->style == AS_DOT) {
        shown.first_vertex = 0;
        shown.end_vertex = fourcolor_instance_vertices(found->instance);
    }
    for (size_t vertex = shown.first_vertex; vertex < shown.end_vertex; vertex++) {
        const size_t length = fourcolor_instance_vertex_name(found->instance, vertex, NULL, 0);
        shown.longest_name = length > shown.longest_name ? length : shown.longest_name;
    }
    if (asked->tolerance != FOURCOLOR_EXACTLY) {
        shown.digits = (int)fmin(fmax(2 - floor(log10(asked->eps)), LEAST_DIGITS), DBL_DECIMAL_DIG);
    }
    shown.cell_width = asked->style == AS_TEXT ? widest_cell(&shown) : 0;
    return shown;
}

bool print_marginals(const request *asked, const answer *found)
{
    const table shown = lay_out(asked, found);
    char *name = malloc(shown.longest_name + 1);
    if (!name) {
        return false;
    }
    if (PRINTERS[asked->style].head) {
        PRINTERS[asked->style].head(&shown);
    }
    row one = {.name = name};
    for (one.vertex = shown.first_vertex; one.vertex < shown.end_vertex && output_is_sound();
         one.vertex++) {
        (void)fourcolor_instance_vertex_name(found->instance, one.vertex, name,
                                             shown.longest_name + 1);
        one.met = fourcolor_result_vertex_met(found->result, one.vertex);
        for (unsigned state = 0; state < asked->colors; state++) {
            one.known =
                fourcolor_result_probability(found->result, one.vertex, state, &one.estimate[state],
                                             &one.lower[state], &one.upper[state]);
        }
        PRINTERS[asked->style].row(&shown, &one);
    }
    if (PRINTERS[asked->style].foot) {
        PRINTERS[asked->style].foot(&shown);
    }
    free(name);
    return true;
}
