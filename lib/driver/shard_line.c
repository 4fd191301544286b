#include "driver/shard_line.h"

#include "support/hash.h"

#include <inttypes.h>
#include <string.h>

enum { VERSION = 1, HEAD_BYTES = 512, VALUE_BYTES = 128, SHORTEST_VALUE = 64 };

/* One walk over the fields serves both ways: it writes if `run` is NULL, and otherwise reads. */
typedef struct codec {
    char *text; /* ends with a NUL */
    size_t at, length;
    fc_run *run;
    fourcolor_status status;
} codec;

static void require(codec *io, bool holds)
{
    if (!holds && io->status == FOURCOLOR_OK) {
        io->status = FOURCOLOR_BAD_INPUT;
    }
}

static void literal(codec *io, const char *text)
{
    const size_t length = strlen(text);
    if (io->run) {
        require(io, strncmp(io->text + io->at, text, length) == 0);
    } else {
        memcpy(io->text + io->at, text, length + 1);
    }
    io->at += io->status == FOURCOLOR_OK ? length : 0;
}

static void digits(codec *io, const char *key, uint64_t *value, bool is_hex)
{
    static const char DIGITS[] = "0123456789abcdef";
    literal(io, key);
    if (!io->run) {
        io->at +=
            (size_t)snprintf(io->text + io->at, 21, is_hex ? "%016" PRIx64 : "%" PRIu64, *value);
        return;
    }
    const size_t length = strspn(io->text + io->at, is_hex ? DIGITS : "0123456789");
    require(io, is_hex ? length == 16 : length >= 1 && length <= 18);
    *value = 0;
    for (size_t i = 0; i < length && io->status == FOURCOLOR_OK; i++) {
        *value =
            *value * (is_hex ? 16 : 10) + (uint64_t)(strchr(DIGITS, io->text[io->at++]) - DIGITS);
    }
}

static void number(codec *io, const char *key, uint64_t *value, uint64_t most)
{
    digits(io, key, value, false);
    require(io, *value <= most);
}

static void word(codec *io, const char *key, uint64_t *value)
{
    literal(io, key);
    digits(io, "\"", value, true);
    literal(io, "\"");
}

/* A double goes as its bits, which no locale or rounding mode can change. */
static void real(codec *io, const char *key, double *value)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    word(io, key, &bits);
    memcpy(value, &bits, sizeof bits);
    require(io, !io->run || !isnan(*value));
}

static void interval(codec *io, const char *key, fc_interval *ln)
{
    const double vast = 0x1p60;
    literal(io, key);
    real(io, "[", &ln->lo);
    real(io, ",", &ln->hi);
    literal(io, "]");
    require(io, ln->lo <= ln->hi && ln->lo < vast && (isinf(ln->lo) || ln->lo > -vast) &&
                    (isinf(ln->hi) || fabs(ln->hi) < vast));
}

static void integer(codec *io, fc_answer *value)
{
    literal(io, ",\"exact\":");
    if (io->run) {
        value->has_integer = io->status == FOURCOLOR_OK && io->text[io->at] == '"';
    }
    literal(io, value->has_integer ? "\"" : "null");
    if (!value->has_integer) {
        return;
    }
    char *text = io->text + io->at;
    if (!io->run) {
        fourcolor__natural_write(&value->integer, text);
    }
    const size_t length = strspn(text, "0123456789");
    require(io, length > 0);
    if (io->run && io->status == FOURCOLOR_OK) {
        io->status = fourcolor__natural_read(io->run, &value->integer, text, length);
    }
    io->at += length;
    literal(io, "\"");
}

static void values(codec *io, fc_shard_line *line)
{
    uint64_t count = line->value_count;
    number(io, ",\"value_count\":", &count, io->length / SHORTEST_VALUE);
    require(io, count > 0);
    if (io->run && io->status == FOURCOLOR_OK) {
        line->values = fourcolor__allocate_zeroed(&io->run->memory, count, sizeof(fc_answer));
        io->status = line->values ? FOURCOLOR_OK : FOURCOLOR_NO_MEMORY;
        line->value_count = line->values ? count : 0;
    }
    for (size_t i = 0; i < line->value_count && io->status == FOURCOLOR_OK; i++) {
        interval(io, i == 0 ? ",\"values\":[{\"ln\":" : "},{\"ln\":", &line->values[i].ln);
        real(io, ",\"ln_estimate\":", &line->values[i].ln_estimate);
        integer(io, &line->values[i]);
    }
    literal(io, "}]");
}

