#include "flow/tables/classes.h"

#include "flow/tables/likeness.h"
#include "support/jobs.h"

/* A round takes the classes whose gain for their work is within this factor of the best. */
static const double SPREAD = 3;
/* About the share of its width that a class loses on one rung. */
static const double RUNG_GAIN = 0.6;

typedef struct pending_solve {
    size_t class;
    fc_ball_solve solve;
} pending_solve;

typedef struct round_state {
    fc_classes *all;
    uint32_t largest, size; /* of any ball, and of any in this round */
    double width, goal;
    double least_worth, work_left;
    pending_solve *moves, *solves; /* the classes to move up, and those to solve afterwards */
    size_t move_count, solve_count;
    uint32_t most_members;
    fc_region_pool pool;
    fc_sorter sorter;
    uint32_t *group, *sorted; /* by member of the class being split */
} round_state;

fourcolor_status fourcolor__classes_open(fc_run *run, const fc_ground *ground,
                                         const fc_share *share, fc_classes *classes)
{
    *classes = (fc_classes){.run = run, .ground = ground, .term_count = share->count};
    classes->members = fourcolor__allocate(&run->memory, share->count, sizeof(uint32_t));
    classes->classes = fourcolor__reserve(&run->memory, NULL, 1, sizeof(fc_class));
    if (!classes->members || !classes->classes) {
        return fc_memory_failure(&run->memory);
    }
    for (uint32_t i = 0; i < share->count; i++) {
        classes->members[i] = fc_share_term(share, i);
        FC_TRY(fc_poll_at(run, i));
    }
    classes->classes[0] = (fc_class){.c = FC_ANY_TERM, .count = share->count};
    classes->count = share->count > 0;
    return FOURCOLOR_OK;
}

void fourcolor__classes_close(fc_classes *classes)
{
    fourcolor__release(&classes->run->memory, classes->members);
    fourcolor__release(&classes->run->memory, classes->classes);
}

uint32_t fourcolor__classes_largest_ball(const fc_classes *classes)
{
    const uint32_t vertices = classes->ground->host.vertex_count;
    const size_t left = fourcolor__memory_left(&classes->run->memory);
    const size_t sorting = 2 * sizeof(uint32_t) * classes->term_count +
                           fourcolor__sorter_bytes(classes->run, vertices, classes->term_count);
    /* A quarter is kept for the classes that are yet to come. */
    return left > sorting ? fourcolor__largest_ball(classes->ground, (left - sorting) / 4 * 3) : 0;
}

static double class_width(const fc_class *class)
{
    return class->count * fc_term_width(class->c);
}

static double sorting_work(const fc_class *class, uint32_t size)
{
    return class->count > 1 ? FC_KEY_WORK * size * class->count : 0;
}

/* Pays for a power and a logarithm once for each rung, not for each class. */
typedef struct ladder {
    uint32_t size[FC_RUNGS];
    double work[FC_RUNGS];
} ladder;

static double move_work(const ladder *rungs, const fc_class *class, unsigned rung)
{
    return rungs->work[rung] + sorting_work(class, rungs->size[rung]);
}

static double worth(const ladder *rungs, const fc_class *class)
{
    return class->is_final ? 0 : class_width(class) / move_work(rungs, class, class->next_rung);
}

static fourcolor_status append(fc_run *run, pending_solve **list, size_t *count, pending_solve item)
{
    pending_solve *grown = fourcolor__reserve(&run->memory, *list, *count + 1, sizeof item);
    if (!grown) {
        return fc_memory_failure(&run->memory);
    }
    *list = grown;
    grown[(*count)++] = item;
    return FOURCOLOR_OK;
}

/* While the goal is far and sorting is the main cost, a class takes two rungs at once. */
static unsigned rung_for(const round_state *round, const ladder *rungs, const fc_class *class)
{
    const unsigned rung = class->next_rung;
    const bool leaps = rung + 1 < FC_RUNGS && class_width(class) > 3 * round->goal &&
                       sorting_work(class, rungs->size[rung]) > 2 * rungs->work[rung + 1];
    return rung + leaps;
}

