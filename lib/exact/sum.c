/*
 * A lot is the slices that agree on the first levels. Lots go to the shards in turn, and each
 * shard's go to its jobs in turn. Neither depends on the threads, so sums round alike at any count.
 */
#include "exact/sum.h"

#include "exact/evaluate.h"
#include "support/hash.h"
#include "support/jobs.h"

enum { LOTS_OF_JOB = 8, MOST_JOBS = 4096 };

/* The first use of a byte of memory. */
static const double WORK_OF_FRESH_BYTE = 5e-10;

typedef struct dealing {
    size_t jobs;
    uint32_t levels; /* of a lot */
} dealing;

typedef struct summation {
    const fc_program *program;
    uint32_t shard;
    dealing dealing;
    fc_tally *tallies; /* by job */
    fc_scaled *masses;
    fc_evaluator *evaluators;
} summation;

typedef struct hand {
    const summation *sum;
    fc_evaluator *evaluator;
    fc_tally *tally;
    size_t to_skip; /* lots before its next one */
} hand;

static size_t mass_count(const fc_program *program)
{
    return (size_t)program->purpose.target_count * program->tree.network->class_count;
}

static double tally_bytes(const fc_program *program)
{
    const double bits = program->purpose.arithmetic == FC_INTEGERS
                            ? (double)program->exponent + 6.0 * program->tree.slicing.count
                            : 0;
    return (double)(sizeof(fc_tally) + FC_BLOCK_OVERHEAD +
                    mass_count(program) * sizeof(fc_scaled)) +
           bits / 7 + 16;
}

/* Each job walks past all lots, so their number grows only as the root of the work. */
static dealing deal(const fc_program *program)
{
    const double shards = program->purpose.shards;
    const double work = program->forecast.work / shards;
    double jobs = fc_min(fc_min(work / 5e-4, sqrt(1e4 * work / shards)), MOST_JOBS);
    jobs = fc_min(jobs, program->forecast.slices / shards);
    jobs = fc_min(jobs, program->purpose.bytes / 16 / tally_bytes(program));
    dealing result = {(size_t)fc_max(jobs, 1), 0};
    const double hands = (double)result.jobs * shards;
    while (hands > 1 && result.levels < program->tree.slicing.count &&
           program->ways[result.levels] < LOTS_OF_JOB * hands) {
        result.levels++;
    }
    return result;
}

double fourcolor__bytes_to_run(const fc_program *program)
{
    return program->forecast.bytes + (double)deal(program).jobs * tally_bytes(program) +
           sizeof(fc_evaluator) + 3 * FC_BLOCK_OVERHEAD;
}

uint64_t fourcolor__split_of(const fc_program *program)
{
    const fc_slicing *slicing = &program->tree.slicing;
    const uint32_t levels = deal(program).levels;
    uint64_t split = fc_hash(FOURCOLOR_EXACT, program->tree.network->class_count);
    for (uint32_t level = 0; level < levels; level++) {
        split = fc_hash(split, slicing->variables[level]);
    }
    return split | 1;
}

static fourcolor_status visit_slice(void *context)
{
    const hand *h = context;
    FC_TRY(fourcolor__poll(h->evaluator->shop.run));
    return fourcolor__add_slice(h->evaluator, h->tally);
}

static fourcolor_status visit_lot(void *context)
{
    hand *h = context;
    const fc_program *program = h->sum->program;
    if (h->to_skip-- > 0) {
        return FOURCOLOR_OK;
    }
    h->to_skip = h->sum->dealing.jobs * program->purpose.shards - 1;
    return fourcolor__walk_slices(&h->evaluator->slice, h->sum->dealing.levels,
                                  program->tree.slicing.count, visit_slice, h);
}

static fourcolor_status do_job(void *context, size_t job, unsigned worker)
{
    const summation *sum = context;
    /* A copy, so that workers write to no shared cache line. */
    fc_evaluator evaluator = sum->evaluators[worker];
    hand h = {sum, &evaluator, &sum->tallies[job], sum->shard + job * sum->program->purpose.shards};
    return fourcolor__walk_slices(&evaluator.slice, 0, sum->dealing.levels, visit_lot, &h);
}

