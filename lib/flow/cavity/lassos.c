#include "flow/cavity/lassos.h"

enum { SEARCH_BATCH = 8, BATCH = 8192, MOST_ROUNDS = 4 };

/* Messages that have not settled this well are of no use. The lifts need less than 1/4. */
static const double MOST_RESIDUAL = 1e-3;

/* Below this threshold, the searches at a single node are work enough between polls. */
static const double DEEP_THRESHOLD = 5e-5;

static const double ROUGH_THRESHOLD = 0.02;
static const double FIRST_DIP = 0.005;
/* A guess leaves this much room above what is known of a dip. */
static const double MARGIN = 1.5;

/* The sums of leaks are solved to within this share of the mean link. */
static const double SETTLED_SHARE = 0.005;
static const double ROUGHLY_SETTLED = 1e-3;

static fc_ends ends_at(const fc_lassos *lassos, uint32_t slot)
{
    const float *root = lassos->couplings[fc_node_of(slot)].root;
    fc_ends ends = {fc_node_of(slot), {root[0], root[1], root[2]}};
    ends.weight[fc_port_of(slot)] = 0;
    return ends;
}

void fourcolor__link_from(const fc_lassos *lassos, fc_meeting *meeting, uint32_t slot,
                          uint32_t time)
{
    const fc_ends far = ends_at(lassos, slot);
    fourcolor__spread(meeting, &far, time);
}

fc_met fourcolor__link_to(const fc_lassos *lassos, fc_meeting *meeting, uint32_t slot)
{
    const fc_ends near = ends_at(lassos, slot);
    return fourcolor__gather(meeting, &near);
}

double fourcolor__launch(const fc_lassos *lassos, uint32_t slot, uint32_t time)
{
    const uint32_t node = fc_node_of(slot);
    const fc_node *here = &lassos->field.network.nodes[node];
    const unsigned one = fc_next_port(fc_port_of(slot));
    const unsigned other = fc_previous_port(fc_port_of(slot));
    const bool is_fork = fc_edge_remains(fc_slot(node, one), here->across[one], time) &&
                         fc_edge_remains(fc_slot(node, other), here->across[other], time);
    const float *shed = lassos->couplings[node].shed;
    return lassos->lifts[node] * (is_fork ? fc_max(shed[one], shed[other]) : 1);
}

typedef struct survey {
    fc_lassos *lassos;
    fc_meetings meetings;
    bool is_rough;            /* links go without their tails, and bound nothing */
    double margin, allowance; /* a guessed dip is the margin times the last one, plus this */
} survey;

/* A unit walker that leaves the node by `out` and ends on the neighbour at `shed`. */
static double round_trip(const fc_lassos *lassos, uint32_t node, unsigned out, unsigned shed)
{
    const uint32_t *across = lassos->field.network.nodes[node].across;
    return fourcolor__launch(lassos, across[out], FC_BEFORE_ALL) *
           lassos->links[node][3 - out - shed] * fc_hit(lassos, across[shed]);
}

static double strength_of(const fc_coupling *coupling, unsigned port)
{
    return (double)coupling->root[port] * coupling->root[port];
}

static bool is_fork(const fc_lassos *lassos, uint32_t node)
{
    return fc_is_joined(&lassos->field, fc_slot(node, 2));
}

static double set_leaks(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const fc_lassos *lassos = context;
    const fc_coupling *coupling = &lassos->couplings[node];
    for (unsigned port = 0; port < 3; port++) {
        const unsigned one = fc_next_port(port);
        const unsigned other = fc_previous_port(port);
        const double ends = !is_fork(lassos, node)
                                ? 0
                                : strength_of(coupling, one) * coupling->swing[other] *
                                          round_trip(lassos, node, one, other) +
                                      strength_of(coupling, other) * coupling->swing[one] *
                                          round_trip(lassos, node, other, one);
        lassos->leaks.at_forks[node][port] =
            fc_float_above(ends * coupling->root[port] * lassos->lifts[node]);
    }
    return 0;
}

