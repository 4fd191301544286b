#include "decay/decay.h"

/* A marginal at depth D >= 3 errs by at most C * RATE^(D - 3), and is at least 1/25. */
static const double RATE = 0.9996;

int32_t fourcolor__paper_depth(size_t vertices, double eps)
{
    if (!(eps > 0) || isinf(eps)) {
        return -1;
    }
    if (vertices <= 1) {
        return 0;
    }
    const double constant = 3 * (1.5 - sqrt(2)) * log(143);
    const double ln_allowed = log(fc_min(eps, 1)) - log(25 * 2 * (double)vertices);
    const double depth = 3 + ceil((ln_allowed - log(constant)) / log(RATE));
    return (int32_t)fc_min(fc_min(depth, (double)(vertices - 1)), INT32_MAX);
}
