#include "driver/methods.h"

const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1] = {
    NULL,
};
