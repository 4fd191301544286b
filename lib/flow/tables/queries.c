#include "flow/tables/queries.h"

enum { COLORS = 4, LABELLINGS = 64 };

void fourcolor__term_queries(const fc_region *region, uint32_t term, fc_query *queries)
{
    const uint32_t slot = fourcolor__region_slot(region, region->ground->terms.corner[term]);
    const size_t count = fc_queries_per_term(region);
    for (size_t i = 0; i < count; i++) {
        const uint8_t label = (uint8_t)(i + 1);
        queries[i] = (fc_query){.slot = {slot, region->host.across[slot]},
                                .label = {label, label},
                                .count = 2,
                                .term = term,
                                .without = FC_EMPTY,
                                .weight = 1 / (double)count,
                                .value = {-1, 1}};
    }
}

fc_interval fourcolor__term_value(const fc_region *region, fc_query *queries)
{
    const size_t count = fc_queries_per_term(region);
    fc_interval c = queries[0].value;
    if (count == 3) {
        c = fc_div(fc_add(fc_add(c, queries[1].value), queries[2].value), fc_point(3));
    }
    c = fc_intersect(c, FC_ANY_TERM);
    for (size_t i = 0; i < count; i++) {
        queries[i].weight = 1 / ((1 - c.hi) * (double)count);
    }
    return c;
}

double fourcolor__marginal_width(const fc_answer *answer, size_t target, bool relative)
{
    double widest = 0;
    for (size_t color = 0; color < COLORS; color++) {
        const fc_interval probability = answer->probability[COLORS * target + color];
        const double width = fc_width(probability);
        widest = fc_max(widest, relative ? width / fc_max(probability.lo, 0.01) : width);
    }
    return widest;
}

double fourcolor__work_per_target(const fc_answer *answer, size_t targets, const fc_goal *goal)
{
    double unmet = 0;
    for (size_t target = 0; target < targets; target++) {
        unmet += fourcolor__marginal_width(answer, target, goal->relative) > goal->width;
    }
    return goal->pass_work / fc_max(unmet, 1);
}

/* The root is deleted, and its edges to vertices are labelled in every way but all 0. */
typedef struct marginal {
    unsigned list; /* a bit for each colour */
    size_t count;
    fc_query queries[LABELLINGS - 1];
} marginal;

static unsigned total_label(const fc_query *query)
{
    return query->label[0] ^ query->label[1] ^ query->label[2];
}

/* The sum of the label's character over a set of colours. */
static int character_sum(unsigned label, unsigned colors)
{
    int sum = 0;
    for (unsigned color = 0; color < COLORS; color++) {
        sum += colors >> color & 1 ? 1 - 2 * __builtin_parity(label & color) : 0;
    }
    return sum;
}

static void pose_marginal(const fc_host *host, uint32_t vertex, marginal *root)
{
    uint32_t slots[3] = {0};
    unsigned degree = 0;
    root->list = (1U << COLORS) - 1;
    for (uint32_t slot = 3 * vertex; slot < 3 * vertex + 3; slot++) {
        if (fc_is_sink(host->across[slot])) {
            root->list &= ~(1U << (host->across[slot] - FC_SINK));
        } else if (fc_is_corner(host->across[slot])) {
            slots[degree++] = slot;
        }
    }

    root->count = 0;
    for (unsigned labels = 1; labels < 1U << 2 * degree; labels++) {
        fc_query query = {.without = vertex, .value = {-1, 1}};
        for (unsigned i = 0; i < degree; i++) {
            if (labels >> 2 * i & 3) {
                query.slot[query.count] = slots[i];
                query.label[query.count++] = labels >> 2 * i & 3;
            }
        }

        root->queries[root->count++] = query;
    }
}

static const double DIVISOR[] = {1, -3, 9, -27};

/* |L| times the amount by which a label's character at this colour exceeds its mean on the list. */
static int excess(const marginal *root, unsigned label, unsigned color)
{
    return __builtin_popcount(root->list) * character_sum(label, 1U << color) -
           character_sum(label, root->list);
}

