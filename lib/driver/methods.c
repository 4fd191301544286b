#include "driver/methods.h"

#include "decay/decay.h"

const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1] = {
    &fourcolor__decay_method,
    NULL,
};
