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

/* A loop over the lanes becomes one instruction: in gcc if it stays a loop, in clang if not. */
#ifdef __clang__
#define FC_LANE_LOOP
#else
#define FC_LANE_LOOP _Pragma("GCC unroll 1")
#endif

FC_KERNEL_BODY fc_lanes fc_lanes_min(fc_lanes a, fc_lanes b)
{
    fc_lanes least;
    FC_LANE_LOOP
    for (int lane = 0; lane < FC_LANES; lane++) {
        least[lane] = a[lane] < b[lane] ? a[lane] : b[lane];
    }
    return least;
}

FC_KERNEL_BODY fc_lanes fc_lanes_max(fc_lanes a, fc_lanes b)
{
    fc_lanes most;
    FC_LANE_LOOP
    for (int lane = 0; lane < FC_LANES; lane++) {
        most[lane] = a[lane] > b[lane] ? a[lane] : b[lane];
    }
    return most;
}

#endif