/* Enclosing P - 1/|L| keeps the labellings of total 0 out of the numerator. */
static void report_marginal(const marginal *root, fc_answer *answer, size_t target)
{
    const double size = __builtin_popcount(root->list);
    fc_interval all = fc_point(size);
    fc_interval above[COLORS] = {{0, 0}};
    for (const fc_query *query = root->queries; query < root->queries + root->count; query++) {
        const fc_interval term = fc_div(query->value, fc_point(DIVISOR[query->count]));
        all = fc_add(all, fc_mul(fc_point(character_sum(total_label(query), root->list)), term));
        for (unsigned color = 0; color < COLORS; color++) {
            above[color] = fc_add(above[color],
                                  fc_mul(fc_point(excess(root, total_label(query), color)), term));
        }
    }
    for (unsigned color = 0; color < COLORS && all.lo > 0.01; color++) {
        const fc_interval times_size = fc_add(fc_point(1), fc_div(above[color], all));
        const fc_interval probability =
            root->list >> color & 1 ? fc_div(times_size, fc_point(size)) : fc_point(0);
        const size_t index = COLORS * target + color;
        fc_narrow_probability(answer, index, probability,
                              fc_middle(fc_intersect(probability, answer->probability[index])));
    }
}

/* How much each query's width adds to the answer's, to first order. */
static void weigh_queries(marginal *root, const fc_interval *probability)
{
    const double size = __builtin_popcount(root->list);
    double bias = 1e-6;
    double most_excess[COLORS] = {0};
    for (unsigned color = 0; color < COLORS; color++) {
        if (root->list >> color & 1) {
            bias = fc_max(
                bias, fc_max(probability[color].hi - 1 / size, 1 / size - probability[color].lo));
            for (unsigned label = 1; label < COLORS; label++) {
                most_excess[label] =
                    fc_max(most_excess[label], fabs(excess(root, label, color) / size));
            }
        }
    }
    for (fc_query *query = root->queries; query < root->queries + root->count; query++) {
        const unsigned label = total_label(query);
        const double in_denominator = fc_min(bias, 0.1) * character_sum(label, root->list);
        query->weight =
            (most_excess[label] + fabs(in_denominator)) / fabs(size * DIVISOR[query->count]);
    }
}

fourcolor_status fourcolor__narrow_marginal(const fc_recursion *recursion, uint32_t vertex,
                                            fc_marginal_effort *effort, fc_answer *answer,
                                            size_t target)
{
    marginal root;
    pose_marginal(&recursion->tables->region->host, vertex, &root);
    fc_refinement refinement = {
        .recursion = recursion, .queries = root.queries, .count = root.count};
    fourcolor_status status = FOURCOLOR_OK;
    /* The weights follow the answer, so the goal is approached in steps. */
    double narrowing = 0.3;
    bool goes_on = fourcolor__marginal_width(answer, target, effort->relative) > effort->width;
    while (goes_on && status == FOURCOLOR_OK) {
        weigh_queries(&root, answer->probability + COLORS * target);
        const double aim = narrowing * fourcolor__queries_width(root.queries, root.count);
        status = fourcolor__refine(&refinement, aim, effort->most_work);
        report_marginal(&root, answer, target);
        const double reached = fourcolor__queries_width(root.queries, root.count);
        const double width = fourcolor__marginal_width(answer, target, effort->relative);
        goes_on = reached <= aim && reached > 0 && width > effort->width;
        narrowing = 0.995 * effort->width / width;
        narrowing = narrowing < 0.1 ? fc_max(4 * narrowing, 0.03) : narrowing;
    }
    effort->work = refinement.work;
    effort->work_power = refinement.work_power;
    effort->is_spent = refinement.is_spent;
    return status;
}

void fourcolor__narrow_to_quarters(fc_answer *answer, size_t targets)
{
    for (size_t i = 0; i < COLORS * targets; i++) {
        fc_narrow_probability(answer, i, fc_point(0.25), 0.25);
    }
}
