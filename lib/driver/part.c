#include "driver/part.h"

double fourcolor__part_width(const fc_part *part, const fc_settings *settings)
{
    double widest = part->target_count == 0 ? fc_width(part->answer.ln) : 0;
    for (size_t i = 0; i < (size_t)part->target_count * part->problem->rules->states; i++) {
        const fc_interval probability = part->answer.probability[i];
        double width = fc_width(probability);
        if (width > 0 && settings->tolerance.kind == FOURCOLOR_RELATIVE_EPS) {
            width = probability.lo > 0 ? width / probability.lo : INFINITY;
        }
        widest = fc_max(widest, width);
    }
    return widest;
}
