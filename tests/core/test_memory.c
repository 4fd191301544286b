/* Failing allocations and threads, memory limits, and a small stack. */
#include "core/scenario.h"
#include "support/graphs.h"
#include "support/heap.h"

#include <errno.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

/* Every one of the first calls, and a sample of the rest unless the effort is raised. */
static size_t next_call(size_t call)
{
    return call + 1 + call / test_rounds(60);
}

static void fail_each_allocation_of(request *asked)
{
    for (unsigned variant = 0; variant < 2; variant++) {
        bool reached = true;
        for (size_t call = 1; reached; call = next_call(call)) {
            heap own = {.keeps_failing = variant};
            fourcolor_options_set_allocator(asked->options, heap_allocate, &own);
            assert_int_equal(fourcolor_options_set_threads(asked->options, 1 + variant), 0);
            fourcolor_result *result = fourcolor_result_new(asked->options);
            own.failing_call = own.calls + call;
            const fourcolor_status status = request_solve(asked, result);
            reached = own.calls >= own.failing_call;
            assert_true(status == FOURCOLOR_OK || (reached && status == FOURCOLOR_NO_MEMORY));
            assert_true(status == FOURCOLOR_OK || fourcolor_result_message(result)[0]);
            assert_consistent(result, asked->exact);
            own.failing_call = 0;
            if (call % 16 == 1) {
                assert_int_equal(request_solve(asked, result), FOURCOLOR_OK);
            }
            fourcolor_result_free(result);
            assert_int_equal(own.held, 0);
        }
    }
}

static void solving_survives_each_failed_allocation(void **state)
{
    (void)state;
    for_each_request(fail_each_allocation_of);
}

static fourcolor_status shard_and_merge(fourcolor_instance *instance, fourcolor_options *options,
                                        fourcolor_merger *merger, fourcolor_result *result)
{
    for (uint32_t shard = 0; shard < 2; shard++) {
        assert_int_equal(fourcolor_options_set_shard(options, shard, 2), 0);
        fourcolor_status status = fourcolor_count(instance, options, result);
        if (status == FOURCOLOR_OK) {
            const char *line = fourcolor_result_shard(result);
            status = fourcolor_merger_add(merger, line, strlen(line));
        }
        if (status != FOURCOLOR_OK) {
            return status;
        }
    }
    return fourcolor_merger_finish(merger, result);
}

static void shards_survive_each_failed_allocation(void **state)
{
    (void)state;
    fourcolor_instance *instance = generate_instance("prism 50");
    fourcolor_options *options = fourcolor_options_new();
    fourcolor_result *exact = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_count(instance, NULL, exact), FOURCOLOR_OK);
    bool reached = true;
    for (size_t call = 2; reached; call++) {
        heap own = {.failing_call = call / 2, .keeps_failing = call % 2};
        fourcolor_options_set_allocator(options, heap_allocate, &own);
        fourcolor_merger *merger = fourcolor_merger_new(options);
        fourcolor_result *result = fourcolor_result_new(options);
        const fourcolor_status status = merger && result
                                            ? shard_and_merge(instance, options, merger, result)
                                            : FOURCOLOR_NO_MEMORY;
        reached = own.calls >= own.failing_call;
        if (status == FOURCOLOR_OK) {
            assert_string_equal(fourcolor_result_exact(result), fourcolor_result_exact(exact));
        } else {
            assert_true(reached && status == FOURCOLOR_NO_MEMORY);
        }
        fourcolor_merger_free(merger);
        fourcolor_result_free(result);
        assert_int_equal(own.held, 0);
    }
    fourcolor_result_free(exact);
    fourcolor_options_free(options);
    fourcolor_instance_free(instance);
}

static void halve_the_limit_of(request *asked)
{
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(fourcolor_options_set_time_limit(asked->options, 0.2), 0);
    for (size_t limit = 1 << 22; limit >= 64; limit /= 2) {
        heap own = {0};
        fourcolor_options_set_allocator(asked->options, heap_allocate, &own);
        assert_int_equal(fourcolor_options_set_memory_limit(asked->options, limit), 0);
        const fourcolor_status status = request_solve(asked, result);
        assert_true(status == FOURCOLOR_OK || status == FOURCOLOR_MEMORY_LIMIT ||
                    status == FOURCOLOR_TIME_LIMIT || status == FOURCOLOR_OUT_OF_REACH);
        assert_true(own.peak <= limit);
        assert_int_equal(own.held, 0);
        assert_true(isfinite(fourcolor_result_ln_upper(result)));
        assert_consistent(result, asked->exact);
    }
    fourcolor_result_free(result);
}

