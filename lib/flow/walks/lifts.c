#include "flow/walks/lifts.h"

#include "flow/walks/meet.h"
#include "flow/walks/reach.h"
#include "support/jobs.h"

enum { JOB_NODES = 64, MOST_ROUNDS = 6 };

/* A deeper search at a few nodes saves a round. Where many fail, the guess is at fault. */
enum { RETRIES = 3, JOB_RETRIES = 12 };

/* A guess leaves this much room above what is known of a correlation. */
static const double MARGIN = 1.25;
static const double ROUGH_THRESHOLD = 0.05;
static const double RETRY_RATIO = 0.4;

typedef struct survey {
    fc_run *run;
    fc_network *network;
    fc_meetings meetings;
    double threshold;
    bool is_rough;
    float *closed;
    float *correlation; /* by node: bounds that between any two of its neighbours, without it */
} survey;

static float lift_for(const fc_network *network, uint32_t node, double correlation)
{
    const uint32_t kind = network->nodes[node].kind;
    const fc_interval *pass = network->gadgets[kind].pass;
    const double edge = fc_size(fc_edge_weight(network->colors));
    const double most_pass = fc_max(fc_size(pass[0]), fc_max(fc_size(pass[1]), fc_size(pass[2])));
    /* Two edges of a gadget may lead to one vertex. */
    const double capped = fc_min(correlation, kind == FC_PLAIN_KIND ? edge : 1);
    return (float)((1 + 4.0 * FC_FLOAT_ROUNDOFF) / (1 - most_pass * edge * capped));
}