static fourcolor_status choose_moves(round_state *round, const ladder *rungs)
{
    const fc_classes *all = round->all;
    double best = 0;
    for (size_t i = 0; i < all->count; i++) {
        round->width += class_width(&all->classes[i]);
        best = fc_max(best, worth(rungs, &all->classes[i]));
        FC_TRY(fc_poll_at(all->run, i));
    }
    round->all->is_spent = best == 0;
    round->least_worth = best / SPREAD;
    double excess = round->width - round->goal;
    double work = 0;
    for (size_t i = 0; i < all->count && best > 0 && excess > 0 && work < round->work_left; i++) {
        const fc_class *class = &all->classes[i];
        FC_TRY(fc_poll_at(all->run, i));
        if (worth(rungs, class) >= round->least_worth) {
            const unsigned rung = rung_for(round, rungs, class);
            const pending_solve move = {i, {.rung = rung, .largest = round->largest}};
            FC_TRY(append(all->run, &round->moves, &round->move_count, move));
            round->size = rungs->size[rung] > round->size ? rungs->size[rung] : round->size;
            round->most_members =
                class->count > round->most_members ? class->count : round->most_members;
            excess -= RUNG_GAIN * class_width(class);
            work += move_work(rungs, class, rung);
        }
    }
    return FOURCOLOR_OK;
}

/* The first group keeps the class's place, and the others follow the last class. */
static fourcolor_status split_class(round_state *round, size_t index, uint32_t groups)
{
    fc_classes *all = round->all;
    fc_class *grown =
        fourcolor__reserve(&all->run->memory, all->classes, all->count + groups, sizeof *grown);
    if (!grown) {
        return fc_memory_failure(&all->run->memory);
    }
    all->classes = grown;
    const fc_class parent = grown[index];
    fc_class *children = grown + all->count;
    uint32_t *members = all->members + parent.first;
    /* Until the end the children are no classes yet, so a stop here changes nothing. */
    for (uint32_t g = 0; g < groups; g++) {
        children[g] = (fc_class){parent.c, 0, 0, parent.next_rung, false};
    }
    for (uint32_t i = 0; i < parent.count; i++) {
        children[round->group[i]].count++;
        FC_TRY(fc_poll_at(all->run, i));
    }
    for (uint32_t g = 0, end = parent.first; g < groups; g++) {
        children[g].first = end += children[g].count;
    }
    for (uint32_t i = parent.count; i-- > 0;) {
        round->sorted[--children[round->group[i]].first - parent.first] = members[i];
        FC_TRY(fc_poll_at(all->run, i));
    }
    memcpy(members, round->sorted, parent.count * sizeof *members);
    grown[index] = children[groups - 1];
    all->count += groups - 1;
    return FOURCOLOR_OK;
}

