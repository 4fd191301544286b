#include "read/input.h"

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>

enum { PIECE = 8192 };

void fourcolor__input_open(fc_input *input, FILE *file, fc_text buffer, const char *name)
{
    struct stat facts;
    *input =
        (fc_input){.memory = input->memory,
                   .storage = input->storage,
                   .file = file,
                   .is_on_disk = file && fstat(fileno(file), &facts) == 0 && S_ISREG(facts.st_mode),
                   .bytes = buffer.bytes,
                   .end = buffer.length};
    /* The end of a long path says more than its start. */
    const size_t length = strlen(name);
    const size_t room = sizeof input->name - sizeof "...";
    (void)snprintf(input->name, sizeof input->name, "%s%s", length > room ? "..." : "",
                   length > room ? name + length - room : name);
}

static bool is_break(int byte)
{
    return byte <= '\r' && (byte == '\n' || byte == '\r' || byte == '\0');
}

/* Drops the bytes already used, once that frees as much as it has to move. */
static void drop_used_bytes(fc_input *input)
{
    const size_t used = input->place.at;
    if (!input->holding && used > 0 && used >= input->end - used) {
        memmove(input->storage, input->storage + used, input->end - used);
        input->end -= used;
        input->place.at = 0;
    }
}

static size_t read_to_line_end(FILE *file, char *piece)
{
    size_t length = 0;
    for (int byte; length < PIECE && (byte = getc_unlocked(file)) != EOF;) {
        piece[length++] = (char)byte;
        if (is_break(byte)) {
            break;
        }
    }
    return length;
}

bool fourcolor__input_fill(fc_input *input)
{
    FILE *file = input->file;
    if (!file) {
        return false;
    }
    drop_used_bytes(input);
    char *storage = fourcolor__reserve(input->memory, input->storage, input->end + PIECE, 1);
    if (!storage) {
        input->failure = FOURCOLOR_NO_MEMORY;
        input->file = NULL;
        return false;
    }
    input->bytes = input->storage = storage;
    const size_t length = input->is_on_disk ? fread(storage + input->end, 1, PIECE, file)
                                            : read_to_line_end(file, storage + input->end);
    if (feof(file) || ferror(file)) {
        input->error_number = errno;
        input->failure = ferror(file) ? FOURCOLOR_READ_ERROR : FOURCOLOR_OK;
        input->file = NULL;
    }
    input->end += length;
    return length > 0;
}

void fourcolor__hold_from_here(fc_input *input)
{
    input->holding = false;
    if (input->file) {
        drop_used_bytes(input);
    }
    input->holding = true;
}

bool fourcolor__input_sees(fc_input *input, const char *word)
{
    for (size_t i = 0; word[i] != '\0'; i++) {
        if (fc_lower(fc_peek(input, i)) != fc_lower((unsigned char)word[i])) {
            return false;
        }
    }
    return true;
}

bool fourcolor__input_skips(fc_input *input, const char *word)
{
    const bool seen = fourcolor__input_sees(input, word);
    input->place.at += seen ? strlen(word) : 0;
    return seen;
}

bool fourcolor__begin_line(fc_input *input)
{
    if (input->place.after_return && fc_peek(input, 0) == '\n') {
        input->place.at++;
    }
    input->place.after_return = false;
    /* On any line, since files joined by cat each bring their own. */
    while (fc_peek(input, 0) == 0xEF && fourcolor__input_skips(input, "\xEF\xBB\xBF")) {
    }
    if (fc_peek(input, 0) == EOF) {
        return false;
    }
    input->place.line++;
    return true;
}

void fourcolor__end_line(fc_input *input)
{
    input->place.after_return = fc_take(input) == '\r';
}

