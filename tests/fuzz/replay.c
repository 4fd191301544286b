/* Runs a fuzz target on each file of a folder, with any compiler. */
#include "fuzz/target.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

static void replay_file(const char *folder, const char *name)
{
    static uint8_t bytes[1 << 16];
    char path[4096];
    (void)snprintf(path, sizeof path, "%s/%s", folder, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);

    /* Flush with the end of a block, so that a sanitizer sees a read past the input. */
    uint8_t *block = malloc(size + 1);
    assert_non_null(block);
    print_message("%s\n", name);
    LLVMFuzzerTestOneInput(memcpy(block + 1, bytes, size), size);
    free(block);
}

static void corpus_holds(void **state)
{
    DIR *folder = opendir(*state);
    assert_non_null(folder);
    size_t files = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (entry->d_name[0] != '.') {
            replay_file(*state, entry->d_name);
            files++;
        }
    }
    closedir(folder);
    assert_true(files > 0);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(corpus_holds, argv[argc - 1])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
