#include "support/message.h"

#include <stdarg.h>

fourcolor_status fourcolor__say(fc_message *message, fourcolor_status status, const char *format,
                                ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message->text, sizeof message->text, format, arguments);
    va_end(arguments);
    return status;
}

const char *fourcolor__status_text(fourcolor_status status)
{
    switch (status) {
    case FOURCOLOR_OK:
        return "success";
    case FOURCOLOR_END:
        return "no more graphs";
    case FOURCOLOR_TIME_LIMIT:
        return "the time limit was reached";
    case FOURCOLOR_MEMORY_LIMIT:
        return "the memory limit was reached";
    case FOURCOLOR_CANCELLED:
        return "cancelled";
    case FOURCOLOR_OUT_OF_REACH:
        return "out of reach";
    case FOURCOLOR_BAD_ARGUMENT:
        return "bad argument";
    case FOURCOLOR_BAD_INPUT:
        return "bad input";
    case FOURCOLOR_TOO_LARGE:
        return "too large";
    case FOURCOLOR_UNSATISFIABLE:
        return "the count is 0";
    case FOURCOLOR_NO_MEMORY:
        return "out of memory";
    case FOURCOLOR_READ_ERROR:
        return "read error";
    }
    return "unknown status";
}
