/* Input that must be read, and the graphs in it. */
#include "reading.h"

#define BINARY(bytes) .text = (bytes), .size = sizeof(bytes) - 1
#define READS(input, ...)                                                                          \
    {                                                                                              \
        .text = (input), .graphs = __VA_ARGS__                                                     \
    }

const sample SOUND_SAMPLES[] = {
    READS("", ""),
    READS("# nothing\n", ""),

    READS("?\n@\nA?\nA_\n", "graph6 0:; graph6 1:; graph6 2:; graph6 2: 0-1"),
    READS("DQc\n", "graph6 5: 0-2 0-4 1-3 3-4"),
    READS("~??Bg\n", "graph6 3: 0-1 1-2"),
    READS("B~\n", "graph6 3: 0-1 0-2 1-2"),
    READS(">>graph6<<", ""),
    READS(">>graph6<<Bg\n>>SPARSE6<<\n:An\n", "graph6 3: 0-1 1-2; sparse6 2: 0-1"),
    READS("Some paths\n>>graph6<<Bg\n", "graph6 3: 0-1 1-2"),
    READS("# made by hand\nBg\n# and\nBo\n", "graph6 3: 0-1 1-2; graph6 3: 0-1 0-2"),
    /* 36 vertices start with the 'c' of a DIMACS comment. */
    READS("c_???????????????????????????????????????????????????????????????????????????????????"
          "????????????????????@\n",
          "graph6 36: 0-1 34-35"),
    READS(":Fa@x^\n", "sparse6 7: 0-1 0-2 1-2 5-6"),
    READS(":CcJ\n:CcN\n", "sparse6 4: 0-1 0-2 1-2; sparse6 4: 0-1 0-2 1-2 3-3"),
    READS(":@\n:@N\n:@^\n:?\n", "sparse6 1:; sparse6 1: 0-0; sparse6 1: 0-0; sparse6 0:"),
    READS(":A_\n;n\n;n\n;\n", "sparse6 2: 0-1; sparse6 2:; sparse6 2: 0-1; sparse6 2: 0-1"),
    READS("Bg\n;f\n", "graph6 3: 0-1 1-2; sparse6 3: 1-2"),
    READS(":~~???~??\n", "sparse6 258048:"),
    READS(":Fa@", "sparse6 7: 0-1 0-2 1-2", .message = "in:1: no line end"),

    READS("c\nc two\np edge 5 2\ne 1 2\nc more\ne 3 2\n", "dimacs 5: 1-2 2-3"),
    READS("P  EDGES 2 1\nE 1 2\n", "dimacs 2: 1-2"),
    READS("Queen graph\np col 2 1\nd 2 1\nv 0 0\ne 1 2 0.5\n", "dimacs 2: 1-2"),
    READS("p,edge,3,1\ne,1,3,\n,,,\n", "dimacs 3: 1-3"),
    READS("p edge 2 2\ne 1 2\ne 2 1\n", "dimacs 2: 1-2"),
    READS("p edge 2 1\ne 1 2\ne 2 1\n", "dimacs 2: 1-2"),
    READS("p edge 3 4\ne 1 2\ne 2 3\n", "dimacs 3: 1-2 2-3", .message = "each edge twice"),
    READS("p edge 2 1\nn 1 5\ne 2 2\n", "dimacs 2: 2-2", .message = "weights"),
    READS("p edge 1 0\nc next\np tw 3 2\n1 2\n3 3\n", "dimacs 1:; pace 3: 1-2 3-3"),
    READS("Title\np ds 2 1\n1\t2\n", "pace 2: 1-2", .format = "PACE", .vertices = 2),

    READS("2 1\n0 1\n2 3\n", "edges 4: 0-1 1-2 2-3"),
    READS("10 500\n500 7\n7 7\n", "edges 3: 10-500 500-7 7-7"),
    READS("-1 99999999999999999999\n-1 -2\n", "edges 3: -1-99999999999999999999 -1--2"),
    READS("1 2\n2 4\n", "edges 6: 1-2 2-4", .vertices = 6),
    READS("a b\n", "edges 3: a-b", .vertices = 3),
    READS("# no edges\n", "edges 2:", .vertices = 2),
    READS("0 1 {}\n1 2 {'note': 'a) b, c', 'w': 1.5}\n", "edges 3: 0-1 1-2"),
    READS("(0, 0) (0, 1) {}\n(0, 1) ((1, 2), 'x)') {}\n",
          "edges 3: (0, 0)-(0, 1) (0, 1)-((1, 2), 'x)')"),
    READS("(0, 0),(0, 1),{}\n(0, 1),(1, 1),{}\n", "edges 3: (0, 0)-(0, 1) (0, 1)-(1, 1)"),
    READS("0 1 1.5\n1 2 2e-3\n", "edges 3: 0-1 1-2", .message = "weight"),
    READS("0 1 1.5 x\n1 2 0 y\n", "edges 3: 0-1 1-2", .format = "edges"),
    READS("0,0 0,1\n0,1 1,1\n", "edges 3: 0,0-0,1 0,1-1,1", .format = "edges"),
    READS("% konect\nx#1 y # why\ny z\n", "edges 3: x#1-y y-z"),
    READS("# Nodes: 3 Edges: 2\n# FromNodeId\tToNodeId\n0\t1\n1\t\t0\n1 2\n", "edges 3: 0-1 1-2"),
    READS("# Nodes: 9 Edges: 1\n0\t1\n", "edges 2: 0-1", .message = "9 nodes"),
    READS("New York\tRome\nRome\tSan Jose\n", "edges 3: New York-Rome Rome-San Jose"),
    READS("\"New York\" Rome\nRome \"5\"\" disk\"\n", "edges 3: New York-Rome Rome-5\" disk"),
    READS("chr1:10 chr2:20\nchr2:20 chr3:5\n", "edges 3: chr1:10-chr2:20 chr2:20-chr3:5"),
    READS("c d\nd e\ne p\n", "edges 4: c-d d-e e-p"),
    READS("u v\nv w\n", "edges 3: u-v v-w"),
    READS("node1 node2\nnode2 node3\n", "edges 3: node1-node2 node2-node3"),
    READS("a\x1B[1m b\nb \xE9t\xE9\n", "edges 3: a\x1B[1m-b b-\xE9t\xE9"),
    READS("1;2;0,5\n2;3;1\n", "edges 3: 1-2 2-3", .message = "weight"),
    READS("sep=;\n1;2\n2;3\n", "edges 3: 1-2 2-3"),
    READS("00 01\n01 11\n", "edges 3: 00-01 01-11"),
    READS("1 01\n1 2\n2 3\n", "edges 4: 1-01 1-2 2-3", .message = "'01' and '1' are two"),
    READS("1.0,2.0\n2.0,3.0\n", "edges 3: 1.0-2.0 2.0-3.0"),
    READS("hub 1\nhub 2\n", "edges 3: hub-1 hub-2", .message = "'hub' stands among numbers"),
    READS("ann bob\ncat dan\n", "edges 4: ann-bob cat-dan", .message = "no other line"),
    READS("Rome,Oslo\nOslo,ROME.\n", "edges 3: Rome-Oslo Oslo-ROME.", .message = "look alike"),
    READS("a b,cd ef\ncd\xC2\xA0"
          "ef,a b\n",
          "edges 3: a b-cd ef a b-cd\xC2\xA0"
          "ef",
          .message = "look alike"),
    READS("x \xC3\xA9\nx e\xCC\x81\n", "edges 3: x-\xC3\xA9 x-e\xCC\x81", .message = "two ways"),
    READS("3 2\n1 2\n2 3\n", "edges 3: 1-2 2-3", .format = "edges"),
    READS("0 1\n1 0\n", "edges 2: 0-1"),

    READS("Source,Target,Weight\n1,2,\"0,5\"\n2,3\n,,\n", "csv 3: 1-2 2-3"),
    READS("Bonds, 2024\nExported: today\n\nweight ; TO ; From\n0,5;b;a\n", "csv 2: a-b"),
    READS("Edges\nsource target\n0 1 {}\n", "csv 2: 0-1"),
    READS("Edges from Monday to Friday\nsrc dst\n0 1\n", "csv 2: 0-1"),
    READS(",source,target\n0,a,b\n1,b,c\n", "csv 3: a-b b-c"),
    READS("target,source,\nb,a,0\n", "csv 2: a-b"),
    READS("\tsource\ttarget\n0\ta\tb\n", "csv 2: a-b"),
    READS("\"\",\"from\",\"to\"\n\"1\",\"a, b\", \"c\"\n", "csv 2: a, b-c"),
    READS("from|to\nFlat #3|b\n# done\n", "csv 2: Flat #3-b"),
    READS("a start\nstart end\nx y\n", "csv 2: x-y",
          .message = "in:1: the next line is taken for a header"),
    READS("from,to\n1,2\n", "csv 2: 1-2", .format = "edges"),
    READS("1,2\n2,3\n", "csv 3: 1-2 2-3", .format = "csv"),
    READS("Source,Target,Type\n1,2,Directed\n", "csv 2: 1-2", .message = "directions"),
    READS("u v\n1 2\n", "csv 2: 1-2"),
    READS("id,atom_i,atom_j\n7,1,2\n", "csv 2: 1-2"),
    READS("node1,node2\nann,bob\n", "csv 2: ann-bob"),
    READS("who,whom\nann,bob\n", "csv 2: ann-bob", .format = "csv"),
    READS(",0,1\n0,a,b\n", "csv 2: a-b", .format = "csv"),
    READS("from,to\n#a,#b\n", "csv 2: #a-#b", .format = "csv"),
    READS("source,target\n", "csv 3:", .vertices = 3),

    READS("0 1 2\n1 2\n2\n9\n", "adjlist 4: 0-1 0-2 1-2"),
    READS("#-c\n# GMT Sat Jan  2\n# \n0 1\n1 2\n2\n", "adjlist 3: 0-1 1-2"),
    READS("#-c\n# GMT Sat Jan  2\n# \nEdge\n(0, 0) (0, 1)\n(0, 1)\n", "adjlist 3: (0, 0)-(0, 1)"),
    READS("a,b,c\nb\nc\n", "adjlist 3: a-b a-c"),
    READS("1 2 3\n", "adjlist 3: 1-2 1-3", .format = "adjlist"),

    READS("1: 2 3\n2: 1\n3: 1\n4:\n\n1: 2\n2: 1\n", "adjacency 4: 1-2 1-3; adjacency 2: 1-2"),
    READS("My graph\n1: 2\n2: 1\n", "adjacency 2: 1-2"),
    READS("a: b\nb: a\n1: 2\n2: 1\n", "adjacency 4: a-b 1-2"),
    READS("1:2,3\n2:1\n3:1\n", "adjacency 3: 1-2 1-3"),
    READS("ann: bob\nbob: ann\n", "adjacency 2: ann-bob"),
    READS(
        "\nGraph 1, order 3.\n  0 : 1\n     2;\n  1 : 0;\n  2 : 0;\n\nGraph 2, order 1.\n  0 : ;\n",
        "adjacency 3: 0-1 0-2; adjacency 1:"),
    READS("1: 2\n2:\n", "adjacency 2: 1-2", .format = "adjacency", .message = "not listed"),

    READS("0 1 1\n1 0 0\n1 0 0\n\n0 1\n1 0\n\n0\n", "matrix 3: 1-2 1-3; matrix 2: 1-2; matrix 1:"),
    READS("0.0e+00,1.0e+00,0.0\n1.0,0,0\n-0.0,0,0\n", "matrix 3: 1-2"),
    READS("Matrix\n0 1 0\n1 0 0\n0 0 0\n", "matrix 3: 1-2"),
    READS("0 2 0\n2 0 0.5\n0 0.5 0\n", "matrix 3: 1-2 2-3"),
    READS("Graph 1, order 3.\n010\n101\n010\n", "matrix 3: 0-1 1-2"),
    READS("Friends\n,a,b,c d\na,0,1,0\nb,1,0,1\nc d,0,1,0\n", "matrix 3: a-b b-c d"),
    READS("1 0 0\n0 0 0\n0 0 0\n", "matrix 3: 1-1", .message = "diagonal"),
    READS("0 0\n0 0\n", "matrix 2:", .format = "matrix"),

    READS("%%MatrixMarket matrix coordinate pattern symmetric\n% c\n4 4 2\n2 1\n3 1\n",
          "mtx 4: 1-2 1-3"),
    READS("Title\n%matrixmarket MATRIX Coordinate Real General\n3 3 3\n1 2 1e-999\n2 1 -.5\n"
          "1 3 -0.0e5\n",
          "mtx 3: 1-2"),
    READS("%%MatrixMarket matrix coordinate complex hermitian\n3 3 2\n2 1 0 1\n3 1 0 0\n",
          "mtx 3: 1-2"),
    READS("%%MatrixMarket matrix array integer symmetric\n3 3\n0\n0\n1\n0\n1\n0\n"
          "%%MatrixMarket matrix array real skew-symmetric\n3 3\n1\n0\n2\n"
          "%%MatrixMarket matrix array real general\n2 2\n0\n1\n1\n0\n",
          "mtx 3: 1-3 2-3; mtx 3: 1-2 2-3; mtx 2: 1-2"),

    {BINARY(">>planar_code<<\3\2\0\1\3\0\2\0>>planar_code<<\1\0"),
     .graphs = "planar_code 3: 1-2 2-3; planar_code 1:"},
    {BINARY(">>planar_code<<\0\0\2\0\2\0\0\0\1\0\0"), .graphs = "planar_code 2: 1-2"},
    {BINARY(">>planar_code le<<\0\2\0\2\0\0\0\1\0\0\0\1\1\1\0"),
     .graphs = "planar_code 2: 1-2; planar_code 1: 1-1"},
    {BINARY("\15\15\12\0\0\0\0\0\0\0\0\0\1\0\0\0\1\0"), .graphs = "planar_code 13: 1-10 1-13",
     .format = "planar_code"},
};

const size_t SOUND_SAMPLE_COUNT = COUNT_OF(SOUND_SAMPLES);