/* Splits a class by its balls on the new rung, and queues the parts that are worth solving. */
static fourcolor_status move_up(round_state *round, const ladder *rungs, pending_solve move)
{
    fc_classes *all = round->all;
    const fc_class parent = all->classes[move.class];
    const uint32_t size = rungs->size[move.solve.rung];
    const size_t first_new = all->count;
    if (parent.count > 1) {
        uint32_t groups = 0;
        FC_TRY(fourcolor__sort_terms(&round->sorter, round->pool.regions, round->pool.workers,
                                     all->members + parent.first, parent.count, size, round->group,
                                     &groups));
        FC_TRY(split_class(round, move.class, groups));
        all->work += sorting_work(&parent, size);
    }
    for (size_t i = first_new; i <= all->count; i++) {
        move.class = i == first_new ? move.class : i - 1;
        const fc_class *class = &all->classes[move.class];
        move.solve.extra_work = sorting_work(class, size);
        if (class->count == parent.count ||
            class_width(class) / rungs->work[move.solve.rung] >= round->least_worth / 2) {
            FC_TRY(append(all->run, &round->solves, &round->solve_count, move));
        }
        FC_TRY(fc_poll_at(all->run, i));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status solve_job(void *context, size_t job, unsigned worker)
{
    const round_state *round = context;
    const fc_classes *all = round->all;
    fc_ball_solve *solve = &round->solves[job].solve;
    fc_class *class = &all->classes[round->solves[job].class];
    /* No class needs to be far below an even share of the goal. */
    const double enough = 0.2 * round->goal / all->term_count;
    FC_TRY(fourcolor__ball_term(all->run, &round->pool.regions[worker], all->members[class->first],
                                enough, solve, &class->c));
    class->next_rung = (uint8_t)(solve->rung + 1);
    class->is_final = solve->is_final;
    return FOURCOLOR_OK;
}

/*
 * Whether the lists of classes and solves can grow must not depend on the threads, so further
 * workers get only what their worst growth leaves. A list that doubles is held three times over.
 */
static size_t spare_workers(const round_state *round)
{
    const fc_classes *all = round->all;
    size_t classes = all->count + 1;
    for (size_t i = 0; i < round->move_count; i++) {
        classes += all->classes[round->moves[i].class].count;
    }
    const size_t growth = 3 * classes * (sizeof(fc_class) + sizeof(pending_solve));
    const size_t left = fourcolor__memory_left(&all->run->memory);
    const size_t each = 2 * fourcolor__ball_bytes(all->ground, round->size);
    const size_t fitting = left > growth + each ? (left - growth) / each : 1;
    return fitting < all->term_count ? fitting : all->term_count;
}

static fourcolor_status run_round(round_state *round, const ladder *rungs)
{
    fc_classes *all = round->all;
    fc_memory *memory = &all->run->memory;
    FC_TRY(choose_moves(round, rungs));
    if (round->move_count == 0) {
        return FOURCOLOR_OK;
    }
    round->group = fourcolor__allocate(memory, round->most_members, sizeof(uint32_t));
    round->sorted = fourcolor__allocate(memory, round->most_members, sizeof(uint32_t));
    if (!round->group || !round->sorted) {
        return fc_memory_failure(memory);
    }
    FC_TRY(fourcolor__sorter_open(all->run, round->size, round->most_members, &round->sorter));
    FC_TRY(fourcolor__pool_open(all->run, all->ground, round->size, spare_workers(round),
                                &round->pool));
    for (size_t i = 0; i < round->move_count; i++) {
        FC_TRY(move_up(round, rungs, round->moves[i]));
    }
    FC_TRY(
        fourcolor__run_jobs(all->run, round->pool.workers, round->solve_count, solve_job, round));
    for (size_t i = 0; i < round->solve_count; i++) {
        all->work += round->solves[i].solve.work;
    }
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__classes_narrow(fc_classes *classes, double width, double most_work)
{
    fc_memory *memory = &classes->run->memory;
    const uint32_t largest = fourcolor__classes_largest_ball(classes);
    ladder rungs;
    for (unsigned rung = 0; rung < FC_RUNGS; rung++) {
        rungs.size[rung] = fourcolor__ball_size(rung, largest);
        rungs.work[rung] = fourcolor__ball_work(rung, largest);
    }
    const double end = classes->work + most_work;
    fourcolor_status status = largest > 0 ? FOURCOLOR_OK : FOURCOLOR_MEMORY_LIMIT;
    for (bool moved = true; moved && status == FOURCOLOR_OK;) {
        round_state round = {.all = classes,
                             .largest = largest,
                             .goal = width,
                             .work_left = end - classes->work,
                             .sorter = {.run = classes->run}};
        status = run_round(&round, &rungs);
        moved = round.move_count > 0;
        fourcolor__pool_close(classes->run, &round.pool);
        fourcolor__sorter_close(&round.sorter);
        fourcolor__release(memory, round.moves);
        fourcolor__release(memory, round.solves);
        fourcolor__release(memory, round.group);
        fourcolor__release(memory, round.sorted);
    }
    return status;
}

fc_product fourcolor__classes_product(const fc_classes *classes)
{
    fc_product product = FC_EMPTY_PRODUCT;
    for (const fc_class *class = classes->classes; class < classes->classes + classes->count;
         class ++) {
        /* A factor lies in [2/3, 4/3], so its 512th power is still one that a product takes. */
        fc_interval power = fc_term_factor(class->c);
        uint32_t count = class->count;
        for (unsigned bit = 0; bit < 9 && count > 0; bit++, count /= 2) {
            if (count % 2) {
                fourcolor__product_times(&product, power);
            }
            power = fc_mul(power, power);
        }
        for (; count > 0; count--) {
            fourcolor__product_times(&product, power);
        }
    }
    return product;
}
