/* Shard lines as each format version wrote them, for C60. Users keep these: never edit one. */
#include "support/support.h"

#include <string.h>

static const char *const VERSION_1_SLICES[] = {
    "{\"fourcolor_shard\":1,\"shard\":0,\"shards\":2,\"vertices\":60,\"edges\":90,\"jo"
    "b\":\"a6a94c9a5f134b6d\",\"plan\":\"987a14748758e4f1\",\"tolerance\":3,\"eps\":\"0"
    "000000000000000\",\"formula\":0,\"tight\":0,\"method\":3,\"status\":0,\"whole\":["
    "\"4048718fdc5587b3\",\"40508d15351367ba\"],\"value_count\":2,\"values\":[{\"ln\""
    ":[\"0000000000000000\",\"0000000000000000\"],\"ln_estimate\":\"00000000000000"
    "00\",\"exact\":\"1\"},{\"ln\":[\"404c9be39aaa23ff\",\"404c9be39aaa2408\"],\"ln_est"
    "imate\":\"404c9be39aaa2404\",\"exact\":\"7069863662920679029221840\"}],\"check"
    "\":\"d6cce10671b38539\"}",
    "{\"fourcolor_shard\":1,\"shard\":1,\"shards\":2,\"vertices\":60,\"edges\":90,\"jo"
    "b\":\"a6a94c9a5f134b6d\",\"plan\":\"987a14748758e4f1\",\"tolerance\":3,\"eps\":\"0"
    "000000000000000\",\"formula\":0,\"tight\":0,\"method\":3,\"status\":0,\"whole\":["
    "\"4048718fdc5587b3\",\"40508d15351367ba\"],\"value_count\":2,\"values\":[{\"ln\""
    ":[\"0000000000000000\",\"0000000000000000\"],\"ln_estimate\":\"00000000000000"
    "00\",\"exact\":\"1\"},{\"ln\":[\"fff0000000000000\",\"fff0000000000000\"],\"ln_est"
    "imate\":\"fff0000000000000\",\"exact\":\"0\"}],\"check\":\"12bfb26401a18d34\"}",
};

static const char *const VERSION_1_TERMS[] = {
    "{\"fourcolor_shard\":1,\"shard\":0,\"shards\":2,\"vertices\":60,\"edges\":90,\"jo"
    "b\":\"edb34c5ac72a4123\",\"plan\":\"84c13929e46778a3\",\"tolerance\":0,\"eps\":\"3"
    "f847ae147ae147b\",\"formula\":0,\"tight\":0,\"method\":2,\"status\":0,\"whole\":["
    "\"4048718fdc5587b3\",\"40508d15351367ba\"],\"value_count\":1,\"values\":[{\"ln\""
    ":[\"404ca250a656e605\",\"404ca3871eb1b1e7\"],\"ln_estimate\":\"404ca2ebe2844b"
    "f6\",\"exact\":null}],\"check\":\"b6d780b832eba720\"}",
    "{\"fourcolor_shard\":1,\"shard\":1,\"shards\":2,\"vertices\":60,\"edges\":90,\"jo"
    "b\":\"edb34c5ac72a4123\",\"plan\":\"84c13929e46778a3\",\"tolerance\":0,\"eps\":\"3"
    "f847ae147ae147b\",\"formula\":0,\"tight\":0,\"method\":2,\"status\":0,\"whole\":["
    "\"4048718fdc5587b3\",\"40508d15351367ba\"],\"value_count\":1,\"values\":[{\"ln\""
    ":[\"bfae644e45911650\",\"bfa9a45216453ce7\"],\"ln_estimate\":\"bfac04502deb29"
    "9c\",\"exact\":null}],\"check\":\"1e741efa8156975a\"}",
};

static fourcolor_result *merged(const char *const lines[2])
{
    fourcolor_merger *merger = fourcolor_merger_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    for (size_t i = 0; i < 2; i++) {
        assert_int_equal(fourcolor_merger_add(merger, lines[i], strlen(lines[i])), FOURCOLOR_OK);
    }
    assert_int_equal(fourcolor_merger_finish(merger, result), FOURCOLOR_OK);
    fourcolor_merger_free(merger);
    assert_true(fourcolor_result_met(result));
    assert_int_equal(fourcolor_result_vertices(result), 60);
    assert_int_equal(fourcolor_result_edges(result), 90);
    assert_encloses_count(result, 7069863662920679029221840.0L);
    return result;
}

static void version_1_still_merges(void **state)
{
    (void)state;
    fourcolor_result *result = merged(VERSION_1_SLICES);
    assert_string_equal(fourcolor_result_exact(result), "7069863662920679029221840");
    fourcolor_result_free(result);
    result = merged(VERSION_1_TERMS);
    assert_int_equal(fourcolor_result_method(result), FOURCOLOR_FLOW);
    fourcolor_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(version_1_still_merges)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
