#include "flow/cavity/couplings.h"

#include "flow/walks/reach.h"

enum { LANES = 4, SQUARINGS = 6, BATCH = 256 };

/* Steps are rounded up to grades of a node's largest, so that their table stays in the cache. */
enum { GRADES = 32 };
static const double GRADE = 1.0 / 128;

/* A walk that passes an edge which is gone is discounted by this, so no shed may be less. */
static const double LEAST_SHED = 7.0 / 6;

/* The constant that stands in for a shed. This one leaves the least swing where all is alike. */
static const double LEVEL = 11.0 / 12;

/* Covers the absolute error of what is formed from differences of factors up to the largest. */
static const double CANCELLATION = 0x1p-30;
static const double LARGEST_FACTOR = 64;

/* From here up, the two ends of an edge agree on its strength to within a float's margin. */
static const double LEAST_STRENGTH = 1.0 / 64;

/* One to a lane. */
typedef struct matrices {
    double at[FC_COLORS][FC_COLORS][LANES];
} matrices;

/* The product with the transpose. */
static void square(const matrices *restrict m, matrices *restrict product)
{
    for (unsigned a = 0; a < FC_COLORS; a++) {
        for (unsigned b = a; b < FC_COLORS; b++) {
            for (unsigned i = 0; i < LANES; i++) {
                product->at[a][b][i] = product->at[b][a][i] =
                    (m->at[a][0][i] * m->at[b][0][i] + m->at[a][1][i] * m->at[b][1][i]) +
                    (m->at[a][2][i] * m->at[b][2][i] + m->at[a][3][i] * m->at[b][3][i]);
            }
        }
    }
}

/* The sum of the squares of a lane's entries. */
static double size_of(const matrices *m, unsigned lane)
{
    double sum = 0;
    for (unsigned a = 0; a < FC_COLORS; a++) {
        for (unsigned b = 0; b < FC_COLORS; b++) {
            sum += m->at[a][b][lane] * m->at[a][b][lane];
        }
    }
    return sum;
}

/* For each lane's A A*, a bound on the norm of A from a high power. The largest is returned. */
static double largest_norm(const matrices *grams)
{
    double trace = CANCELLATION;
    for (unsigned i = 0; i < LANES; i++) {
        trace = fc_max(trace, (grams->at[0][0][i] + grams->at[1][1][i]) +
                                  (grams->at[2][2][i] + grams->at[3][3][i]));
    }
    const double scale = 1 / trace;
    matrices powers[2];
    for (unsigned a = 0; a < FC_COLORS; a++) {
        for (unsigned b = 0; b < FC_COLORS; b++) {
            for (unsigned i = 0; i < LANES; i++) {
                powers[0].at[a][b][i] = grams->at[a][b][i] * scale;
            }
        }
    }
    for (unsigned i = 0; i < SQUARINGS; i++) {
        square(&powers[i % 2], &powers[1 - i % 2]);
    }
    double norm = 0x1p-1000;
    for (unsigned i = 0; i < LANES; i++) {
        norm = fc_max(norm, size_of(&powers[SQUARINGS % 2], i));
    }
    for (unsigned i = 0; i <= SQUARINGS; i++) {
        norm = sqrt(norm);
    }
    return sqrt(norm * trace) + CANCELLATION;
}

/* An edge as a way out of its near node. */
typedef struct way {
    fc_edge edge;
    double near_root[FC_COLORS], far_root[FC_COLORS]; /* of the beliefs */
    double far_mean[FC_COLORS];                       /* of the factor, by near colour */
    double strength;
} way;

/*
 * The most that a centred unit function keeps of its norm, if it is multiplied by one lane's
 * function, crosses the edge, and is centred again. So a strength is the same from both ends.
 */
