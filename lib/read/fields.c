#include "read/fields.h"

#include <limits.h>
#include <string.h>

static const uint64_t LARGEST = UINT64_C(1000000000000000000);
static const char SPREADSHEET_ERRORS[] = "#n/a|#ref!|#value!|#name?|#div/0!|#num!|#null!";

/* What a byte can mean to the tokenizer. Most mean nothing. */
enum { SEPARATOR = 1, OPENER = 2, OTHER_SIGN = 4 };
static const unsigned char MEANING[UCHAR_MAX + 1] = {
    [' '] = SEPARATOR, ['\t'] = SEPARATOR, ['\f'] = SEPARATOR, ['\v'] = SEPARATOR,
    [','] = SEPARATOR, [';'] = SEPARATOR,  ['|'] = SEPARATOR,  ['('] = OPENER,
    ['['] = OPENER,    ['{'] = OPENER,     ['#'] = OTHER_SIGN, [':'] = OTHER_SIGN,
    ['"'] = OTHER_SIGN};

static unsigned meaning_of(char byte)
{
    return MEANING[(unsigned char)byte];
}

static bool is_any_separator(char byte)
{
    return meaning_of(byte) == SEPARATOR;
}

static bool separates(char byte, char separator)
{
    if (separator == FC_BY_ANY) {
        return is_any_separator(byte);
    }
    return separator == FC_BY_BLANKS ? fc_is_blank(byte) : byte == separator;
}

static bool opens_group(char byte)
{
    return meaning_of(byte) == OPENER;
}

/* A line on its way through the tokenizer. */
typedef struct scan {
    fc_text line;
    char separator;
    bool has_open_bracket; /* from there on, brackets are bytes like any other */
} scan;

/*
 * Just past the bracket that closes the one at `start`, or past that one if none does. Brackets in
 * the quoted strings of a Python tuple or dictionary do not count.
 */
static size_t group_end(scan *state, size_t start)
{
    const fc_text line = state->line;
    size_t depth = 0;
    char quote = '\0';
    for (size_t at = start; at < line.length && !state->has_open_bracket; at++) {
        const char byte = line.bytes[at];
        if (fc_is_digit(byte)) {
            continue;
        }
        if (quote != '\0') {
            at += byte == '\\';
            quote = (char)(byte == quote ? '\0' : quote);
        } else if ((byte == '\'' || byte == '"') && strchr("([{,: ", line.bytes[at - 1])) {
            quote = byte;
        } else if (opens_group(byte)) {
            depth++;
        } else if ((byte == ')' || byte == ']' || byte == '}') && --depth == 0) {
            return at + 1;
        }
    }
    state->has_open_bracket = true;
    return start + 1;
}

/* Where names may hold blanks, as "Flat #3" does, a comment's '#' needs a blank on both sides. */
static bool opens_comment(fc_text line, size_t at, bool blanks_in_names)
{
    return line.bytes[at] == '#' && at > 0 && fc_is_blank(line.bytes[at - 1]) &&
           (!blanks_in_names || at + 1 == line.length || line.bytes[at + 1] == ' ');
}

static inline size_t bare_field_end(scan *state, size_t at)
{
    const fc_text line = state->line;
    while (at < line.length) {
        const char byte = line.bytes[at];
        if (meaning_of(byte) == 0) {
            at++;
        } else if (separates(byte, state->separator) || opens_comment(line, at, true)) {
            break;
        } else {
            at = opens_group(byte) ? group_end(state, at) : at + 1;
        }
    }
    return at;
}

/* Copies the field whose quote opens at `at` to the same place in `unquoted`. Returns its end. */
static size_t unquote(fc_fields *fields, scan *state, size_t at, fc_text *field)
{
    const fc_text line = state->line;
    char *copy = fields->unquoted + at;
    size_t length = 0;
    for (at++; at < line.length; at++) {
        if (line.bytes[at] == '"' && (++at == line.length || line.bytes[at] != '"')) {
            const size_t end = bare_field_end(state, at);
            const fc_text rest = fourcolor__trim((fc_text){line.bytes + at, end - at});
            memcpy(copy + length, rest.bytes, rest.length);
            *field = (fc_text){copy, length + rest.length};
            return end;
        }
        copy[length++] = line.bytes[at];
    }
    fields->open_quote = true;
    *field = (fc_text){copy, length};
    return at;
}

