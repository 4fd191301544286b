/* The flow engine for pins, lists and activities on graphs with few short cycles. */
#ifndef FC_FLOW_CAVITY_H
#define FC_FLOW_CAVITY_H

#include "model/method.h"

extern const fc_method fourcolor__flow_cavity;

#endif
