/*
 * A program for release 1.0. It spells out that release's declarations and constants in place of
 * including the header, so it calls today's library as a binary from that time would. Never edit it
 * to follow the library.
 */
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { OK = 0, END = 1, BAD_ARGUMENT = 20, BAD_INPUT = 21, UNSATISFIABLE = 23 };
enum { INDEPENDENT_SETS = 1, IN = 1, METHOD_EXACT = 3, EXACTLY = 3 };

void *fourcolor_options_new(void);
int fourcolor_options_set_tolerance(void *options, int kind, double eps);
int fourcolor_options_set_method(void *options, int method);
int fourcolor_options_set_threads(void *options, unsigned threads);
void fourcolor_options_free(void *options);
void *fourcolor_instance_new(const void *options);
int fourcolor_instance_set_model(void *instance, int model, unsigned colors);
int fourcolor_instance_add_edge(void *instance, size_t u, size_t v);
int fourcolor_instance_pin(void *instance, size_t vertex, unsigned color);
void fourcolor_instance_free(void *instance);
void *fourcolor_reader_new(const void *options);
int fourcolor_reader_open_buffer(void *reader, const void *bytes, size_t size, const char *name);
int fourcolor_reader_next(void *reader, void *instance);
void fourcolor_reader_free(void *reader);
void *fourcolor_result_new(const void *options);
int fourcolor_count(const void *instance, const void *options, void *result);
int fourcolor_marginal(const void *instance, size_t vertex, const void *options, void *result);
bool fourcolor_result_met(const void *result);
int fourcolor_result_method(const void *result);
const char *fourcolor_result_exact(const void *result);
double fourcolor_result_ln_lower(const void *result);
double fourcolor_result_ln_upper(const void *result);
bool fourcolor_result_probability(const void *result, size_t vertex, unsigned color,
                                  double *estimate, double *lower, double *upper);
void fourcolor_result_free(void *result);

#define EXPECT(condition) expect(condition, #condition)

static void expect(bool holds, const char *condition)
{
    if (!holds) {
        printf("no longer true: %s\n", condition);
        exit(1);
    }
}

static bool counted(const void *result, const char *count)
{
    const char *exact = fourcolor_result_exact(result);
    return fourcolor_result_met(result) && exact && strcmp(exact, count) == 0;
}

int main(void)
{
    void *options = fourcolor_options_new();
    EXPECT(fourcolor_options_set_tolerance(options, EXACTLY, 0) == OK);
    EXPECT(fourcolor_options_set_method(options, METHOD_EXACT) == OK);
    EXPECT(fourcolor_options_set_threads(options, 2) == OK);
    void *graph = fourcolor_instance_new(options);
    void *reader = fourcolor_reader_new(options);
    void *result = fourcolor_result_new(options);

    EXPECT(fourcolor_reader_open_buffer(reader, "p edge 2 1\ne 1 3\n", 17, "damaged") == OK);
    EXPECT(fourcolor_reader_next(reader, graph) == BAD_INPUT);
    EXPECT(fourcolor_reader_open_buffer(reader, "IheA@GUAo\n", 10, "Petersen") == OK);
    EXPECT(fourcolor_reader_next(reader, graph) == OK);
    EXPECT(fourcolor_reader_next(reader, graph) == END);
    EXPECT(fourcolor_instance_add_edge(graph, 0, 10) == BAD_ARGUMENT);

    EXPECT(fourcolor_count(graph, options, result) == OK && counted(result, "12960"));
    EXPECT(fourcolor_result_method(result) == METHOD_EXACT);
    EXPECT(fourcolor_result_ln_lower(result) > 9.469 && fourcolor_result_ln_upper(result) < 9.47);

    double lower = 0;
    double upper = 1;
    EXPECT(fourcolor_instance_set_model(graph, INDEPENDENT_SETS, 0) == OK);
    EXPECT(fourcolor_marginal(graph, 0, options, result) == OK);
    EXPECT(fourcolor_result_probability(result, 0, IN, NULL, &lower, &upper));
    EXPECT(lower <= 18.0 / 76 && 18.0 / 76 <= upper && upper - lower < 1e-9);

    EXPECT(fourcolor_instance_pin(graph, 0, IN) == OK);
    EXPECT(fourcolor_count(graph, options, result) == OK && counted(result, "18"));
    EXPECT(fourcolor_instance_pin(graph, 1, IN) == OK);
    EXPECT(fourcolor_marginal(graph, 2, options, result) == UNSATISFIABLE);

    fourcolor_result_free(result);
    fourcolor_reader_free(reader);
    fourcolor_instance_free(graph);
    fourcolor_options_free(options);
    return 0;
}