static double carried(const way *out, double times[FC_COLORS][LANES])
{
    const fc_edge *edge = &out->edge;
    matrices map;
    for (unsigned y = 0; y < FC_COLORS; y++) {
        double mean[LANES] = {0};
        for (unsigned c = 0; c < FC_COLORS; c++) {
            for (unsigned i = 0; i < LANES; i++) {
                map.at[y][c][i] = (edge->factor[c][y] - out->far_mean[c]) * times[c][i];
                mean[i] += edge->near[c] * map.at[y][c][i];
            }
        }
        for (unsigned c = 0; c < FC_COLORS; c++) {
            for (unsigned i = 0; i < LANES; i++) {
                map.at[y][c][i] =
                    (map.at[y][c][i] - mean[i]) * (out->far_root[y] * out->near_root[c]);
            }
        }
    }
    matrices grams;
    square(&map, &grams);
    return largest_norm(&grams);
}

static void measure(way *out)
{
    double unchanged[FC_COLORS][LANES];
    for (unsigned c = 0; c < FC_COLORS; c++) {
        out->near_root[c] = sqrt(out->edge.near[c]);
        out->far_root[c] = sqrt(out->edge.far[c]);
        out->far_mean[c] = 0;
        for (unsigned y = 0; y < FC_COLORS; y++) {
            out->far_mean[c] += out->edge.factor[c][y] * out->edge.far[y];
        }
        for (unsigned i = 0; i < LANES; i++) {
            unchanged[c][i] = 1;
        }
    }
    out->strength = fc_max(carried(out, unchanged), LEAST_STRENGTH);
}

static double largest_factor(const fc_edge *edge)
{
    double most = 1;
    for (unsigned i = 0; i < FC_COLORS * FC_COLORS; i++) {
        most = fc_max(most, edge->factor[i / FC_COLORS][i % FC_COLORS]);
    }
    return most;
}

/* How far the factor's mean over either end is from 1, at most. */
static double residual_of(const fc_edge *edge)
{
    double most = 0;
    for (unsigned a = 0; a < FC_COLORS; a++) {
        double over_far = -1;
        double over_near = -1;
        for (unsigned b = 0; b < FC_COLORS; b++) {
            over_far += edge->factor[a][b] * edge->far[b];
            over_near += edge->factor[b][a] * edge->near[b];
        }
        most = fc_max(most, fc_max(fabs(over_far), fabs(over_near)));
    }
    return most + CANCELLATION;
}

static double pull_of(const fc_edge *edge)
{
    double most = 0;
    for (unsigned y = 0; y < FC_COLORS; y++) {
        double sum = 0;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            sum += edge->near[c] * (edge->factor[c][y] - 1) * (edge->factor[c][y] - 1);
        }
        most = fc_max(most, sum);
    }
    return sqrt(most) + CANCELLATION;
}

/* The near end's hit: without the edge, and with it for any colour of the far end. */
static double hit_of(const fc_edge *edge)
{
    double weighted[FC_COLORS];
    double most = 0;
    for (unsigned c = 0; c < FC_COLORS; c++) {
        weighted[c] = sqrt(edge->near[c] * (1 + CANCELLATION - edge->near[c]));
        most += weighted[c];
    }
    for (unsigned y = 0; y < FC_COLORS; y++) {
        double sum = 0;
        double total = 0;
        for (unsigned c = 0; c < FC_COLORS; c++) {
            sum += weighted[c] * edge->factor[c][y];
            total += edge->near[c] * edge->factor[c][y];
        }
        most = fc_max(most, sum / total);
    }
    return most;
}

/* What shedding on this edge, less `level`, multiplies the strength of either other way by. */
static double shed_of(const way ways[3], unsigned port, double level)
{
    double times[FC_COLORS][LANES];
    for (unsigned c = 0; c < FC_COLORS; c++) {
        for (unsigned y = 0; y < FC_COLORS; y++) {
            times[c][y] = (1 + ways[port].edge.factor[c][y]) / 2 - level;
        }
    }
    const way *one = &ways[fc_next_port(port)];
    const way *other = &ways[fc_previous_port(port)];
    return fc_max(carried(one, times) / one->strength, carried(other, times) / other->strength);
}

/* Over all colours of the two far ends. */
static double least_denominator(const fc_edge *one, const fc_edge *other)
{
    double least = 1;
    for (unsigned x = 0; x < FC_COLORS; x++) {
        for (unsigned y = 0; y < FC_COLORS; y++) {
            double sum = 0;
            for (unsigned c = 0; c < FC_COLORS; c++) {
                sum += one->near[c] * one->factor[c][x] * other->factor[c][y];
            }
            least = fc_min(least, sum);
        }
    }
    return least;
}

