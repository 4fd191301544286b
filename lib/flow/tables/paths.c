#include "flow/tables/paths.h"

enum { MOST_SWEEPS = 200 };

fourcolor_status fourcolor__sum_paths(fc_run *run, const fc_host *host, const float *step,
                                      const float *own, float ceiling, float *sum)
{
    const uint32_t *across = host->across;
    const uint32_t count = host->vertex_count;
    for (uint32_t slot = 0; slot < 3 * count; slot++) {
        sum[slot] = fc_is_corner(across[slot]) ? ceiling : sum[slot];
        FC_TRY(fc_poll_at(run, slot));
    }
    bool falls = true;
    for (unsigned sweep = 0; falls && sweep < MOST_SWEEPS; sweep++) {
        falls = false;
        for (uint32_t n = 0; n < count; n++) {
            const uint32_t first = 3 * (sweep % 2 ? n : count - 1 - n);
            const float ways[3] = {sum[first + 1] + sum[first + 2], sum[first] + sum[first + 2],
                                   sum[first] + sum[first + 1]};
            for (uint32_t i = 0; i < 3; i++) {
                if (fc_is_corner(across[first + i])) {
                    float *out = &sum[across[first + i]];
                    const float value =
                        step[first + i] * ways[i] + (own ? own[first + i] : 0) + FC_TABLE_FLOOR;
                    falls |= value < 0.997F * *out - 0x1p-22F;
                    *out = value < ceiling ? value : ceiling;
                }
            }
            FC_TRY(fc_poll_at(run, (size_t)sweep * count + n));
        }
    }
    return FOURCOLOR_OK;
}