static bool make_room(fc_fields *fields, fc_text line)
{
    char *unquoted = fourcolor__reserve(fields->memory, fields->unquoted, line.length, 1);
    if (!unquoted) {
        return false;
    }
    fields->unquoted = unquoted;
    fc_text *at = fourcolor__reserve(fields->memory, fields->at, fields->count + 8, sizeof *at);
    if (at) {
        fields->at = at;
    }
    return at != NULL;
}

fourcolor_status fourcolor__split(fc_fields *fields, fc_text line, char separator)
{
    const bool runs = separator == FC_BY_ANY || separator == FC_BY_BLANKS;
    scan state = {line, separator, false};
    fields->count = 0;
    fields->open_quote = false;
    bool is_after_separator = false;
    for (size_t at = 0;; at++) {
        while (at < line.length &&
               (runs ? separates(line.bytes[at], separator)
                     : fc_is_blank(line.bytes[at]) && line.bytes[at] != separator)) {
            at++;
        }
        if (at >= line.length || opens_comment(line, at, !runs)) {
            break;
        }
        if (fields->count % 8 == 0 && !make_room(fields, line)) {
            return FOURCOLOR_NO_MEMORY;
        }
        fc_text *field = &fields->at[fields->count++];
        if (line.bytes[at] == '"') {
            at = unquote(fields, &state, at, field);
        } else {
            const size_t start = at;
            at = bare_field_end(&state, at);
            *field = fourcolor__trim((fc_text){line.bytes + start, at - start});
        }
        is_after_separator = at < line.length && line.bytes[at] != '#';
        if (!is_after_separator) {
            break;
        }
    }
    fields->cells = fields->count + (!runs && is_after_separator);
    while (fields->count > 0 && fields->at[fields->count - 1].length == 0) {
        fields->count--;
    }
    return FOURCOLOR_OK;
}

size_t fourcolor__find_outside(fc_text line, char byte)
{
    scan state = {.line = line};
    bool quoted = false;
    for (size_t at = 0; at < line.length;) {
        const char here = line.bytes[at];
        if (!quoted && here == byte) {
            return at;
        }
        if (meaning_of(here) == 0) {
            at++;
            continue;
        }
        if (!quoted && opens_comment(line, at, true)) {
            break;
        }
        quoted ^= here == '"';
        at = !quoted && opens_group(here) ? group_end(&state, at) : at + 1;
    }
    return line.length;
}

char fourcolor__separator_of(fc_text line)
{
    line = fourcolor__trim(line);
    for (const char *separator = "\t;,|"; *separator != '\0'; separator++) {
        if (fourcolor__find_outside(line, *separator) < line.length) {
            return *separator;
        }
    }
    return FC_BY_BLANKS;
}

fc_text fourcolor__trim(fc_text text)
{
    while (text.length > 0 && fc_is_blank(text.bytes[0])) {
        text = fc_text_from(text, 1);
    }
    while (text.length > 0 && fc_is_blank(text.bytes[text.length - 1])) {
        text.length--;
    }
    return text;
}

bool fourcolor__is_empty(fc_text line)
{
    for (size_t at = 0; at < line.length; at++) {
        if (line.bytes[at] == '"' && at + 1 < line.length && line.bytes[at + 1] == '"') {
            at++;
        } else if (!is_any_separator(line.bytes[at])) {
            return false;
        }
    }
    return true;
}

bool fourcolor__is_comment(fc_text line)
{
    line = fourcolor__trim(line);
    if (line.length <= sizeof "sep=" && fourcolor__starts_with(line, "sep=")) {
        return true;
    }
    if (line.length == 0 || (line.bytes[0] != '#' && line.bytes[0] != '%')) {
        return false;
    }
    line.length = bare_field_end(&(scan){line, FC_BY_ANY, false}, 0);
    return !fourcolor__is_one_of(line, SPREADSHEET_ERRORS);
}