static uint64_t walk(codec *io, fc_shard_line *line)
{
    uint64_t version = VERSION;
    number(io, "{\"fourcolor_shard\":", &version, UINT32_MAX);
    if (io->status != FOURCOLOR_OK || version != VERSION) {
        return io->status == FOURCOLOR_OK ? version : VERSION;
    }
    number(io, ",\"shard\":", &line->shard, FOURCOLOR_MAX_SHARDS);
    number(io, ",\"shards\":", &line->shards, FOURCOLOR_MAX_SHARDS);
    require(io, line->shard < line->shards);
    number(io, ",\"vertices\":", &line->vertices, FOURCOLOR_MAX_VERTICES);
    number(io, ",\"edges\":", &line->edges, FOURCOLOR_MAX_EDGES);
    word(io, ",\"job\":", &line->job);
    word(io, ",\"plan\":", &line->plan);
    number(io, ",\"tolerance\":", &line->tolerance_kind, FOURCOLOR_EXACTLY);
    real(io, ",\"eps\":", &line->eps);
    require(io, line->eps >= 0);
    number(io, ",\"formula\":", &line->is_formula, 1);
    number(io, ",\"tight\":", &line->is_tight, 1);
    number(io, ",\"method\":", &line->method, FOURCOLOR_GIRTH);
    number(io, ",\"status\":", &line->status, FOURCOLOR_OUT_OF_REACH);
    require(io, line->status == FOURCOLOR_OK || line->status >= FOURCOLOR_TIME_LIMIT);
    interval(io, ",\"whole\":", &line->whole);
    values(io, line);
    const uint64_t expected = fc_hash_bytes(0, io->text, io->at);
    uint64_t check = expected;
    word(io, ",\"check\":", &check);
    literal(io, "}");
    require(io, check == expected && (!io->run || io->at == io->length));
    return VERSION;
}

fourcolor_status fourcolor__shard_line_write(fc_memory *memory, const fc_shard_line *line,
                                             char **text)
{
    size_t room = HEAD_BYTES;
    for (size_t i = 0; i < line->value_count; i++) {
        room += VALUE_BYTES + fourcolor__natural_digits(&line->values[i].integer);
    }
    *text = fourcolor__allocate(memory, room, 1);
    if (!*text) {
        return FOURCOLOR_NO_MEMORY;
    }
    fc_shard_line copy = *line;
    (void)walk(&(codec){.text = *text, .length = room}, &copy);
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__shard_line_read(fc_run *run, const char *text, size_t length,
                                            fc_shard_line *line, fc_message *message)
{
    *line = (fc_shard_line){0};
    codec io = {.text = fourcolor__allocate(&run->memory, length + 1, 1), .run = run};
    if (!io.text) {
        return fourcolor__say(message, FOURCOLOR_NO_MEMORY, "out of memory");
    }
    /* No field holds white space, so a line that a JSON tool has spaced out still reads. */
    for (size_t i = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0; i < length; i++) {
        if (text[i] != ' ' && text[i] != '\t' && text[i] != '\r' && text[i] != '\n') {
            io.text[io.length++] = text[i];
        }
    }
    io.text[io.length] = '\0';
    const uint64_t version = walk(&io, line);
    fourcolor__release(&run->memory, io.text);
    if (version != VERSION) {
        return fourcolor__say(message, FOURCOLOR_BAD_INPUT,
                              "the shard has format version %" PRIu64
                              ", and this library reads version %d",
                              version, VERSION);
    }
    if (io.status != FOURCOLOR_BAD_INPUT) {
        return io.status == FOURCOLOR_OK ? io.status
                                         : fourcolor__say(message, io.status, "out of memory");
    }
    if (line->shard < line->shards) {
        return fourcolor__say(message, io.status,
                              "shard %" PRIu64 "/%" PRIu64 " is damaged or cut short: run it again",
                              line->shard, line->shards);
    }
    return fourcolor__say(message, io.status,
                          "the line is damaged, or is not the output of a sharded count");
}

void fourcolor__shard_line_free(fc_run *run, fc_shard_line *line)
{
    for (size_t i = 0; i < line->value_count; i++) {
        fourcolor__natural_free(run, &line->values[i].integer);
    }
    fourcolor__release(&run->memory, line->values);
}
