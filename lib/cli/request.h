/* The command line, understood. */
#ifndef CLI_REQUEST_H
#define CLI_REQUEST_H

#include "status.h"

/* Bits, so that an option can name the commands that take it. */
typedef enum command { COUNT = 1, MARGINAL = 2, LIMIT = 4, MERGE = 8 } command;

typedef enum output_style { AS_TEXT, AS_JSON, AS_CSV, AS_DOT } output_style;

typedef struct pin {
    const char *typed;
    const char *color; /* the end of `typed` */
    char *vertex;      /* a copy of its start, once the request is checked */
} pin;

typedef struct request {
    command command;
    bool wants_help, wants_version;
    const char **files;
    size_t file_count;
    output_style style;

    const char *format;
    size_t vertices;

    fourcolor_model model;
    unsigned colors; /* 0 until it is given or the arguments are checked */
    double activities[FOURCOLOR_MAX_COLORS];
    size_t activity_count;
    const char *lists_file;
    pin *pins;
    size_t pin_count;

    fourcolor_tolerance tolerance;
    double eps;
    fourcolor_method method;
    int32_t depth;
    const char *vertex;
    unsigned degree;
    bool has_degree;
    uint32_t shard, shards;

    unsigned threads;
    double time_limit;
    size_t memory_limit;
} request;

/* Refuses options that do not go together, and values that the library would refuse. */
exit_status check_request(request *asked);

/* NULL if memory ran out. The request must have been checked. */
fourcolor_options *new_options(const request *asked);
fourcolor_instance *new_instance(const request *asked);
fourcolor_reader *new_reader(const request *asked);

/* The state that a pin names, or false. */
bool parse_color(const request *asked, const char *text, unsigned *color);

const char *method_name(fourcolor_method method);

#endif
