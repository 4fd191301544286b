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
