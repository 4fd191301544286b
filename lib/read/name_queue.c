#include "read/name_queue.h"

#include <string.h>

void fourcolor__queue_start(fc_name_queue *queue, fc_draft *draft, fc_listener *listener,
                            void *context)
{
    queue->draft = draft;
    queue->listener = listener;
    queue->context = context;
    queue->head = 0;
    queue->count = queue->used = 0;
}

static fourcolor_status enter(fc_name_queue *queue, fc_name_key key, size_t line, bool is_head)
{
    const uint32_t known = queue->draft->vertex_count;
    uint32_t vertex;
    FC_TRY(fourcolor__draft_name(queue->draft, key, &vertex));
    if (is_head || vertex == known) {
        const fc_mention mention = {key.text, line, vertex, is_head, vertex == known};
        FC_TRY(queue->listener(queue->context, &mention));
    }
    queue->head = is_head ? vertex : queue->head;
    return is_head ? FOURCOLOR_OK : fourcolor__draft_edge(queue->draft, queue->head, vertex);
}

static fourcolor_status flush(fc_name_queue *queue)
{
    const size_t count = queue->count;
    queue->count = queue->used = 0;
    fourcolor__names_prefetch(&queue->draft->names, queue->keys, count);
    for (size_t i = 0; i < count; i++) {
        FC_TRY(enter(queue, queue->keys[i], queue->lines[i], queue->are_heads[i]));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__queue_name(fc_name_queue *queue, fc_text name, bool is_head)
{
    const size_t line = queue->draft->input->place.line;
    /* An empty name is refused, and so cannot wait until its line is past. */
    if (name.length == 0 || name.length > sizeof queue->bytes) {
        FC_TRY(flush(queue));
        return enter(queue, fc_key_of(name), line, is_head);
    }
    if (queue->count == FC_NAME_BATCH || name.length > sizeof queue->bytes - queue->used) {
        FC_TRY(flush(queue));
    }
    fc_name_key *key = &queue->keys[queue->count];
    key->tag = fourcolor__name_tag(name);
    key->text = (fc_text){memcpy(queue->bytes + queue->used, name.bytes, name.length), name.length};
    queue->used += name.length;
    queue->lines[queue->count] = line;
    queue->are_heads[queue->count++] = is_head;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__queue_finish(fc_name_queue *queue, fourcolor_status status)
{
    FC_TRY(flush(queue));
    return fc_unless_end(status);
}
