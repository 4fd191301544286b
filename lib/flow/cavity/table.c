#include "flow/cavity/table.h"

/* Times a table's largest entry, this covers the rounding of anything formed from the table. */
static const double TABLE_ROUNDOFF = 0x1p-28;

/* The colours across the exits index a table, two bits each, and the first exit's are lowest. */
typedef struct tabling {
    const fc_field *field;
    const fc_patch *patch;
    fc_entry *table;
    double belief[FC_MOST_PATCH_NODES][FC_COLORS];
    /* By node and port: the earlier node that it leads to, or the node itself, and the edge. */
    unsigned earlier[FC_MOST_PATCH_NODES][3];
    fc_edge inner[FC_MOST_PATCH_NODES][3];
    size_t stride[FC_MOST_PATCH_NODES]; /* what the node's colour adds to an index */
    unsigned color[FC_MOST_PATCH_NODES];
    fc_edge outer[FC_MOST_EXITS];
    size_t steps;
} tabling;

/* Each pass over a table ends with this. */
static fourcolor_status poll_after(tabling *work, unsigned exits)
{
    return fc_poll_after(work->field->run, &work->steps, fc_table_size(exits));
}

static void describe(tabling *work)
{
    const fc_patch *patch = work->patch;
    for (unsigned place = 0; place < patch->node_count; place++) {
        (void)fourcolor__belief(work->field, patch->nodes[place], work->belief[place]);
        work->stride[place] = 0;
        for (unsigned port = 0; port < 3; port++) {
            const uint32_t slot = fc_slot(patch->nodes[place], port);
            const unsigned far =
                fc_place_in(patch, fc_node_of(fc_across(&work->field->network, slot)));
            work->earlier[place][port] = far < place ? far : place;
            if (far < place) {
                fourcolor__edge_at(work->field, slot, &work->inner[place][port]);
            }
        }
    }
    for (unsigned exit = 0; exit < patch->exit_count; exit++) {
        fourcolor__edge_at(work->field, patch->exits[exit], &work->outer[exit]);
        work->stride[fc_place_in(patch, fc_node_of(patch->exits[exit]))] += fc_table_size(exit);
    }
}

/* Adds up the patch's colourings, by the colours on the near side of the exits. */
static fourcolor_status enumerate(tabling *work, unsigned place, size_t index, double weight)
{
    if (place == work->patch->node_count) {
        work->table[index].of[work->color[0]] += weight;
        return fc_poll_at(work->field->run, work->steps++);
    }
    for (unsigned c = 0; c < FC_COLORS; c++) {
        work->color[place] = c;
        double next = weight * work->belief[place][c];
        for (unsigned port = 0; port < 3; port++) {
            const unsigned far = work->earlier[place][port];
            next *= far < place ? work->inner[place][port].factor[c][work->color[far]] : 1;
        }
        if (next > 0) {
            FC_TRY(enumerate(work, place + 1, index + c * work->stride[place], next));
        }
    }
    return FOURCOLOR_OK;
}

/* The first of the four entries in this line of a table, along the exit with this stride. */
static size_t line_start(size_t line, size_t stride)
{
    return (line & ~(stride - 1)) * FC_COLORS | (line & (stride - 1));
}

static fc_entry mean_along(const fc_entry *line, size_t stride, const double weight[FC_COLORS])
{
    fc_entry mean = {{0}};
    for (unsigned y = 0; y < FC_COLORS; y++) {
        for (unsigned c = 0; c < FC_COLORS; c++) {
            mean.of[c] += weight[y] * line[y * stride].of[c];
        }
    }
    return mean;
}

/* Indexes the table by the colour on the exit's far side, in place of its near side. */
static void cross_exit(const tabling *work, unsigned exit)
{
    const size_t stride = fc_table_size(exit);
    double factor[FC_COLORS][FC_COLORS];
    for (unsigned i = 0; i < FC_COLORS * FC_COLORS; i++) {
        factor[i % FC_COLORS][i / FC_COLORS] =
            work->outer[exit].factor[i / FC_COLORS][i % FC_COLORS];
    }
    for (size_t line = 0; line < fc_table_size(work->patch->exit_count) / FC_COLORS; line++) {
        fc_entry *start = work->table + line_start(line, stride);
        fc_entry crossed[FC_COLORS];
        for (unsigned y = 0; y < FC_COLORS; y++) {
            crossed[y] = mean_along(start, stride, factor[y]);
        }
        for (unsigned y = 0; y < FC_COLORS; y++) {
            start[y * stride] = crossed[y];
        }
    }
}

static void raise_to(fc_entry *most, const fc_entry *entry)
{
    for (unsigned c = 0; c < FC_COLORS; c++) {
        most->of[c] = fc_max(most->of[c], entry->of[c]);
    }
}

