#include "driver/outcome.h"

#include "driver/tolerance.h"
#include "support/decimal.h"

void fourcolor__result_clear(fourcolor_result *result)
{
    fourcolor__release(&result->memory, result->exact);
    fourcolor__release(&result->memory, result->shard);
    fourcolor__release(&result->memory, result->marginals.probability);
    result->exact = result->shard = NULL;
    result->marginals = (fc_marginals){0};
    result->met = false;
    result->method = FOURCOLOR_AUTO;
    result->vertices = result->edges = 0;
    result->ln = (fc_interval){-INFINITY, INFINITY};
    result->ln_estimate = result->seconds = result->forecast = 0;
    result->text[0] = result->message.text[0] = '\0';
}

void fourcolor__result_set_interval(fourcolor_result *result, fc_verdict verdict, fc_interval ln,
                                    double ln_estimate)
{
    const fc_tolerance tolerance = verdict.tolerance;
    result->ln = ln;
    result->ln_estimate = ln_estimate;
    result->met =
        fourcolor__settle_estimate(&result->ln_estimate, ln, fourcolor__meeting_ln(tolerance, ln),
                                   verdict.is_formula) ||
        (tolerance.kind == FOURCOLOR_EXACTLY && verdict.is_tight);
    const bool is_factor =
        tolerance.kind != FOURCOLOR_LN_EPS && tolerance.kind != FOURCOLOR_EXACTLY;
    fourcolor__describe(ln, result->met && is_factor ? tolerance.eps : INFINITY, result->text,
                        sizeof result->text);
}

fourcolor_status fourcolor__result_set_integer(fourcolor_result *result, const fc_natural *integer,
                                               bool is_formula)
{
    result->exact = fourcolor__allocate(&result->memory, fourcolor__natural_digits(integer) + 1, 1);
    if (!result->exact) {
        return FOURCOLOR_NO_MEMORY;
    }
    fourcolor__natural_write(integer, result->exact);
    result->ln = fourcolor__natural_ln(integer);
    if (!is_formula || integer->length == 0) {
        result->ln_estimate = fc_middle(result->ln);
    }
    result->met = true;
    return FOURCOLOR_OK;
}

fourcolor_status fourcolor__result_explain(fourcolor_result *result, fourcolor_status status)
{
    if (status != FOURCOLOR_OK && result->message.text[0] == '\0') {
        return fourcolor__say(&result->message, status, "%s", fourcolor__status_text(status));
    }
    return status;
}
