/* The driver's two entries. Each fills the result whatever its status. */
#ifndef FC_DRIVER_H
#define FC_DRIVER_H

#include "driver/outcome.h"
#include "model/instance.h"

fourcolor_status fourcolor__count(const fourcolor_instance *instance, const fc_settings *settings,
                                  fourcolor_result *result);

fourcolor_status fourcolor__marginals(const fourcolor_instance *instance, uint32_t first_vertex,
                                      uint32_t vertex_count, const fc_settings *settings,
                                      fourcolor_result *result);

#endif
