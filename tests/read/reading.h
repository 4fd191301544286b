/* What the tests of the readers share. */
#ifndef TEST_READING_H
#define TEST_READING_H

#include "support/support.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct sample {
    const char *text;
    /* As `reading.graphs` below. */
    const char *graphs;
    /* Part of the warning or refusal, or NULL if there must be none. */
    const char *message;
    const char *format;
    size_t vertices;
    size_t size; /* if the text is binary */
} sample;

extern const sample SOUND_SAMPLES[];
extern const size_t SOUND_SAMPLE_COUNT;

typedef struct reading {
    fourcolor_status status; /* that ended it */
    /* "FORMAT VERTICES: a-b c-d; ...", each edge once and by name, in the order of the vertices. */
    char graphs[2048];
    char messages[1024];
} reading;

size_t sample_size(const sample *input);

/* Appends the description of one graph. */
void describe_graph(const fourcolor_instance *instance, const char *format, char *text,
                    size_t size);

/* Reads to the end or to a refusal; from `file` if there is one, and else from the sample. */
reading read_with(const sample *input, FILE *file, const fourcolor_options *options);

/* A temporary file with these bytes, which a reader takes in large pieces. */
FILE *file_on_disk(const char *bytes, size_t size);

/* Reads both as a buffer and as a stream, and fails the test unless they agree. */
reading read_sample(const sample *input);

/* Fails the test unless graphs and message are as the sample says, from a file on disk too. */
void assert_reads_as(const sample *input, fourcolor_status status);

fourcolor_instance *instance_from(const char *text);

#endif
