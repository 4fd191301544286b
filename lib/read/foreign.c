/* What people hand over by mistake, and what to do about each. */
#include "read/reader.h"

typedef struct foreign {
    const char *start;
    const char *advice;
} foreign;

#define CONVERT ", which is not read; write the graph as sparse6 or as an edge list"

static const foreign BY_BYTES[] = {
    {"\x1F\x8B", "compressed by gzip; pipe it through zcat"},
    {"BZh91AY&SY", "compressed by bzip2; pipe it through bzcat"},
    {"\xFD"
     "7zXZ",
     "compressed by xz; pipe it through xzcat"},
    {"\x28\xB5\x2F\xFD", "compressed by zstd; pipe it through zstdcat"},
    {"PK\x03\x04", "a zip archive or a workbook; unpack it, or save the sheet as CSV"},
    {"\xD0\xCF\x11\xE0", "a workbook; save the sheet as CSV"},
    {"\x93NUMPY", "a NumPy array; write it with numpy.savetxt"},
    {"\xFF\xFE", "UTF-16; save it as UTF-8, or pipe it through iconv -f UTF-16 -t UTF-8"},
    {"\xFE\xFF", "UTF-16; save it as UTF-8, or pipe it through iconv -f UTF-16 -t UTF-8"},
    {">>edge_code", "edge_code, which is not read; ask plantri for graph6 (-g) or planar_code"},
    {">>multi_code", "multi_code" CONVERT},
};

static const foreign BY_FIRST_LINE[] = {
    {"<?xml", "XML, such as GraphML or GEXF" CONVERT},
    {"<graphml", "GraphML" CONVERT},
    {"<gexf", "GEXF" CONVERT},
    {"<!doctype", "a web page; download the file itself"},
    {"<html", "a web page; download the file itself"},
    {"graph [", "GML" CONVERT},
    {"creator \"", "GML" CONVERT},
    {"strict graph", "Graphviz DOT" CONVERT},
    {"strict digraph", "Graphviz DOT" CONVERT},
    {"digraph ", "a directed graph in Graphviz DOT" CONVERT},
    {"*vertices", "Pajek" CONVERT},
    {"*network", "Pajek" CONVERT},
    {"leda.graph", "LEDA" CONVERT},
    {"{\"", "JSON" CONVERT},
    {"version https://git-lfs", "a Git LFS pointer; fetch the file with git lfs pull"},
    {"```", "the fence of a Markdown code block; delete it and the closing one"},
    {">a ", "a message from nauty; keep standard error out of the file"},
};

fourcolor_status fourcolor__refuse_foreign_bytes(fc_input *input)
{
    for (size_t i = 0; i < sizeof BY_BYTES / sizeof *BY_BYTES; i++) {
        if (fourcolor__input_sees(input, BY_BYTES[i].start)) {
            return FC_REFUSE(input, "this is %s", BY_BYTES[i].advice);
        }
    }
    if (fc_peek(input, 0) == '\0' || (!fc_ends_line(fc_peek(input, 0)) && !fc_peek(input, 1))) {
        return FC_REFUSE(input, "this is UTF-16 or binary; save it as UTF-8 text, or for "
                                "planar_code without a header name that format");
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__refuse_foreign_line(fc_input *input, fc_text line)
{
    line = fourcolor__trim(line);
    for (size_t i = 0; i < sizeof BY_FIRST_LINE / sizeof *BY_FIRST_LINE; i++) {
        if (fourcolor__starts_with(line, BY_FIRST_LINE[i].start)) {
            return FC_REFUSE(input, "this is %s", BY_FIRST_LINE[i].advice);
        }
    }
    if (fourcolor__starts_with(line, "graph") && fourcolor__find_outside(line, '{') < line.length &&
        !fourcolor__starts_with(fc_text_from(line, line.length - 2), "{}")) {
        return FC_REFUSE(input, "this is Graphviz DOT" CONVERT);
    }
    return fourcolor__is_one_of(line, "{|[") ? FC_REFUSE(input, "this is JSON" CONVERT)
                                             : FOURCOLOR_OK;
}
