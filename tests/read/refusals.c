#include "reading.h"

#include <string.h>

#define REFUSES(input, ...)                                                                        \
    {                                                                                              \
        .text = (input), .graphs = "", .message = __VA_ARGS__                                      \
    }
#define BINARY(bytes, cause)                                                                       \
    {                                                                                              \
        .text = (bytes), .size = sizeof(bytes) - 1, .graphs = "", .message = (cause)               \
    }
#define MARKET "%%MatrixMarket matrix coordinate "

static const sample REFUSED[] = {
    BINARY("\x1F\x8B\x08\0\0", "in:1: this is compressed by gzip; pipe it through zcat"),
    BINARY("\xFF\xFEp\0 \0", "UTF-16"),
    BINARY("p\0 \0", "UTF-16"),
    BINARY("1 2\n2 3\0\n", "in:2: a zero byte"),
    REFUSES("PK\x03\x04", "CSV"),
    REFUSES("<?xml version='1.0'?>\n", "GraphML"),
    REFUSES("graph [\n  node [\n", "GML"),
    REFUSES("graph G {\n 1 -- 2\n}\n", "DOT"),
    REFUSES("{\"nodes\": []}\n", "JSON"),
    REFUSES("*Vertices 3\n", "Pajek"),
    REFUSES(">>edge_code<<", "edge_code"),
    REFUSES("&BP_\n", "underlyingg"),
    REFUSES(">>digraph6<<&BP_\n", "underlyingg"),

    REFUSES("Bgg\n", "in:1: the line is too long"),
    {.text = "Bg\r\n\r\nDQ\r\nBg\r\n",
     .graphs = "graph6 3: 0-1 1-2",
     .message = "in:3: the line is too short"},
    {.text = "Bg\nBg 12\n", .graphs = "graph6 3: 0-1 1-2", .message = "in:2: unexpected '1'"},
    REFUSES("Bgg\nBg\n>>graph6<<Bg\n", "in:1: the line is too long"),
    REFUSES("E|z\n", "in:1: the line is too short"),
    REFUSES(":Fa@,x^\n", "in:1: unexpected ','"),
    REFUSES(":\n", "number of vertices"),
    REFUSES(":~?\n", "number of vertices"),
    REFUSES(";n\n", "no graph before it"),
    REFUSES(":Fa@x^~\n", "past its last vertex"),
    REFUSES(":~?@c_\n", "cut short"),
    REFUSES("Bg\n", "has 3 vertices, not the 4", .vertices = 4),
    REFUSES("1 2\n", "unexpected '1'", .format = "graph6"),

    REFUSES("c sat\np cnf 2 1\n1 -2 0\n", "in:2: the problem 'cnf' is a CNF formula"),
    REFUSES("p sp 2 1\na 1 2 5\n", "directed"),
    REFUSES("p edge 4\n", "two whole numbers"),
    REFUSES("p edge 4 5\ne 1 2\n", "in:1: the header promises 5 edges, and 1 follow"),
    REFUSES("p edge 4 1\ne 1 2\ne 2 3\n", "promises 1 edges, and 2 follow"),
    REFUSES("p tw 4 2\n1 2\n", "promises 2 edges"),
    REFUSES("p edge 3 1\ne 0 1\n", "in:2: '0' is not a vertex"),
    REFUSES("p edge 3 1\ne 1 4\n", "'4' is not a vertex"),
    REFUSES("p edge 3 1\ne 1 4294967297\n", "is not a vertex"),
    REFUSES("p edge 3 1\ne 1 1.5\n", "'1.5' is not a vertex"),
    REFUSES("p edge 3 1\ne 1\n", "in:2: expected an edge"),
    REFUSES("p tw 3 1\n1 2 3\n", "expected an edge"),
    REFUSES("p edge 3 0\nf 1 2\n", "fix colours"),
    REFUSES("e 1 2\np edge 3 1\ne 2 3\n", "in:1: no problem line"),
    REFUSES("c only a comment\n", "no problem line", .format = "dimacs"),

    REFUSES("0 1\n1 2\n2\n", "in:3: '2' is no edge"),
    REFUSES("1,2\n,3\n", "in:2: ',3' is no edge"),
    REFUSES("Edges\n1 2\n", "in:1: 'Edges' is no edge"),
    REFUSES("New York Rome\nRome San Jose\n", "3 columns and no header"),
    REFUSES("Oslo Rome\nRome San Jose\n", "in:2: the number of columns changes"),
    REFUSES("0,a,b\n1,b,c\n", "3 columns and no header"),
    REFUSES("0 1 5\n1 2 7\n2\n", "in:3: the number of columns changes"),
    REFUSES("4 4\n0 1  0 2  1 3\n2 3\n", "number of columns changes"),
    REFUSES("1 -- 2\n", "delete the '--'"),
    REFUSES("1 2 0,5\n", "parted at the spaces"),
    REFUSES("My graph\n1 2\n2 3\n", "in:1: 'My' and 'graph'"),
    REFUSES("0,1\na,b\nb,c\n", "title or header"),
    REFUSES("u v\nann bob\n", "title or header"),
    REFUSES("4 2\n1 2\n2 3\n", "numbers of vertices and edges"),
    REFUSES("3 3 2\n1 2 1\n2 3 1\n", "numbers of vertices and edges"),
    REFUSES("0 0\n0 0\n", "two edges or a matrix"),
    REFUSES("1,2\n2,3\n3,1.0\n", "in:3: '1.0' and '1'"),
    REFUSES("1,2\n2,3\n3,NaN\n", "in:3: 'NaN'"),
    REFUSES("1,2\n2,3\n#N/A,3\n", "in:3: '#N/A'"),
    REFUSES("1 2\n2 3\n3 1\xC2\xA0\n", "in:3:"),
    REFUSES("1 2\n2 3\n", "has 3 vertices, not the 2", .vertices = 2),
    REFUSES("source,target\n", "no edges"),
    REFUSES("source,target\n(id),(id)\n1,2\n2,3\n", "in:2: '(id)'"),
    REFUSES("source,target\na,b\nsource,target\nb,c\n", "names a column and also a vertex"),
    REFUSES("source,target\nNew York, NY,Rome\n", "in:2: 3 columns, where the header has 2"),
    REFUSES("source,target,\nNew York, NY,Rome,\n", "in:2: 3 columns"),
    REFUSES("source,target\n\"a\nb\",c\n", "in:2: a quote is not closed"),
    REFUSES("a,b\nb,c\n", "in:1: 'b' names a column and also a vertex", .format = "csv"),
    REFUSES("source,target\n#a,#b\n", "edge or a comment"),

    REFUSES("Title\n0 1 2\n1\n2\n", "title or an isolated vertex"),
    REFUSES("#\n# GMT now\n#\n0 1 2\n1 2\n", "'2' has no line of its own"),
    REFUSES("#\n# GMT now\n#\n0 1\n1 {}\n1 0\n", "multiline"),
    REFUSES("1: 2 3\n2: 1 3\n", "in:1: vertex '3' has no line"),
    REFUSES("1: 2\n2:\n", "'1' lists '2'"),
    REFUSES("1: 2\n2: 1\n2: 1\n", "in:3: vertex '2' has a second line"),
    REFUSES("1: 2\n2 1\n", "in:2: '2 1' is not of the form"),
    REFUSES("Graph 1, order 3.\n0 : 1;\n1 : 0;\n", "promises 3 vertices"),
    REFUSES("Graph 1, order 3.\n3 2\n0 1  1 2\n", "in:2: a row of a matrix"),

    REFUSES("0 1 1\n1 0 1\n", "ends after 2 of its 3 rows"),
    REFUSES("0 1 1\n1 0 1\n0 1 0\n", "(1, 3)"),
    REFUSES("0 1 1 0\n1 0 x 0\n1 1 0 0\n0 0 0 0\n", "in:2: the entry 'x'"),
    REFUSES(",a,b,c\na,0,1,0\nc,0,1,0\nb,1,0,1\n", "in:3: row 'c' is out of place"),

    REFUSES("%%MatrixMarket vector\n", "expected a banner"),
    REFUSES(MARKET "pattern general\n2 3 0\n", "2 by 3"),
    REFUSES(MARKET "pattern general\n", "size line"),
    REFUSES(MARKET "pattern general\n2 2 1\n1 2\n", "directed"),
    REFUSES(MARKET "pattern symmetric\n3 3 2\n2 1\n", "in:2: the size line promises 2"),
    REFUSES(MARKET "pattern symmetric\n3 3 1\n2 1\n3 1\n", "in:4: more entries"),
    REFUSES(MARKET "real symmetric\n3 3 1\n2 1 0,5\n", "with a point"),
    REFUSES(MARKET "real symmetric\n3 3 1\n2 1 nan\n", "no number"),

    BINARY(">>planar_code<<\3\2\0\1", "in: graph 1: the planar_code is cut short"),
    BINARY(">>planar_code<<\2\3\0\1\0", "a neighbour 3 among 2"),
    BINARY(">>planar_code<<\2\2\0\0", "not listed in return"),
    BINARY("\2\2\0\1\0", "planar_code without a header"),
};

