#include "driver/methods.h"

#include "buckets/buckets.h"
#include "decay/decay.h"
#include "exact/exact.h"
#include "flow/cavity/cavity.h"
#include "flow/tables/balls.h"
#include "flow/tables/whole.h"
#include "flow/walks/walks.h"

const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1] = {
    &fourcolor__flow_cavity,   &fourcolor__flow_whole,   &fourcolor__flow_buckets,
    &fourcolor__flow_walks,    &fourcolor__flow_balls,   &fourcolor__decay_method,
    &fourcolor__decay_buckets, &fourcolor__exact_method, NULL,
};
