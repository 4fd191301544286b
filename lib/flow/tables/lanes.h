/* Eight floats at once, for the table kernels. */
#ifndef FC_FLOW_LANES_H
#define FC_FLOW_LANES_H

#include "support/kernel.h"

enum { FC_LANES = 8 };

typedef float fc_lanes __attribute__((vector_size(4 * FC_LANES)));
typedef int32_t fc_int_lanes __attribute__((vector_size(4 * FC_LANES)));
typedef uint32_t fc_bit_lanes __attribute__((vector_size(4 * FC_LANES)));

FC_KERNEL_BODY fc_lanes fc_all_lanes(float x)
{
    return (fc_lanes){x, x, x, x, x, x, x, x};
}

/* Floats compare as their bits do, if at most one of the two is negative. */
FC_KERNEL_BODY fc_lanes fc_lanes_min(fc_lanes a, fc_lanes b)
{
    const fc_int_lanes is_less = (fc_int_lanes)a < (fc_int_lanes)b;
    return (fc_lanes)(((fc_int_lanes)a & is_less) | ((fc_int_lanes)b & ~is_less));
}

FC_KERNEL_BODY fc_lanes fc_lanes_max(fc_lanes a, fc_lanes b)
{
    const fc_int_lanes is_more = (fc_int_lanes)a > (fc_int_lanes)b;
    return (fc_lanes)(((fc_int_lanes)a & is_more) | ((fc_int_lanes)b & ~is_more));
}

#endif