static fourcolor_status add_tally(const fc_program *program, fc_tally *total, const fc_tally *part)
{
    fc_run *run = program->tree.network->run;
    for (size_t i = 0; i < mass_count(program); i++) {
        FC_TRY(fc_poll_at(run, i));
        total->masses[i] = fc_scaled_sum(total->masses[i], part->masses[i]);
    }
    total->real = fc_scaled_sum(total->real, part->real);
    total->roundings = fc_max(total->roundings, part->roundings) + 1;
    FC_TRY(fourcolor__poll(run));
    return fourcolor__natural_add(run, &total->integer, &total->integer, &part->integer);
}

/* Holds the true value over the computed one, after this many roundings of positive numbers. */
static fc_interval rounding_factor(double roundings)
{
    const double error = fc_up(roundings * FC_ROUNDOFF);
    return (fc_interval){fc_down(1 - error), fc_up(1 / fc_down(1 - error))};
}

static void report_probability(fc_answer *answer, size_t index, fc_scaled mass, fc_scaled total,
                               fc_interval factor)
{
    const int64_t exponent = mass.exponent - total.exponent;
    if (mass.mantissa == 0 || exponent < -1015) {
        fc_narrow_probability(answer, index, (fc_interval){0, mass.mantissa == 0 ? 0 : 0x1p-1013},
                              0);
        return;
    }
    const double power = fc_power_of_two(exponent);
    const fc_interval probability =
        fc_mul(fc_mul(fc_ratio(mass.mantissa, total.mantissa), factor), fc_point(power));
    fc_narrow_probability(answer, index, fc_intersect(probability, (fc_interval){0, 1}),
                          fc_min(mass.mantissa / total.mantissa * power, 1));
}

/* The states of a class share its mass equally. */
static fourcolor_status report_marginals(const fc_program *program, const fc_tally *total,
                                         fc_answer *answer)
{
    const fc_network *network = program->tree.network;
    const unsigned states = network->problem->rules->states;
    const fc_interval error = rounding_factor(total->roundings + 1);
    const fc_interval factor = fc_div(error, error);
    for (size_t i = 0; i < (size_t)program->purpose.target_count * states; i++) {
        FC_TRY(fc_poll_at(network->run, i));
        const unsigned own_class = network->class_of[i % states];
        const fc_scaled share = fc_scale(fc_state_count(network->classes[own_class]), 0);
        report_probability(answer, i, total->masses[i / states * network->class_count + own_class],
                           fc_scaled_product(total->real, share), factor);
    }
    return FOURCOLOR_OK;
}

static fourcolor_status report(const fc_program *program, fc_tally *total, fc_answer *answer)
{
    fc_interval ln = fc_point(-INFINITY);
    /* No count comes near this many operations, but a bound that stopped holding would be false. */
    if (total->roundings >= 0x1p50) {
        return FOURCOLOR_OUT_OF_REACH;
    }
    if (program->purpose.arithmetic == FC_INTEGERS) {
        ln = fourcolor__natural_ln(&total->integer);
        const fc_natural former = answer->integer;
        answer->integer = total->integer;
        answer->has_integer = true;
        total->integer = former;
    } else if (total->real.mantissa > 0) {
        ln = fourcolor__ln_scaled(
            fc_mul(fc_point(total->real.mantissa), rounding_factor(total->roundings)),
            total->real.exponent);
        FC_TRY(report_marginals(program, total, answer));
    } else {
        fourcolor__natural_free(program->tree.network->run, &answer->integer);
        answer->has_integer = program->purpose.target_count == 0;
    }
    answer->ln = isinf(ln.hi) ? ln : fc_intersect(answer->ln, ln);
    answer->ln_estimate = fc_middle(answer->ln);
    return FOURCOLOR_OK;
}

/* The tallies' integers are allocated as the jobs run, so their room is held back. */
static double bytes_for_evaluators(const summation *sum)
{
    const fc_run *run = sum->program->tree.network->run;
    return (double)fourcolor__memory_left(&run->memory) -
           (double)sum->dealing.jobs * tally_bytes(sum->program);
}

