#include "reading.h"

#include "model/instance.h"

#include <string.h>

static const char NUMBERED[] = "p edge 3 0\n";
static const char NAMED[] = "from,to\nNew York,\"(0, 1)\"\nchr:7,New York\n";

typedef struct lists_case {
    const char *graph, *text;
    const char *lists; /* "vertex:bits" in hexadecimal, or NULL if the text is refused */
    const char *message;
} lists_case;

static const lists_case CASES[] = {
    {NUMBERED, "1: 1 2 4\n3: 3\n", "0:b 2:4", ""},
    {NUMBERED, "\xEF\xBB\xBF# lists\r\n\r\n1 :1,2;4 # three\r3:\t3.0", "0:b 2:4", ""},
    {NUMBERED, "1: [1, 2, 4]\n\"3\": {3},\n", "0:b 2:4", ""},
    {NUMBERED, "1,1,2,4\n3,3,,\n,,,\n", "0:b 2:4", ""},
    {NUMBERED, "1 1,2,4\n3\t3\n", "0:b 2:4", ""},
    {NUMBERED, "My lists: 2024\n\nVertex: Colours\n1: 1 2 4\n3: 3\n", "0:b 2:4", ""},
    {NUMBERED, "Title\nnode;colors\n1;1,2,4\n3;\"3\"\n", "0:b 2:4", ""},
    {NUMBERED, ",allowed colours,vertex,seen\n0,\"1,2,4\",1,10:30\n1,3,3,\n", "0:b 2:4", ""},
    {NUMBERED, "vertex,color1,color2\n1,1,2,4\n3,3\n", "0:b 2:4", ""},
    {NAMED, "New York: 1\n(0, 1): 2\nchr:7: 3 4\n", "0:1 1:2 2:c", ""},
    {NAMED, "New York,1\n(0, 1) 2\n\"chr:7\",3,4\n", "0:1 1:2 2:c", ""},
    {NUMBERED, "2: 1 2\n2: 2 3\n", "1:3 1:6", "in:2: a second list"},
    {NUMBERED, "2:\n", "1:0", "in:1: an empty list"},
    {NUMBERED, "1.0,1.0,2.0,4.0\n3e0,3\n", "0:b 2:4", ""},
    {NUMBERED, "", "", "no lists"},
    {NUMBERED, "vertex,colors\n", "", "no lists"},

    {NUMBERED, "1: 1\n2: 0 1\n", NULL, "in:2: '0' is no colour; write numbers from 1 to 4"},
    {NUMBERED, "1: 5\n", NULL, "in:1: '5' is no colour"},
    {NUMBERED, "1: 1-3\n", NULL, "'1-3' is no colour"},
    {NUMBERED, "1: 1.2\n", NULL, "'1.2' is no colour"},
    {NUMBERED, "1,2,#N/A\n", NULL, "'#N/A' is no colour"},
    {NUMBERED, "1: 2 #N/A\n", NULL, "'#N/A' is no colour"},
    {NUMBERED, "0: 1\n1: 2\n", NULL, "in:1: the graph has no vertex '0'"},
    {NUMBERED, "0: 1\nvertex,colors\n1: 2\n", NULL, "in:1: the graph has no vertex '0'"},
    {NUMBERED, "Title\n1: 2\n", NULL, "in:1: the graph has no vertex 'Title'"},
    {NUMBERED, "vertex,colors\n1,\n", NULL, "in:2: no colours"},
    {NUMBERED, "colors,vertex\n1,2,3\n", NULL, "in:2: more columns"},
    {NUMBERED,
     "\xFF\xFE"
     "1",
     NULL, "UTF-16"},
};

static void assert_lists(fourcolor_instance *instance, const lists_case *expected)
{
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    (void)fourcolor_reader_open_buffer(reader, expected->text, strlen(expected->text), "in");
    const fourcolor_status status = fourcolor_reader_lists(reader, instance);
    const char *message = fourcolor_reader_message(reader);
    char lists[256] = "";
    for (size_t i = 0; i < instance->restriction_count; i++) {
        (void)sprintf(lists + strlen(lists), "%s%u:%x", i > 0 ? " " : "",
                      instance->restrictions[i].vertex,
                      (unsigned)instance->restrictions[i].allowed);
    }
    if (status != (expected->lists ? FOURCOLOR_OK : FOURCOLOR_BAD_INPUT) ||
        strcmp(lists, expected->lists ? expected->lists : "") != 0 ||
        !strstr(message, expected->message) || (message[0] == '\0') != !expected->message[0]) {
        fail_msg("\n%s\ngave status %d, '%s' and '%s'", expected->text, status, lists, message);
    }
    fourcolor_reader_free(reader);
    fourcolor_instance_free(instance);
}

static void lists_read_as_stated(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        assert_lists(instance_from(CASES[i].graph), &CASES[i]);
    }
}

static void independent_sets_take_in_and_out(void **state)
{
    (void)state;
    static const lists_case STATES[] = {
        {NUMBERED, "1: IN\n2: out\n3: in out\n", "0:2 1:1 2:3", ""},
        {NUMBERED, "1: 1\n", NULL, "write 'in' or 'out'"},
    };
    for (size_t i = 0; i < COUNT_OF(STATES); i++) {
        fourcolor_instance *instance = instance_from(NUMBERED);
        assert_int_equal(fourcolor_instance_set_model(instance, FOURCOLOR_INDEPENDENT_SETS, 0),
                         FOURCOLOR_OK);
        assert_lists(instance, &STATES[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lists_read_as_stated),
        cmocka_unit_test(independent_sets_take_in_and_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