typedef struct coupling_work {
    fc_field *field;
    fc_coupling *couplings;
} coupling_work;

static void couple_fork(const way ways[3], fc_coupling *coupling)
{
    double least = 1;
    for (unsigned port = 0; port < 3; port++) {
        coupling->shed[port] = fc_float_above(fc_max(LEAST_SHED, shed_of(ways, port, 0)));
        coupling->swing[port] = fc_float_above(shed_of(ways, port, LEVEL));
        least = fc_min(least, least_denominator(&ways[port].edge, &ways[fc_next_port(port)].edge));
    }
    coupling->worst_lift = fc_float_above(1 / least);
}

/* A kind says which step is largest, and by how many grades each of the next two is less. */
static uint32_t kind_for(fc_coupling *coupling)
{
    double step[3];
    unsigned largest = 0;
    for (unsigned port = 0; port < 3; port++) {
        step[port] = (double)coupling->root[fc_next_port(port)] *
                     coupling->root[fc_previous_port(port)] * coupling->shed[port];
        largest = step[port] > step[largest] ? port : largest;
    }
    coupling->largest_step = fc_float_above(step[largest]);
    uint32_t kind = largest;
    for (unsigned i = 1; i < 3; i++) {
        const double share = step[(largest + i) % 3] / coupling->largest_step;
        kind = kind * GRADES + (uint32_t)fc_min((1 - share) / GRADE - CANCELLATION, GRADES - 1);
    }
    return kind;
}

static fc_steps steps_of(uint32_t kind)
{
    const unsigned largest = kind / (GRADES * GRADES);
    fc_steps steps = {.mean_error = 0};
    steps.bound[largest] = 1;
    steps.bound[(largest + 1) % 3] = 1 - GRADE * (unsigned)(kind / GRADES % GRADES);
    steps.bound[(largest + 2) % 3] = 1 - GRADE * (kind % GRADES);
    return steps;
}

/* Returns the node's residual. */
static double couple_node(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const coupling_work *work = context;
    fc_coupling *coupling = &work->couplings[node];
    *coupling = (fc_coupling){.shed = {1, 1, 1}, .worst_lift = 1};
    way ways[3];
    unsigned degree = 0;
    double residual = 0;
    double most_factor = 1;
    for (; degree < 3 && fc_is_joined(work->field, fc_slot(node, degree)); degree++) {
        const fc_edge *edge = &ways[degree].edge;
        fourcolor__edge_at(work->field, fc_slot(node, degree), &ways[degree].edge);
        measure(&ways[degree]);
        coupling->root[degree] = fc_float_above(sqrt(ways[degree].strength));
        coupling->pull[degree] = fc_float_above(pull_of(edge));
        coupling->hit = fmaxf(coupling->hit, fc_float_above(hit_of(edge)));
        residual = fc_max(residual, residual_of(edge));
        most_factor = fc_max(most_factor, largest_factor(edge));
    }
    if (degree == 3) {
        couple_fork(ways, coupling);
    }
    work->field->network.nodes[node].kind = kind_for(coupling);
    return most_factor <= LARGEST_FACTOR ? residual * most_factor : 1;
}

fourcolor_status fourcolor__couple(fc_field *field, fc_coupling *couplings, double *residual)
{
    fc_network *network = &field->network;
    network->kind_count = 3 * GRADES * GRADES;
    network->steps =
        fourcolor__allocate(&field->run->memory, network->kind_count, sizeof *network->steps);
    if (!network->steps) {
        return fc_memory_failure(&field->run->memory);
    }
    for (uint32_t kind = 0; kind < network->kind_count; kind++) {
        network->steps[kind] = steps_of(kind);
    }
    network->past_edge[false] = 1;
    network->past_edge[true] = fc_up(1 / LEAST_SHED);
    fc_tally residuals;
    FC_TRY(fourcolor__visit_nodes(field, field->run->threads, BATCH, couple_node,
                                  &(coupling_work){field, couplings}, &residuals));
    *residual = fc_float_above(residuals.most);
    return FOURCOLOR_OK;
}