/* Either each thread has slices and tables of its own, or all share the steps of one slice. */
static unsigned evaluator_count(const summation *sum)
{
    const fc_forecast *forecast = &sum->program->forecast;
    const double threads = sum->program->tree.network->run->threads;
    const double jobs = (double)sum->dealing.jobs;
    const double work = forecast->work / sum->program->purpose.shards;
    const double fitting = bytes_for_evaluators(sum) / (forecast->bytes + sizeof(fc_evaluator));
    const double count = floor(fc_max(fc_min(threads, fc_min(fitting, jobs)), 1));
    /* Slices differ, so the threads end about half a job apart. */
    const double apart = work * (ceil(jobs / count) + 0.25) / jobs;
    const double together = work * (1 - forecast->divisible * (1 - 1.04 / threads));
    const double fresh = WORK_OF_FRESH_BYTE * forecast->bytes;
    return apart + fresh < together + fresh / threads ? (unsigned)count : 1;
}

/* A lone evaluator shares its steps among as many threads as there is room for panels. */
static unsigned step_workers(const summation *sum)
{
    const fc_program *program = sum->program;
    const double spare = fc_max(bytes_for_evaluators(sum) - program->forecast.bytes, 0);
    const double more_panels = spare / (double)(program->panel_words * sizeof(fc_word));
    return (unsigned)fc_min(program->tree.network->run->threads, 1 + more_panels);
}

static fourcolor_status add_up(summation *sum)
{
    const fc_program *program = sum->program;
    fc_run *run = program->tree.network->run;
    const unsigned count = evaluator_count(sum);
    sum->evaluators = fourcolor__allocate_zeroed(&run->memory, count, sizeof(fc_evaluator));
    if (!sum->evaluators) {
        return fc_memory_failure(&run->memory);
    }
    fourcolor_status status = FOURCOLOR_OK;
    for (unsigned i = 0; i < count && status == FOURCOLOR_OK; i++) {
        status = fourcolor__new_evaluator(program, count > 1 ? 1 : step_workers(sum),
                                          &sum->evaluators[i]);
    }
    if (status == FOURCOLOR_OK) {
        status = fourcolor__run_jobs(run, count, sum->dealing.jobs, do_job, sum);
    }
    for (unsigned i = 0; i < count; i++) {
        fourcolor__free_evaluator(&sum->evaluators[i]);
    }
    fourcolor__release(&run->memory, sum->evaluators);
    for (size_t job = 1; job < sum->dealing.jobs && status == FOURCOLOR_OK; job++) {
        status = add_tally(program, &sum->tallies[0], &sum->tallies[job]);
    }
    return status;
}

fourcolor_status fourcolor__run_program(const fc_program *program, uint32_t shard,
                                        fc_answer *answer)
{
    fc_run *run = program->tree.network->run;
    summation sum = {program, shard, deal(program), NULL, NULL, NULL};
    const size_t jobs = sum.dealing.jobs;
    const size_t masses = mass_count(program);
    sum.tallies =
        fourcolor__allocate(&run->memory, jobs, sizeof(fc_tally) + masses * sizeof(fc_scaled));
    if (!sum.tallies) {
        return fc_memory_failure(&run->memory);
    }
    sum.masses = (fc_scaled *)(sum.tallies + jobs);
    for (size_t job = 0; job < jobs; job++) {
        sum.tallies[job] = (fc_tally){.masses = sum.masses + job * masses};
    }
    fourcolor_status status =
        fourcolor__fill(run, sum.masses, 0, jobs * masses * sizeof(fc_scaled));
    if (status == FOURCOLOR_OK) {
        status = add_up(&sum);
    }
    if (status == FOURCOLOR_OK) {
        status = report(program, &sum.tallies[0], answer);
    }
    for (size_t job = 0; job < jobs; job++) {
        fourcolor__natural_free(run, &sum.tallies[job].integer);
    }
    fourcolor__release(&run->memory, sum.tallies);
    return status;
}
