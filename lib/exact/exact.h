/* Exact counts and marginals of every model, by contraction. docs/exact.md has the method. */
#ifndef FC_EXACT_H
#define FC_EXACT_H

#include "model/method.h"

extern const fc_method fourcolor__exact_method;

#endif
