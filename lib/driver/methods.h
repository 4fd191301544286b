/* The engines that the driver may choose among. */
#ifndef FC_METHODS_H
#define FC_METHODS_H

#include "model/method.h"

enum { FC_MOST_METHODS = 12 };

/* Ends with NULL. Those usually cheapest stand first, so that the others can give up early. */
extern const fc_method *const fourcolor__methods[FC_MOST_METHODS + 1];

#endif
