#include "text.h"

#include <stdarg.h>
#include <string.h>

/* The length of the UTF-8 character at `text`, or 0 if there is none. */
static size_t decode(const unsigned char *text, uint32_t *code)
{
    static const uint32_t LEAST[] = {0, 0, 0x80, 0x800, 0x10000};
    size_t length = 0;
    while (length < 5 && text[0] << length & 0x80) {
        length++;
    }
    *code = text[0] & (0x7FU >> length);
    if (length < 2 || length > 4) {
        return length == 0;
    }
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 0;
        }
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    const bool is_surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code >= LEAST[length] && *code <= 0x10FFFF && !is_surrogate ? length : 0;
}

/* Controls, and characters that hide or that turn the text around them. */
static bool is_unprintable(uint32_t code)
{
    return code < ' ' || (code >= 0x7F && code <= 0xA0) || code == 0x200B || code == 0xFEFF ||
           (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

static const char *escape_of(uint32_t code, output_style style)
{
    const bool has_backslashes = style == AS_JSON || style == AS_DOT;
    if (code == '"' && style != AS_TEXT) {
        return has_backslashes ? "\\\"" : "\"\"";
    }
    if (code == '\\' && has_backslashes) {
        return "\\\\";
    }
    return code == '&' && style == AS_DOT ? "&amp;" : NULL;
}

/* A spreadsheet would run such a name, unless it is a negative number. */
static bool looks_like_formula(const char *name)
{
    return name[0] != '\0' && strchr("=+-@", name[0]) &&
           (name[0] != '-' || name[1 + strspn(name + 1, "0123456789.")] != '\0');
}

size_t put_name(FILE *stream, const char *name, output_style style)
{
    const char *quote = style == AS_TEXT ? "" : "\"";
    const char *backslash = style == AS_JSON || style == AS_DOT ? "\\\\" : "\\";
    (void)fputs(style == AS_CSV && looks_like_formula(name) ? "\"'" : quote, stream);
    size_t characters = 0;
    for (const unsigned char *at = (const unsigned char *)name; *at != '\0';) {
        uint32_t code;
        const size_t length = decode(at, &code);
        if (length > 0 && is_unprintable(code) && (style == AS_JSON || length > 1)) {
            characters +=
                (size_t)fprintf(stream, "%su%04X", style == AS_JSON ? "\\" : backslash, code);
        } else if (length == 0 || is_unprintable(code)) {
            characters += (size_t)fprintf(stream, "%sx%02X", backslash, *at);
        } else if (escape_of(code, style)) {
            (void)fputs(escape_of(code, style), stream);
            characters++;
        } else {
            for (size_t i = 0; i < length; i++) {
                (void)putc_unlocked(at[i], stream);
            }
            characters++;
        }
        at += length > 0 ? length : 1;
    }
    (void)fputs(quote, stream);
    return characters;
}

void complain(const char *format, ...)
{
    char line[2048];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    flockfile(stderr);
    (void)fputs("fourcolor: ", stderr);
    (void)put_name(stderr, line, AS_TEXT);
    (void)fputc('\n', stderr);
    funlockfile(stderr);
}

exit_status out_of_memory(void)
{
    complain("out of memory");
    return EXIT_FAILED;
}
