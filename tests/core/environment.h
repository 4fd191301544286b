/* The floating-point environments that a caller may have set. */
#ifndef TEST_ENVIRONMENT_H
#define TEST_ENVIRONMENT_H

#include <fenv.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

/* Environment 0 is the default. The upper half flush subnormal numbers to zero, on x86. */
enum { ENVIRONMENTS = 8 };

static inline void set_environment(unsigned environment)
{
    static const int MODES[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    (void)fesetround(MODES[environment % 4]);
#ifdef __SSE2__
    const unsigned flush = 0x8040;
    _mm_setcsr(environment >= 4 ? _mm_getcsr() | flush : _mm_getcsr() & ~flush);
#endif
}

#endif
