/*
 * Vector kernels are one source compiled for several targets. Write the body once as an
 * FC_KERNEL_BODY function, with loops or vector types that the compiler can widen; call it from
 * one plain function and one FC_WIDE_KERNEL function; and choose with fc_wide_kernels.
 */
#ifndef FC_KERNEL_H
#define FC_KERNEL_H

#include "support/run.h"

#define FC_KERNEL_BODY static inline __attribute__((always_inline))

#if defined(__x86_64__) && !defined(FC_PORTABLE_KERNELS)
#define FC_WIDE_KERNEL static __attribute__((target("avx2,fma,bmi,bmi2,popcnt")))
#define FC_CPU_IS_WIDE                                                                             \
    (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&                            \
     __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2"))
#else
#define FC_WIDE_KERNEL static
#define FC_CPU_IS_WIDE false
#endif

static inline bool fc_wide_kernels(const fc_run *run)
{
    return !(run->switches & FC_NO_VECTOR_KERNELS) && FC_CPU_IS_WIDE;
}

#endif
