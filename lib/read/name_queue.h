/*
 * Rows of names, each a head and its neighbours, on their way to becoming edges. They are looked
 * up in batches, since in a large graph each name by itself would wait for memory.
 */
#ifndef FC_NAME_QUEUE_H
#define FC_NAME_QUEUE_H

#include "read/draft.h"

typedef struct fc_mention {
    fc_text name;
    size_t line;
    uint32_t vertex;
    bool is_head, is_new;
} fc_mention;

/* Hears of each head and each new vertex, in the order of the input. */
typedef fourcolor_status fc_listener(void *context, const fc_mention *mention);

typedef struct fc_name_queue {
    fc_draft *draft;
    fc_listener *listener;
    void *context;
    uint32_t head;
    size_t count, used;
    fc_name_key keys[FC_NAME_BATCH];
    size_t lines[FC_NAME_BATCH];
    bool are_heads[FC_NAME_BATCH];
    char bytes[64 * FC_NAME_BATCH];
} fc_name_queue;

void fourcolor__queue_start(fc_name_queue *queue, fc_draft *draft, fc_listener *listener,
                            void *context);

/* Takes a name from the line in hand. The first must be a head. */
fourcolor_status fourcolor__queue_name(fc_name_queue *queue, fc_text name, bool is_head);

/*
 * Brings the draft up to date after reading has ended with `status`. The end of the input becomes
 * FOURCOLOR_OK, and a fault among the waiting names outranks a later one.
 */
fourcolor_status fourcolor__queue_finish(fc_name_queue *queue, fourcolor_status status);

#endif
