#include "driver/methods.h"

#include "decay/decay.h"
#include "exact/exact.h"
#include "flow/walks/walks.h"

const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1] = {
    &fourcolor__flow_walks,
    &fourcolor__decay_method,
    &fourcolor__exact_method,
    NULL,
};