/* Returns the node's mean link. */
static double survey_node(void *context, uint32_t node, unsigned worker)
{
    const survey *work = context;
    const fc_lassos *lassos = work->lassos;
    fc_meeting *meeting = &work->meetings.of_worker[worker];
    const uint32_t *across = lassos->field.network.nodes[node].across;
    float *links = lassos->links[node];
    links[0] = links[1] = links[2] = 0;
    for (unsigned far = 1; far < 3 && across[far] != FC_TO_NOTHING; far++) {
        fourcolor__link_from(lassos, meeting, across[far], FC_BEFORE_ALL);
        for (unsigned near = 0; near < far; near++) {
            const fc_met met = fourcolor__link_to(lassos, meeting, across[near]);
            links[3 - near - far] = fc_float_above(met.found + (work->is_rough ? 0 : met.tail));
        }
    }
    return (links[0] + links[1] + links[2]) / 3;
}

/* The dip, by a walker that leaves the node by `out`. */
static double dip_by(const fc_lassos *lassos, uint32_t node, unsigned out, unsigned shed)
{
    const fc_coupling *coupling = &lassos->couplings[node];
    const uint32_t start = lassos->field.network.nodes[node].across[out];
    return strength_of(coupling, out) * coupling->pull[shed] *
           (fc_lasso(lassos, start, FC_BEFORE_ALL) + round_trip(lassos, node, out, shed));
}

/* How far below 1 the walk lemma lets a denominator at this node be, the residual apart. */
static double dip_of(const fc_lassos *lassos, uint32_t node)
{
    double dip = 0;
    for (unsigned port = 0; port < 3 && is_fork(lassos, node); port++) {
        const unsigned next = fc_next_port(port);
        dip =
            fc_max(dip, fc_min(dip_by(lassos, node, port, next), dip_by(lassos, node, next, port)));
    }
    return fc_float_above(dip);
}

static float lift_for(const fc_lassos *lassos, uint32_t node, double dip)
{
    const double least = 1 - 4 * lassos->residual;
    const double worst = fc_max(lassos->couplings[node].worst_lift, 1 / least);
    return fc_float_above(dip < least / 2 ? fc_min(1 / (least - dip), worst) : worst);
}

static double guess_lift(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const survey *work = context;
    const double known = work->margin > 0 ? work->margin * dip_of(work->lassos, node) : 0;
    work->lassos->next_lifts[node] = lift_for(work->lassos, node, known + work->allowance);
    return 0;
}

/* Returns what a walker's leftover mean counts for at this node, at most. */
static double adopt_lift(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const fc_lassos *lassos = context;
    const float *root = lassos->couplings[node].root;
    lassos->lifts[node] = lassos->next_lifts[node];
    lassos->field.network.nodes[node].lift =
        fc_float_above((double)lassos->lifts[node] * lassos->couplings[node].largest_step);
    return fc_max(root[0], fc_max(root[1], root[2])) * lassos->next_lifts[node];
}

/* Returns 1 if the dip demands more than the lift that it was found with, and else 0. */
static double lift_fails(void *context, uint32_t node, unsigned worker)
{
    (void)worker;
    const fc_lassos *lassos = context;
    return lift_for(lassos, node, dip_of(lassos, node)) > lassos->lifts[node];
}

/* Guesses new lifts, and solves for their reach. Links and leaks stay as they were. */
static fourcolor_status relift(survey *work, bool *converges)
{
    fc_lassos *lassos = work->lassos;
    fc_field *field = &lassos->field;
    const unsigned threads = field->run->threads;
    fc_tally tally;
    FC_TRY(fourcolor__visit_nodes(field, threads, BATCH, guess_lift, work, &tally));
    FC_TRY(fourcolor__visit_nodes(field, threads, BATCH, adopt_lift, lassos, &tally));
    lassos->leaks.anywhere = fc_float_above(2 * lassos->residual * tally.most);
    return fourcolor__reach_solve(field->run, &field->network, converges);
}

static fourcolor_status solve_leaks(const survey *work)
{
    fc_lassos *lassos = work->lassos;
    fc_field *field = &lassos->field;
    fc_tally none;
    FC_TRY(fourcolor__visit_nodes(field, field->run->threads, BATCH, set_leaks, lassos, &none));
    const double settled = SETTLED_SHARE * lassos->mean_link + lassos->leaks.anywhere / 10;
    return fourcolor__leaks_solve(field->run, &field->network, &lassos->leaks,
                                  work->is_rough ? ROUGHLY_SETTLED : settled);
}

