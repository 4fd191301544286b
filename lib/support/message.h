/* The cause of a refusal. Writing one allocates nothing, so it works when memory has run out. */
#ifndef FC_MESSAGE_H
#define FC_MESSAGE_H

#include "fourcolor.h"

typedef struct fc_message {
    char text[512];
} fc_message;

/* Writes the message as printf would, cut to fit, and returns `status`. */
__attribute__((format(printf, 3, 4))) fourcolor_status
fourcolor__say(fc_message *message, fourcolor_status status, const char *format, ...);

const char *fourcolor__status_text(fourcolor_status status);

/* Returns from the calling function with any status but FOURCOLOR_OK. */
#define FC_TRY(call)                                                                               \
    do {                                                                                           \
        const fourcolor_status tried_ = (call);                                                    \
        if (tried_ != FOURCOLOR_OK) {                                                              \
            return tried_;                                                                         \
        }                                                                                          \
    } while (0)

#endif