/* How many of these eight bytes come before the first that could be a break. */
static size_t plain_bytes(const unsigned char *bytes)
{
    const uint64_t ones = UINT64_MAX / UCHAR_MAX;
    uint64_t word = 0;
    for (size_t i = 0; i < sizeof word; i++) {
        word |= (uint64_t)bytes[i] << CHAR_BIT * i;
    }
    const uint64_t low = (word - ones * ('\r' + 1)) & ~word & ones * 0x80;
    return low ? (size_t)__builtin_ctzll(low) / CHAR_BIT : sizeof word;
}

/* The bytes up to the next break or the end of the input. Past the limit it stops counting. */
static size_t measure_line(fc_input *input)
{
    size_t length = 0;
    for (int byte;
         length <= FC_MAX_LINE && (byte = fc_peek(input, length)) != EOF && !is_break(byte);) {
        const unsigned char *line = (const unsigned char *)input->bytes + input->place.at;
        const size_t at_hand = input->end - input->place.at;
        length++;
        for (size_t plain = 8; plain == 8 && length + 8 <= at_hand; length += plain) {
            plain = plain_bytes(line + length);
        }
    }
    return length;
}

fourcolor_status fourcolor__read_line(fc_input *input, fc_text *line)
{
    if (!fourcolor__begin_line(input)) {
        return FOURCOLOR_END;
    }
    const size_t length = measure_line(input);
    if (length > FC_MAX_LINE) {
        return fourcolor__report(input, FOURCOLOR_TOO_LARGE, input->place.line,
                                 "a line may have at most %d bytes; use sparse6", FC_MAX_LINE);
    }
    if (fc_peek(input, length) == '\0') {
        return FC_REFUSE(input, "a zero byte, so this is not text; save it as UTF-8, or for "
                                "planar_code without a header name that format");
    }
    *line = (fc_text){input->bytes + input->place.at, length};
    input->line_start = (fc_place){.at = input->place.at, .line = input->place.line - 1};
    input->place.at += length;
    fourcolor__end_line(input);
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__report(fc_input *input, fourcolor_status status, size_t line,
                                   const char *format, ...)
{
    fc_message cause;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(cause.text, sizeof cause.text, format, arguments);
    va_end(arguments);

    fc_message report;
    (void)fourcolor__say(&report, status, "%s:%s%zu: %s", input->name,
                         input->binary ? " graph " : "", line > 0 ? line : 1, cause.text);
    const fc_message earlier = input->message;
    if (status != FOURCOLOR_OK || earlier.text[0] == '\0') {
        input->message = report;
    } else if (strlen(earlier.text) + 1 + strlen(report.text) < sizeof report.text) {
        (void)fourcolor__say(&input->message, status, "%s\n%s", earlier.text, report.text);
    }
    return status;
}

fourcolor_status fourcolor__input_outcome(fc_input *input, fourcolor_status status)
{
    if (input->failure == FOURCOLOR_READ_ERROR) {
        char cause[128] = "unknown error";
        (void)strerror_r(input->error_number, cause, sizeof cause);
        return fourcolor__report(input, FOURCOLOR_READ_ERROR, input->place.line, "cannot read: %s",
                                 cause);
    }
    if (input->failure == FOURCOLOR_NO_MEMORY || status == FOURCOLOR_NO_MEMORY) {
        return fourcolor__report(input, FOURCOLOR_NO_MEMORY, input->place.line, "out of memory");
    }
    return status;
}

fc_quoted fourcolor__quote(fc_text text)
{
    fc_quoted quoted = {"'"};
    const size_t room = sizeof quoted.text - sizeof "\\x00...'";
    size_t used = 1;
    size_t at = 0;
    for (; at < text.length && used <= room; at++) {
        const unsigned char byte = (unsigned char)text.bytes[at];
        const bool control = byte < ' ' || byte == 0x7F;
        used += (size_t)snprintf(quoted.text + used, sizeof quoted.text - used,
                                 control ? "\\x%02X" : "%c", byte);
    }
    (void)snprintf(quoted.text + used, sizeof quoted.text - used, "%s'",
                   at < text.length ? "..." : "");
    return quoted;
}
