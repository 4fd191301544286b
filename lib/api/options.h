/* The options handle, for the other handles and for tests that set its switches. */
#ifndef FC_OPTIONS_H
#define FC_OPTIONS_H

#include "driver/settings.h"
#include "support/message.h"

struct fourcolor_options {
    fc_settings settings;
    fc_message message;
};

/* The defaults if `options` is NULL. */
const fc_settings *fourcolor__settings_of(const fourcolor_options *options);

/*
 * A zeroed handle from the options' allocator. Its first member must be an fc_memory, which is set
 * up without a limit and through which the handle itself is released last.
 */
void *fourcolor__new_handle(const fourcolor_options *options, size_t size);

#endif
