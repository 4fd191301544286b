/* Counts the 4-colourings of the Petersen graph, then asks what a pin does two edges away. */
#include <fourcolor.h>

#include <stdio.h>

static fourcolor_status build_petersen(fourcolor_instance *graph)
{
    static const size_t edges[15][2] = {{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 0},
                                        {0, 5}, {1, 6}, {2, 7}, {3, 8}, {4, 9},
                                        {5, 7}, {7, 9}, {9, 6}, {6, 8}, {8, 5}};
    fourcolor_status status = fourcolor_instance_add_vertices(graph, 10);
    for (size_t i = 0; i < 15 && status == FOURCOLOR_OK; i++) {
        status = fourcolor_instance_add_edge(graph, edges[i][0], edges[i][1]);
    }
    return status;
}

/* Returns the cause of a failure, or NULL. */
static const char *report(fourcolor_instance *graph, fourcolor_result *result)
{
    if (build_petersen(graph) != FOURCOLOR_OK) {
        return fourcolor_instance_message(graph);
    }
    if (fourcolor_count(graph, NULL, result) != FOURCOLOR_OK) {
        return fourcolor_result_message(result);
    }
    printf("%s colourings\n", fourcolor_result_text(result));

    if (fourcolor_instance_pin(graph, 0, 0) != FOURCOLOR_OK) {
        return fourcolor_instance_message(graph);
    }
    if (fourcolor_marginal(graph, 2, NULL, result) != FOURCOLOR_OK) {
        return fourcolor_result_message(result);
    }
    double estimate = 0;
    fourcolor_result_probability(result, 2, 0, &estimate, NULL, NULL);
    printf("vertex 2 has the colour of vertex 0 with probability %.2f\n", estimate);
    return NULL;
}

int main(void)
{
    fourcolor_instance *graph = fourcolor_instance_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    const char *failure = graph && result ? report(graph, result) : "out of memory";
    if (failure) {
        (void)fprintf(stderr, "%s\n", failure);
    }
    fourcolor_result_free(result);
    fourcolor_instance_free(graph);
    return failure != NULL;
}
