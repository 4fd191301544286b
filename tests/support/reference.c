#include "support/reference.h"

#include "support/graphs.h"
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { LINE_BYTES = 1024 };

reference_table open_reference(void)
{
    return (reference_table){open_shared("reference/values.tsv"), NULL};
}

static fourcolor_instance *generated(const char *arguments)
{
    static const char *const FAMILIES[][2] = {{"gp ", "petersen"},
                                              {"hc ", "honeycomb"},
                                              {"sq ", "square"},
                                              {"sqoct ", "square-octagon"},
                                              {"leap ", "fullerene"}};
    for (size_t i = 0; i < sizeof FAMILIES / sizeof *FAMILIES; i++) {
        if (strstr(arguments, FAMILIES[i][0]) == arguments) {
            char recipe[LINE_BYTES];
            assert_true(snprintf(recipe, sizeof recipe, "%s%s", FAMILIES[i][1],
                                 strchr(arguments, ' ')) > 0);
            return generate_instance(recipe);
        }
    }
    return NULL;
}

static fourcolor_instance *stored(const char *name, unsigned long number)
{
    char path[LINE_BYTES];
    assert_true(snprintf(path, sizeof path, "reference/%s", name) > 0);
    FILE *file = open_shared(path);
    assert_non_null(file);
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_int_equal(fourcolor_reader_open_file(reader, file, name), FOURCOLOR_OK);
    for (unsigned long i = 0; i < number; i++) {
        assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
    }
    fourcolor_reader_free(reader);
    assert_int_equal(fclose(file), 0);
    return instance;
}

bool next_reference(reference_table *table, const char *quantity, reference_row *row)
{
    fourcolor_instance_free(table->instance);
    table->instance = NULL;
    char line[LINE_BYTES];
    while (table->file && fgets(line, sizeof line, table->file)) {
        char *rest = NULL;
        const char *name = strtok_r(line, "\t", &rest);
        const unsigned long number = strtoul(strtok_r(NULL, "\t", &rest), NULL, 10);
        if (strcmp(strtok_r(NULL, "\t", &rest), quantity) == 0) {
            const char *space = strchr(name, ' ');
            table->instance = space ? generated(space + 1) : stored(name, number);
        }
        if (table->instance) {
            *row = (reference_row){table->instance, (double)logl(strtold(rest, NULL))};
            return true;
        }
    }
    if (table->file) {
        assert_int_equal(fclose(table->file), 0);
        table->file = NULL;
    }
    return false;
}
