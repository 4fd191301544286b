/* Shard lines, as they come and with their checksums mended, so that changed fields get through. */
#include "fuzz/target.h"
#include "support/hash.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void mend_checksum(char *line)
{
    static const char KEY[] = ",\"check\":\"";
    char *key = strstr(line, KEY);
    char digits[17];
    if (key && strlen(key) >= strlen(KEY) + 16) {
        (void)snprintf(digits, sizeof digits, "%016" PRIx64,
                       fc_hash_bytes(0, line, (size_t)(key - line)));
        memcpy(key + strlen(KEY), digits, 16);
    }
}

static void check_merged(const fourcolor_merger *merger)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    const fourcolor_status status = fourcolor_merger_finish(merger, result);
    if (status != FOURCOLOR_OK) {
        assert_string_not_equal(fourcolor_result_message(result), "");
    }
    if (status < FOURCOLOR_BAD_ARGUMENT) {
        assert_true(fourcolor_result_ln_lower(result) <= fourcolor_result_ln_upper(result));
        assert_true(!isnan(fourcolor_result_ln_estimate(result)));
        assert_string_not_equal(fourcolor_result_text(result), "");
    }
    fourcolor_result_free(result);
}

static void merge(const uint8_t *data, size_t size, bool mend)
{
    char *text = calloc(size + 1, 1);
    assert_non_null(text);
    memcpy(text, data, size);
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    for (char *line = text; line < text + size;) {
        char *end = memchr(line, '\n', (size_t)(text + size - line));
        end = end ? end : text + size;
        *end = '\0';
        if (mend) {
            mend_checksum(line);
        }
        if (fourcolor_merger_add(merger, line, (size_t)(end - line)) != FOURCOLOR_OK) {
            assert_string_not_equal(fourcolor_merger_message(merger), "");
        }
        line = end + 1;
    }
    check_merged(merger);
    fourcolor_merger_free(merger);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    merge(data, size, false);
    merge(data, size, true);
    return 0;
}
