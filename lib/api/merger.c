#include "api/options.h"
#include "driver/merge.h"

struct fourcolor_merger {
    fc_memory memory;
    fc_merge merge;
    fc_message message;
};

fourcolor_merger *fourcolor_merger_new(const fourcolor_options *options)
{
    fourcolor_merger *merger = fourcolor__new_handle(options, sizeof *merger);
    if (merger) {
        fourcolor__merge_start(&merger->merge, merger->memory.allocator);
    }
    return merger;
}

void fourcolor_merger_free(fourcolor_merger *merger)
{
    if (merger) {
        fourcolor__merge_free(&merger->merge);
        fourcolor__release(&merger->memory, merger);
    }
}

const char *fourcolor_merger_message(const fourcolor_merger *merger)
{
    return merger->message.text;
}

fourcolor_status fourcolor_merger_add(fourcolor_merger *merger, const char *line, size_t length)
{
    return fourcolor__merge_add(&merger->merge, line, length, &merger->message);
}

fourcolor_status fourcolor_merger_finish(const fourcolor_merger *merger, fourcolor_result *result)
{
    return fourcolor__merge_finish(&merger->merge, result);
}