static void a_small_limit_holds_and_leaves_a_true_answer(void **state)
{
    (void)state;
    for_each_request(halve_the_limit_of);
}

/* The linker sends the library's pthread_create here. */
static int threads_allowed = INT32_MAX;

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names. */
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *context);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*start)(void *), void *context)
{
    return threads_allowed-- > 0 ? __real_pthread_create(thread, attributes, start, context)
                                 : EAGAIN;
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static void deny_threads_to(request *asked)
{
    fourcolor_result *alone = fourcolor_result_new(NULL);
    fourcolor_result *result = fourcolor_result_new(NULL);
    assert_int_equal(request_solve(asked, alone), FOURCOLOR_OK);
    assert_int_equal(fourcolor_options_set_threads(asked->options, 4), 0);
    for (int allowed = 0; allowed < 2; allowed++) {
        threads_allowed = allowed;
        assert_int_equal(request_solve(asked, result), FOURCOLOR_OK);
        assert_identical(result, alone);
    }
    threads_allowed = INT32_MAX;
    fourcolor_result_free(alone);
    fourcolor_result_free(result);
}

static void threads_that_cannot_start_change_nothing(void **state)
{
    (void)state;
    for_each_request(deny_threads_to);
}

static void *solve_on_thread(void *context)
{
    request *asked = context;
    return request_solve(asked, asked->exact) == FOURCOLOR_OK ? context : NULL;
}

static void a_long_path_needs_little_stack(void **state)
{
    (void)state;
    const size_t length = test_rounds(1000000) > 1000000 ? 1000000 : test_rounds(1000000);
    char recipe[32];
    (void)snprintf(recipe, sizeof recipe, "path %zu", length);
    const scenario plan = {.target = COUNT};
    request asked = {&plan, generate_instance(recipe), fourcolor_options_new(),
                     fourcolor_result_new(NULL)};
    pthread_attr_t small_stack;
    assert_int_equal(pthread_attr_init(&small_stack), 0);
    assert_int_equal(pthread_attr_setstacksize(&small_stack, 256 << 10), 0);
    assert_int_equal(fourcolor_options_set_tolerance(asked.options, FOURCOLOR_LN_EPS, 0.01), 0);
    for (unsigned variant = 0; variant < 4; variant++) {
        const bool is_hard_core = variant == 3;
        const fourcolor_method method = is_hard_core ? FOURCOLOR_AUTO : (fourcolor_method)variant;
        assert_int_equal(fourcolor_options_set_method(asked.options, method), 0);
        assert_int_equal(
            fourcolor_instance_set_model(asked.instance, (fourcolor_model)is_hard_core, 4), 0);
        pthread_t thread;
        void *solved;
        assert_int_equal(pthread_create(&thread, &small_stack, solve_on_thread, &asked), 0);
        assert_int_equal(pthread_join(thread, &solved), 0);
        assert_non_null(solved);
        const long double n = (long double)length;
        const long double ln = is_hard_core ? (n + 2) * logl((1 + sqrtl(5)) / 2) - logl(5) / 2
                                            : logl(4) + (n - 1) * logl(3);
        assert_true(fourcolor_result_ln_lower(asked.exact) <= ln &&
                    ln <= fourcolor_result_ln_upper(asked.exact));
    }
    pthread_attr_destroy(&small_stack);
    fourcolor_result_free(asked.exact);
    fourcolor_options_free(asked.options);
    fourcolor_instance_free(asked.instance);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(solving_survives_each_failed_allocation),
        cmocka_unit_test(shards_survive_each_failed_allocation),
        cmocka_unit_test(a_small_limit_holds_and_leaves_a_true_answer),
        cmocka_unit_test(threads_that_cannot_start_change_nothing),
        cmocka_unit_test(a_long_path_needs_little_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
