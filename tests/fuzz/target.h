/* A fuzz target fails by a cmocka assertion, under libFuzzer and under replay.c alike. */
#ifndef TEST_FUZZ_TARGET_H
#define TEST_FUZZ_TARGET_H

#include "support/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