static void add_square(fc_entry *sum, double weight, const fc_entry *entry, const fc_entry *less)
{
    for (unsigned c = 0; c < FC_COLORS; c++) {
        sum->of[c] += weight * (entry->of[c] - less->of[c]) * (entry->of[c] - less->of[c]);
    }
}

/* The square of the swing at an earlier exit, of a table that is centred at its last. */
static fc_entry squared_swing(const tabling *work, const fc_entry *table, unsigned last,
                              unsigned earlier)
{
    const size_t stride = fc_table_size(earlier);
    fc_entry most = {{0}};
    for (size_t line = 0; line < fc_table_size(last) / FC_COLORS; line++) {
        fc_entry sums[FC_COLORS] = {{{0}}};
        for (unsigned y = 0; y < FC_COLORS; y++) {
            const fc_entry *start = table + y * fc_table_size(last) + line_start(line, stride);
            const fc_entry mean = mean_along(start, stride, work->outer[earlier].far);
            for (unsigned x = 0; x < FC_COLORS; x++) {
                add_square(&sums[x], work->outer[last].far[y], &start[x * stride], &mean);
            }
        }
        for (unsigned x = 0; x < FC_COLORS; x++) {
            raise_to(&most, &sums[x]);
        }
    }
    return most;
}

/* Centres the table at its last exit, and returns its squared norm. The means go to `rest`. */
static fc_entry centre(const tabling *work, fc_entry *table, unsigned last, fc_entry *rest)
{
    static const fc_entry NOTHING = {{0}};
    const size_t stride = fc_table_size(last);
    fc_entry most = {{0}};
    for (size_t line = 0; line < stride; line++) {
        rest[line] = mean_along(table + line, stride, work->outer[last].far);
        fc_entry sum = {{0}};
        for (unsigned y = 0; y < FC_COLORS; y++) {
            fc_entry *entry = &table[line + y * stride];
            for (unsigned c = 0; c < FC_COLORS; c++) {
                entry->of[c] -= rest[line].of[c];
            }
            add_square(&sum, work->outer[last].far[y], entry, &NOTHING);
        }
        raise_to(&most, &sum);
    }
    return most;
}

static fc_entry root_of(fc_entry square, double noise)
{
    for (unsigned c = 0; c < FC_COLORS; c++) {
        square.of[c] = sqrt(square.of[c]) + noise;
    }
    return square;
}

/* It uses up the table, and a third as much space after it. `mean` keeps its sign. */
static fourcolor_status split(tabling *work, fc_entry *table, double noise, fc_walkers *walkers,
                              fc_entry *mean)
{
    for (unsigned last = work->patch->exit_count; last-- > 0;) {
        fc_entry *rest = table + fc_table_size(last + 1);
        walkers->norm[last] = root_of(centre(work, table, last, rest), noise);
        FC_TRY(poll_after(work, last + 1));
        for (unsigned earlier = 0; earlier < last; earlier++) {
            walkers->swing[last][earlier] =
                root_of(squared_swing(work, table, last, earlier), noise);
            FC_TRY(poll_after(work, last + 1));
        }
        table = rest;
    }
    *mean = *table;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        walkers->mean.of[c] = fabs(table->of[c]) + noise;
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__sum_patch(const fc_field *field, const fc_patch *patch, bool is_detour,
                                      fc_entry *space, fc_summed_patch *summed)
{
    const size_t size = fc_table_size(patch->exit_count);
    tabling work = {field, patch, .table = space};
    describe(&work);
    FC_TRY(fourcolor__fill(field->run, space, 0, size * sizeof *space));
    FC_TRY(enumerate(&work, 0, 0, 1));
    for (unsigned exit = 0; exit < patch->exit_count; exit++) {
        cross_exit(&work, exit);
        FC_TRY(poll_after(&work, patch->exit_count));
    }
    fc_entry *copy = space + size;
    fc_interval totals = {INFINITY, 0};
    for (size_t i = 0; i < size; i++) {
        totals = (fc_interval){fc_min(totals.lo, fc_total(&space[i])),
                               fc_max(totals.hi, fc_total(&space[i]))};
        copy[i] = space[i];
        FC_TRY(fc_poll_at(field->run, i));
    }
    const double noise = TABLE_ROUNDOFF * totals.hi;
    fc_entry mean;
    FC_TRY(split(&work, copy, noise, &summed->weights, &mean));
    summed->mean_total = fc_total(&mean) - noise;
    summed->least_total = totals.lo - noise;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        summed->guess.of[c] = is_detour ? work.belief[0][c] : mean.of[c] / fc_total(&mean);
    }
    for (size_t i = 0; i < size; i++) {
        const double total = fc_total(&space[i]);
        for (unsigned c = 0; c < FC_COLORS; c++) {
            space[i].of[c] -= summed->guess.of[c] * total;
        }
        FC_TRY(fc_poll_at(field->run, i));
    }
    return split(&work, space, noise, &summed->excess, &mean);
}
