#include "driver/value.h"

void fourcolor__ln_sum_start(fc_ln_sum *sum)
{
    sum->count = 0;
    sum->estimate = 0;
    sum->is_zero = false;
}

void fourcolor__ln_sum_add(fc_ln_sum *sum, fc_interval ln, double estimate)
{
    if (fc_is_zero(ln)) {
        sum->is_zero = true;
        return;
    }
    unsigned level = 0;
    for (; sum->count >> level & 1; level++) {
        ln = fc_add(sum->partial[level], ln);
    }
    sum->partial[level] = ln;
    sum->count++;
    sum->estimate += estimate;
}

void fourcolor__ln_sum_total(const fc_ln_sum *sum, fc_answer *total)
{
    total->ln = fc_point(sum->is_zero ? -INFINITY : 0);
    total->ln_estimate = sum->is_zero ? -INFINITY : sum->estimate;
    for (uint64_t left = sum->is_zero ? 0 : sum->count; left; left &= left - 1) {
        const fc_interval partial = sum->partial[__builtin_ctzll(left)];
        total->ln = left == sum->count ? partial : fc_add(total->ln, partial);
    }
}

static fourcolor_status multiply_top_two(fc_run *run, fc_integer_product *product)
{
    fc_natural *top = &product->stack[product->height - 1];
    FC_TRY(fourcolor__natural_multiply(run, top - 1, top - 1, top));
    fourcolor__natural_free(run, top);
    *top = (fc_natural){0};
    product->height--;
    return FOURCOLOR_OK;
}

/* Each entry stays over twice as long as the next, which bounds the height. */
fourcolor_status fourcolor__integers_times(fc_run *run, fc_integer_product *product,
                                           const fc_natural *factor)
{
    fc_natural *stack = product->stack;
    FC_TRY(fourcolor__natural_add(run, &stack[product->height], factor, &(fc_natural){0}));
    product->height++;
    while (product->height > 1 &&
           stack[product->height - 2].length <= 2 * stack[product->height - 1].length + 1) {
        FC_TRY(multiply_top_two(run, product));
    }
    return FOURCOLOR_OK;
}

static fourcolor_status raise_weight(fc_run *run, const fc_rules *rules, fc_power power,
                                     fc_natural *weight, fc_natural *activity)
{
    for (fc_states left = power.states; left; left &= left - 1) {
        FC_TRY(fourcolor__natural_set_double(run, activity, rules->activity[fc_first_state(left)]));
        FC_TRY(fourcolor__natural_add(run, weight, weight, activity));
    }
    return fourcolor__natural_power(run, weight, weight, power.exponent);
}

fourcolor_status fourcolor__integers_times_power(fc_run *run, fc_integer_product *product,
                                                 const fc_rules *rules, fc_power power)
{
    fc_natural weight = {0};
    fc_natural activity = {0};
    fourcolor_status status = raise_weight(run, rules, power, &weight, &activity);
    if (status == FOURCOLOR_OK) {
        status = fourcolor__integers_times(run, product, &weight);
    }
    fourcolor__natural_free(run, &weight);
    fourcolor__natural_free(run, &activity);
    return status;
}

fourcolor_status fourcolor__integers_total(fc_run *run, fc_integer_product *product,
                                           fc_natural *total)
{
    if (product->height == 0) {
        return fourcolor__natural_set(run, total, 1);
    }
    while (product->height > 1) {
        FC_TRY(multiply_top_two(run, product));
    }
    *total = product->stack[0];
    product->stack[0] = (fc_natural){0};
    product->height = 0;
    return FOURCOLOR_OK;
}

void fourcolor__integers_free(fc_run *run, fc_integer_product *product)
{
    while (product->height > 0) {
        fourcolor__natural_free(run, &product->stack[--product->height]);
    }
}
