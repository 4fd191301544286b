#include "driver/methods.h"

#include "decay/decay.h"
#include "exact/exact.h"

const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1] = {
    &fourcolor__decay_method,
    &fourcolor__exact_method,
    NULL,
};