fourcolor_status fourcolor__read_content(fc_input *input, fc_text *line)
{
    do {
        FC_TRY(fourcolor__read_line(input, line));
    } while (fourcolor__is_empty(*line) || fourcolor__is_comment(*line));
    return FOURCOLOR_OK;
}

static bool same_letters(const char *bytes, const char *lower, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (fc_lower(bytes[i]) != lower[i]) {
            return false;
        }
    }
    return true;
}

bool fourcolor__is_one_of(fc_text text, const char *words)
{
    for (;;) {
        const size_t length = strcspn(words, "|");
        if (length == text.length && same_letters(text.bytes, words, length)) {
            return true;
        }
        if (words[length] == '\0') {
            return false;
        }
        words += length + 1;
    }
}

bool fourcolor__starts_with(fc_text text, const char *start)
{
    const size_t length = strlen(start);
    return text.length >= length && same_letters(text.bytes, start, length);
}

bool fourcolor__is_missing_value(fc_text text)
{
    return text.length <= sizeof "infinity" - 1 &&
           (fourcolor__is_one_of(text, "nan|na|n/a|<na>|null|none|inf|-inf|infinity|-|?") ||
            fourcolor__is_one_of(text, SPREADSHEET_ERRORS));
}

static uint64_t append_digit(uint64_t value, char digit)
{
    return value < LARGEST / 10 ? 10 * value + (uint64_t)(digit - '0') : LARGEST;
}

bool fourcolor__parse_digits(fc_text text, uint64_t *value)
{
    *value = 0;
    for (size_t at = 0; at < text.length; at++) {
        if (!fc_is_digit(text.bytes[at])) {
            return false;
        }
        *value = append_digit(*value, text.bytes[at]);
    }
    return text.length > 0;
}

/* Moves past a sign, and says whether it was a minus. */
static bool take_sign(fc_text *text)
{
    const bool minus = fourcolor__starts_with(*text, "-");
    *text = fc_text_from(*text, minus || fourcolor__starts_with(*text, "+"));
    return minus;
}

fc_decimal fourcolor__parse_decimal(fc_text text)
{
    fc_decimal decimal = {.valid = true, .whole = true};
    if (fourcolor__parse_digits(text, &decimal.value)) {
        decimal.zero = decimal.value == 0;
        return decimal;
    }
    const bool negative = take_sign(&text);
    size_t point = SIZE_MAX;
    size_t end = 0;
    for (; end < text.length && fc_lower(text.bytes[end]) != 'e'; end++) {
        if (text.bytes[end] == '.' && point == SIZE_MAX) {
            point = end;
        } else if (!fc_is_digit(text.bytes[end])) {
            return (fc_decimal){0};
        }
    }
    /* The number of digits that stand before the point once the exponent has moved it. */
    int64_t places = (int64_t)(point < end ? point : end);
    if (end < text.length) {
        fc_text exponent = fc_text_from(text, end + 1);
        const bool down = take_sign(&exponent);
        uint64_t size;
        decimal.valid = fourcolor__parse_digits(exponent, &size);
        places += down ? -(int64_t)size : (int64_t)size;
    }
    decimal.valid &= end > (point < end);
    decimal.value = 0;
    for (size_t at = 0; at < end; at++) {
        if (at != point && places-- > 0) {
            decimal.value = append_digit(decimal.value, text.bytes[at]);
        } else if (at != point && text.bytes[at] != '0') {
            decimal.whole = false;
        }
    }
    for (; places > 0 && decimal.value > 0 && decimal.value < LARGEST; places--) {
        decimal.value = append_digit(decimal.value, '0');
    }
    decimal.zero = decimal.whole && decimal.value == 0;
    decimal.whole &= decimal.zero || !negative;
    return decimal.valid ? decimal : (fc_decimal){0};
}

bool fourcolor__is_coordinate(fc_text text)
{
    if (text.length > 2 && opens_group(text.bytes[0])) {
        return text.bytes[1] == '(' || text.bytes[1] == '-' || fc_is_digit(text.bytes[1]);
    }
    return fourcolor__parse_decimal(text).valid;
}