fourcolor_status fourcolor__lifts_guess(fc_run *run, fc_network *network, double correlation)
{
    network->past_edge[true] = network->discount;
    for (uint32_t node = 1; node <= network->count; node++) {
        fc_node *here = &network->nodes[node];
        here->lift = lift_for(network, node, correlation);
        here->reach[0] = here->reach[1] = here->reach[2] = 0;
        FC_TRY(fc_poll_at(run, node));
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__lifts_for_means(fc_run *run, fc_network *network)
{
    network->past_edge[true] = 1;
    for (uint32_t node = 1; node <= network->count; node++) {
        network->nodes[node].lift = (float)(network->discount * (1 + 2.0 * FC_FLOAT_ROUNDOFF));
        FC_TRY(fc_poll_at(run, node));
    }
    return FOURCOLOR_OK;
}

/* The walks from this port, 0 or 1, back to ports 1 and 2. Together they have all three pairs. */
static double closed_walks(const survey *work, fc_meeting *meeting, uint32_t node, unsigned port)
{
    const fc_met met = fourcolor__gather(meeting, &(fc_ends){node, {1 - port, port, 0}});
    return work->is_rough ? met.found : met.found + met.tail;
}

static double through_sinks(const fc_network *network, uint32_t node)
{
    double most = 0;
    for (unsigned port = 0; port < 3; port++) {
        most = fc_max(most, fc_to_sinks(network, node, port, FC_BEFORE_ALL) *
                                fc_to_sinks(network, node, fc_next_port(port), FC_BEFORE_ALL));
    }
    return most;
}

static bool lift_holds(const survey *work, uint32_t node)
{
    return lift_for(work->network, node, work->correlation[node]) <=
           work->network->nodes[node].lift;
}

static void survey_node(const survey *work, fc_meeting *meeting, uint32_t node, unsigned *retries)
{
    const fc_network *network = work->network;
    const double rounded_up = 1 + 4.0 * FC_FLOAT_ROUNDOFF;
    double threshold = work->is_rough ? ROUGH_THRESHOLD : work->threshold;
    for (unsigned tries = 0; tries <= RETRIES; tries++) {
        fourcolor__meeting_aim(meeting, threshold);
        fourcolor__spread(meeting, &(fc_ends){node, {0, 1, 1}}, FC_BEFORE_ALL);
        const double first = closed_walks(work, meeting, node, 0);
        const double second = closed_walks(work, meeting, node, 1);
        const double joined = network->discount * (network->colors - 1) * fc_max(first, second);
        work->correlation[node] = (float)((joined + through_sinks(network, node)) * rounded_up);
        if (work->closed) {
            work->closed[node] = (float)((first + second) * rounded_up);
        }
        if (work->is_rough || lift_holds(work, node) || ++*retries > JOB_RETRIES) {
            return;
        }
        threshold *= RETRY_RATIO;
    }
}

static fourcolor_status survey_job(void *context, size_t job, unsigned worker)
{
    const survey *work = context;
    const uint32_t first = 1 + (uint32_t)job * JOB_NODES;
    unsigned retries = 0;
    for (uint32_t node = first; node < first + JOB_NODES && node <= work->network->count; node++) {
        survey_node(work, &work->meetings.of_worker[worker], node, &retries);
        FC_TRY(fourcolor__poll(work->run));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status survey_all(survey *work)
{
    return fourcolor__run_jobs(work->run, work->meetings.workers,
                               (work->network->count + JOB_NODES - 1) / JOB_NODES, survey_job,
                               work);
}

/* Sets each lift from its node's correlation. */
static fourcolor_status relift(const survey *work, double margin, double allowance)
{
    for (uint32_t node = 1; node <= work->network->count; node++) {
        work->network->nodes[node].lift =
            lift_for(work->network, node, margin * work->correlation[node] + allowance);
        FC_TRY(fc_poll_at(work->run, node));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status check_all(const survey *work, bool *all_hold)
{
    *all_hold = true;
    for (uint32_t node = 1; *all_hold && node <= work->network->count; node++) {
        *all_hold = lift_holds(work, node);
        FC_TRY(fc_poll_at(work->run, node));
    }
    return FOURCOLOR_OK;
}

/* About the tail of a correlation in a large cubic graph without short cycles. */
static double allowance_for(double threshold)
{
    return 13 * threshold + 0.01;
}

/* Sets the correlations that a shallow search finds, without their tails. */
static fourcolor_status survey_roughly(survey *work, double allowance, bool *converges)
{
    FC_TRY(fourcolor__lifts_guess(work->run, work->network, allowance));
    *converges = true;
    if (work->network->has_sinks) {
        FC_TRY(fourcolor__reach_solve(work->run, work->network, converges));
    }
    work->is_rough = true;
    return *converges ? survey_all(work) : FOURCOLOR_OK;
}

static fourcolor_status estimate(survey *work, bool *converges)
{
    FC_TRY(survey_roughly(work, FC_TYPICAL_CORRELATION, converges));
    if (!*converges) {
        return FOURCOLOR_OK;
    }
    FC_TRY(relift(work, 1, FC_TYPICAL_CORRELATION));
    return fourcolor__reach_solve(work->run, work->network, converges);
}

static fourcolor_status certify(survey *work, bool *converges)
{
    fc_network *network = work->network;
    const double allowance = allowance_for(work->threshold);
    FC_TRY(survey_roughly(work, allowance, converges));
    if (!*converges) {
        return FOURCOLOR_OK;
    }
    work->is_rough = false;
    bool all_hold = false;
    for (unsigned round = 1; !all_hold; round++) {
        /* The largest lifts always hold, so the last round is the last. */
        FC_TRY(relift(work, MARGIN, round < MOST_ROUNDS ? allowance / round : 1));
        FC_TRY(fourcolor__reach_solve(work->run, network, converges));
        if (!*converges) {
            return FOURCOLOR_OK;
        }
        FC_TRY(survey_all(work));
        FC_TRY(check_all(work, &all_hold));
    }
    return relift(work, 1, 0);
}

static fourcolor_status run_survey(survey *work, fourcolor_status (*task)(survey *, bool *),
                                   bool *converges)
{
    fc_run *run = work->run;
    const size_t size = (size_t)work->network->count + 1;
    const double deepest = fc_min(work->threshold, ROUGH_THRESHOLD) * pow(RETRY_RATIO, RETRIES + 1);
    /* The sweeps' space is set aside, so that the workers do not take it. */
    float *aside = fourcolor__allocate(&run->memory, size + 64, 4 * sizeof(float));
    work->correlation = fourcolor__allocate(&run->memory, size, sizeof(float));
    fourcolor_status status =
        aside && work->correlation
            ? fourcolor__meetings_open(run, work->network, false, deepest, &work->meetings)
            : fc_memory_failure(&run->memory);
    fourcolor__release(&run->memory, aside);
    if (status == FOURCOLOR_OK) {
        status = task(work, converges);
    }
    fourcolor__meetings_close(run, &work->meetings);
    fourcolor__release(&run->memory, work->correlation);
    return status;
}

fourcolor_status fourcolor__lifts_estimate(fc_run *run, fc_network *network, bool *converges)
{
    survey work = {.run = run, .network = network, .threshold = ROUGH_THRESHOLD};
    return run_survey(&work, estimate, converges);
}

fourcolor_status fourcolor__lifts_certify(fc_run *run, fc_network *network, double threshold,
                                          float *closed, bool *converges)
{
    survey work = {.run = run, .network = network, .threshold = threshold};
    work.closed = closed;
    return run_survey(&work, certify, converges);
}

double fourcolor__lifts_work(const fc_network *network, double threshold)
{
    const double plain_step = network->steps[FC_PLAIN_KIND].bound[0];
    const double steps = 3.5 * pow(threshold, log(2) / log(plain_step));
    return fourcolor__meeting_work(network, network->count * (steps + 100));
}