static void each_refusal_names_line_and_cause(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(REFUSED); i++) {
        assert_reads_as(&REFUSED[i], FOURCOLOR_BAD_INPUT);
    }
}

static void misuse_is_refused_and_the_reader_recovers(void **state)
{
    (void)state;
    fourcolor_reader *reader = fourcolor_reader_new(NULL);
    fourcolor_instance *instance = fourcolor_instance_new(NULL);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(fourcolor_reader_open_file(reader, NULL, "x"), FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(fourcolor_reader_open_buffer(reader, NULL, 1, "x"), FOURCOLOR_BAD_ARGUMENT);
    assert_int_equal(fourcolor_reader_set_vertices(reader, FOURCOLOR_MAX_VERTICES + 1),
                     FOURCOLOR_TOO_LARGE);
    assert_int_equal(fourcolor_reader_set_format(reader, "gml"), FOURCOLOR_BAD_ARGUMENT);
    assert_non_null(strstr(fourcolor_reader_message(reader), "planar_code"));

    assert_int_equal(fourcolor_reader_open_buffer(reader, "Bgg", 3, "x"), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_BAD_INPUT);
    assert_int_equal(fourcolor_reader_open_buffer(reader, "a b", 3, "x"), FOURCOLOR_OK);
    assert_int_equal(fourcolor_reader_next(reader, instance), FOURCOLOR_OK);
    assert_string_equal(fourcolor_reader_message(reader), "");
    fourcolor_instance_free(instance);
    fourcolor_reader_free(reader);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_refusal_names_line_and_cause),
        cmocka_unit_test(misuse_is_refused_and_the_reader_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