static fourcolor_status survey_all(survey *work, double threshold)
{
    fc_lassos *lassos = work->lassos;
    fc_field *field = &lassos->field;
    fc_tally links;
    fourcolor_status status =
        fourcolor__meetings_open(field->run, &field->network, false, threshold, &work->meetings);
    if (status == FOURCOLOR_OK) {
        const uint32_t batch = threshold < DEEP_THRESHOLD ? 1 : SEARCH_BATCH;
        status =
            fourcolor__visit_nodes(field, work->meetings.workers, batch, survey_node, work, &links);
    }
    fourcolor__meetings_close(field->run, &work->meetings);
    FC_TRY(status);
    lassos->mean_link = links.sum / field->network.count;
    return solve_leaks(work);
}

fourcolor_status fourcolor__lassos_certify(fc_lassos *lassos, double threshold, bool *converges)
{
    const fc_field *field = &lassos->field;
    /* About the dip that the tails and the long cycles add to what a shallow search finds. */
    const double unseen = 10 * threshold + 8.0 / field->network.count;
    survey work = {.lassos = lassos, .margin = MARGIN};
    fc_tally failures = {1, 1};
    for (unsigned round = 1; failures.most > 0; round++) {
        /* An allowance of 1 gives the worst lifts, which never fail. */
        work.allowance = round < MOST_ROUNDS ? unseen / round : 1;
        FC_TRY(relift(&work, converges));
        if (!*converges) {
            return FOURCOLOR_OK;
        }
        FC_TRY(survey_all(&work, threshold));
        FC_TRY(fourcolor__visit_nodes(field, field->run->threads, BATCH, lift_fails, lassos,
                                      &failures));
    }
    /* The dips are proved now, and so are the lower lifts that they demand. */
    work = (survey){.lassos = lassos, .margin = 1};
    FC_TRY(relift(&work, converges));
    return *converges ? solve_leaks(&work) : FOURCOLOR_OK;
}

fourcolor_status fourcolor__lassos_build(fc_run *run, const fc_problem *problem, fc_lassos *lassos,
                                         bool *converges)
{
    *lassos = (fc_lassos){0};
    *converges = false;
    FC_TRY(fourcolor__field_build(run, problem, &lassos->field));
    const size_t size = (size_t)problem->vertex_count + 1;
    lassos->couplings = fourcolor__allocate(&run->memory, size, sizeof *lassos->couplings);
    lassos->lifts = fourcolor__allocate(&run->memory, size, sizeof *lassos->lifts);
    lassos->next_lifts = fourcolor__allocate(&run->memory, size, sizeof *lassos->next_lifts);
    lassos->links = fourcolor__allocate(&run->memory, size, sizeof *lassos->links);
    lassos->leaks.at_forks = fourcolor__allocate(&run->memory, size, sizeof(float[3]));
    lassos->leaks.sums = fourcolor__allocate(&run->memory, size, sizeof(float[3]));
    if (!lassos->couplings || !lassos->lifts || !lassos->next_lifts || !lassos->links ||
        !lassos->leaks.at_forks || !lassos->leaks.sums) {
        return fc_memory_failure(&run->memory);
    }
    FC_TRY(fourcolor__couple(&lassos->field, lassos->couplings, &lassos->residual));
    if (lassos->residual > MOST_RESIDUAL) {
        return FOURCOLOR_OK;
    }
    survey work = {.lassos = lassos, .is_rough = true, .allowance = FIRST_DIP};
    FC_TRY(relift(&work, converges));
    return *converges ? survey_all(&work, ROUGH_THRESHOLD) : FOURCOLOR_OK;
}

void fourcolor__lassos_release(fc_lassos *lassos)
{
    if (lassos->field.run) {
        fc_memory *memory = &lassos->field.run->memory;
        fourcolor__release(memory, lassos->couplings);
        fourcolor__release(memory, lassos->lifts);
        fourcolor__release(memory, lassos->next_lifts);
        fourcolor__release(memory, lassos->links);
        fourcolor__release(memory, lassos->leaks.at_forks);
        fourcolor__release(memory, lassos->leaks.sums);
    }
    fourcolor__field_release(&lassos->field);
    *lassos = (fc_lassos){0};
}
