/* The one tokenizer: a line as fields, and a field as a keyword or a number. */
#ifndef FC_FIELDS_H
#define FC_FIELDS_H

#include "read/input.h"

/* A tab or one of ",;|:" is a separator too, and allows empty fields and blanks within them. */
enum {
    FC_BY_NOTHING = '\n',
    FC_BY_BLANKS = ' ',
    FC_BY_ANY = 0 /* runs of blanks, commas, semicolons and bars */
};

/* Valid until the next split, or the next use of the input. */
typedef struct fc_fields {
    fc_memory *memory;
    fc_text *at;
    size_t count;
    size_t cells; /* the count with the empty fields at the end */
    char *unquoted;
    bool open_quote; /* the last field lacks its closing quote */
} fc_fields;

/*
 * Double quotes and balanced brackets hold a field together, and a word that starts with '#' opens
 * a comment. Empty fields at the end are dropped. Fails only with FOURCOLOR_NO_MEMORY.
 */
fourcolor_status fourcolor__split(fc_fields *fields, fc_text line, char separator);

/* Empty past the last one. */
static inline fc_text fc_field(const fc_fields *fields, size_t index)
{
    return index < fields->count ? fields->at[index] : (fc_text){"", 0};
}

/* The first of tab, semicolon, comma and bar that parts the line; or else FC_BY_BLANKS. */
char fourcolor__separator_of(fc_text line);

/* Where `byte` first stands outside quotes, brackets and comments; or else the line's length. */
size_t fourcolor__find_outside(fc_text line, char byte);

fc_text fourcolor__trim(fc_text text);

/* True also if the line holds separators alone, as the empty rows of a spreadsheet do. */
bool fourcolor__is_empty(fc_text line);

/* Whether the line starts with '#' or '%', or is Excel's "sep=;". Its "#N/A" is no comment. */
bool fourcolor__is_comment(fc_text line);

/* The next line that is neither empty nor a comment. */
fourcolor_status fourcolor__read_content(fc_input *input, fc_text *line);

/* These ignore letter case. `words` are in lower case, with '|' between them. */
bool fourcolor__is_one_of(fc_text text, const char *words);
bool fourcolor__starts_with(fc_text text, const char *start);

/* What spreadsheets and data frames write in place of a value, such as "NaN" and "#N/A". */
bool fourcolor__is_missing_value(fc_text text);

/* Digits alone. A value past 10^18 comes back as 10^18. */
bool fourcolor__parse_digits(fc_text text, uint64_t *value);

/* A decimal such as "-1.5e3", read without the locale and without rounding. */
typedef struct fc_decimal {
    bool valid;
    bool zero;
    bool whole; /* 0, 1, 2, ... up to 10^18, however it is spelled */
    uint64_t value;
} fc_decimal;
fc_decimal fourcolor__parse_decimal(fc_text text);

/* A number or a bracketed tuple: a name that a program gave, and no word of a title or header. */
bool fourcolor__is_coordinate(fc_text text);

static inline bool fc_is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static inline fc_text fc_text_from(fc_text text, size_t start)
{
    return (fc_text){text.bytes + start, text.length - start};
}

#endif
