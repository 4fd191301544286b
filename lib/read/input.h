/* Bytes and lines from a file or a buffer, and messages that say where in them a fault lies. */
#ifndef FC_INPUT_H
#define FC_INPUT_H

#include "model/names.h"
#include "support/message.h"

enum { FC_MAX_LINE = 1 << 26 };

typedef struct fc_place {
    size_t at;
    size_t line; /* the number of lines begun; for planar_code, of graphs */
    bool after_return;
} fc_place;

typedef struct fc_input {
    fc_memory *memory;
    FILE *file; /* NULL for a buffer, and once the file has ended */
    bool is_on_disk;
    char *storage;
    const char *bytes; /* the caller's buffer, or the part of the file that is in `storage` */
    size_t end;
    fc_place place;
    fc_place line_start; /* where the last line began */
    bool holding;        /* keeps every byte read, so that `place` can be set back */
    bool binary;
    fourcolor_status failure; /* why the bytes ended early, if they did */
    int error_number;
    char name[160];
    fc_message message;
} fc_input;

/* Takes `file` if there is one, and else the buffer. `memory` and `storage` carry over. */
void fourcolor__input_open(fc_input *input, FILE *file, fc_text buffer, const char *name);

/*
 * Reads on, and returns false if there is no more. Unless the file is on disk it stops at a line
 * end or a zero byte: every graph ends with one, so a slow source is not waited for while a whole
 * graph is at hand.
 */
bool fourcolor__input_fill(fc_input *input);

/* Starts `holding`, and lets go of what is past. Places from before are void. */
void fourcolor__hold_from_here(fc_input *input);

/* The byte this far ahead, or EOF. */
static inline int fc_peek(fc_input *input, size_t ahead)
{
    while (input->end - input->place.at <= ahead) {
        if (!fourcolor__input_fill(input)) {
            return EOF;
        }
    }
    return (unsigned char)input->bytes[input->place.at + ahead];
}

static inline int fc_take(fc_input *input)
{
    const int byte = fc_peek(input, 0);
    input->place.at += byte != EOF;
    return byte;
}

static inline bool fc_is_blank(int byte)
{
    return byte == ' ' || byte == '\t' || byte == '\f' || byte == '\v';
}

static inline bool fc_ends_line(int byte)
{
    return byte == '\n' || byte == '\r' || byte == EOF;
}

/* ASCII alone, whatever the locale. */
static inline int fc_lower(int byte)
{
    return byte >= 'A' && byte <= 'Z' ? byte - 'A' + 'a' : byte;
}

/* Whether `word` comes next, in any letter case; the second form also moves past it. */
bool fourcolor__input_sees(fc_input *input, const char *word);
bool fourcolor__input_skips(fc_input *input, const char *word);

/* For formats that decode a line as it comes. Begin skips a byte-order mark; false at the end. */
bool fourcolor__begin_line(fc_input *input);
void fourcolor__end_line(fc_input *input);

/* The next line without its end, valid until the input is next used; or FOURCOLOR_END. */
fourcolor_status fourcolor__read_line(fc_input *input, fc_text *line);

/* FOURCOLOR_OK where a loop over lines ran to the end of the input. */
static inline fourcolor_status fc_unless_end(fourcolor_status status)
{
    return status == FOURCOLOR_END ? FOURCOLOR_OK : status;
}

/* Puts back the line just read. */
static inline void fc_unread_line(fc_input *input)
{
    input->place = input->line_start;
}

/*
 * Writes "NAME:LINE: cause" and returns `status`. Of several warnings (FOURCOLOR_OK) all that fit
 * are kept, one to a line.
 */
__attribute__((format(printf, 4, 5))) fourcolor_status
fourcolor__report(fc_input *input, fourcolor_status status, size_t line, const char *format, ...);

#define FC_REFUSE(input, ...)                                                                      \
    fourcolor__report(input, FOURCOLOR_BAD_INPUT, (input)->place.line, __VA_ARGS__)
#define FC_WARN(input, line, ...) (void)fourcolor__report(input, FOURCOLOR_OK, line, __VA_ARGS__)

/* A failed read or allocation outranks whatever was made of the bytes before it. */
fourcolor_status fourcolor__input_outcome(fc_input *input, fourcolor_status status);

/* A piece of the input for a message: in quotes, cut short, and with control bytes spelled out. */
typedef struct fc_quoted {
    char text[64];
} fc_quoted;
fc_quoted fourcolor__quote(fc_text text);

#endif
