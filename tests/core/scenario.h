/* Small requests that between them reach every engine and every path of the driver. */
#ifndef TEST_SCENARIO_H
#define TEST_SCENARIO_H

#include "support/support.h"

enum { COUNT = -2, ALL_MARGINALS = -1 };

typedef struct scenario {
    const char *recipe;
    fourcolor_model model;
    unsigned colors;
    double activity;
    unsigned pin_percent;
    int target; /* COUNT, ALL_MARGINALS or a vertex */
    fourcolor_method method;
    fourcolor_tolerance tolerance;
    double eps;
} scenario;

typedef struct request {
    const scenario *plan;
    fourcolor_instance *instance;
    fourcolor_options *options;
    fourcolor_result *exact; /* the same question, answered by the exact method */
} request;

/* Visits each scenario; one with a forced method once for each engine of that name that applies. */
void for_each_request(void (*visit)(request *));

fourcolor_status request_solve(const request *asked, fourcolor_result *result);

/* Fail the test unless each of the result's intervals reaches the exact method's, or equals the
 * other's. */
void assert_consistent(const fourcolor_result *result, const fourcolor_result *exact);
void assert_identical(const fourcolor_result *result, const fourcolor_result *other);

#endif
