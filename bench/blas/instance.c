#include "instance.h"

#include "equations.h"
#include "figures.h"
#include "random.h"
#include "timing.h"

#include <inttypes.h>
#include <sizes.h>
#include <stdlib.h>

/* For GETRS. After GETRF they are overwritten. */
static void generate_pivots(const instance *held) {
    int64_t order = held->problem.size.order;
    for (int64_t row = 0; row < order; row++)
        held->pivots[row] = row + 1 + (int64_t)(random_bits(row) % (uint64_t)(order - row));
}

static void generate_inputs(const instance *held) {
    for (int i = 0; i < OPERAND_COUNT; i++)
        if (i != problem_output(&held->problem))
            generated_fill(&held->operands[i]);
}

void instance_refresh(instance *held) {
    if (held->is_fresh)
        return;
    generated_fill(&held->operands[problem_output(&held->problem)]);
    generate_pivots(held);
    held->is_fresh = true;
}

sluice_status instance_create(const blas_problem *problem, const host_pool *pool, instance *made) {
    *made = (instance){.problem = *problem, .pivots = calloc(problem->size.order, sizeof(int64_t))};
    if (!made->pivots)
        return sluice_fail(SLUICE_ERROR_MEMORY, "no memory for the pivots");
    SLUICE_TRY(probe_create(most(problem->size.order, problem->size.width), &made->expected));
    problem_operands(problem, made->operands);
    for (int i = 0; i < OPERAND_COUNT; i++)
        made->operands[i].data = pool->slots[i];
    generate_inputs(made);
    instance_refresh(made);
    const equation rule = equation_of(made);
    for (int i = 0; i < MAX_TERMS && rule.before[i].factors[0].matrix; i++)
        SLUICE_TRY(probe_add_product(rule.before[i].factors, &made->expected));
    return SLUICE_OK;
}

void instance_destroy(instance *held) {
    free(held->pivots);
    probe_destroy(&held->expected);
}

sluice_blas_call instance_call(const instance *held) {
    sluice_blas_call call = problem_call(&held->problem, held->operands);
    call.pivots = held->pivots;
    return call;
}

/* Factors that grow would excuse any error. With pivoting, the square of an element of L is at
 * most 2, as is that of an element of the vector. */
static sluice_status require_bounded_multipliers(const instance *held) {
    const factor lower[] = {
        {.matrix = &held->operands[A], .form = UNIT_TRIANGULAR, .triangle = SLUICE_LOWER}, {0}};
    probe sums;
    SLUICE_TRY(probe_create(held->problem.size.order, &sums));
    sluice_status status = probe_add_product(lower, &sums);
    for (int64_t row = 0; row < sums.length && status == SLUICE_OK; row++)
        if (sums.squares[row] > 4 * (double)(row + 1))
            status = sluice_fail(
                SLUICE_ERROR_DEVICE,
                "the result is wrong: row %" PRId64 " of L is larger than pivoting allows", row);
    probe_destroy(&sums);
    return status;
}

sluice_status instance_verify(instance *held, double *error) {
    const blas_problem *problem = &held->problem;
    const equation rule = equation_of(held);
    held->is_fresh = false;
    sluice_status status = probe_check(rule.after.factors, &held->expected,
                                       problem->size.order + problem->size.width, error);
    if (status == SLUICE_OK && problem->routine == SLUICE_GETRF)
        status = require_bounded_multipliers(held);
    if (status != SLUICE_OK) /* the call may have written anywhere, and the next is not to blame */
        generate_inputs(held);
    return status;
}

sluice_status instance_warm_up(instance *held, runner *run, void *self, blas_size corner) {
    instance part = *held;
    part.problem.size = (blas_size){least(corner.order, held->problem.size.order),
                                    least(corner.width, held->problem.size.width)};
    problem_operands(&part.problem, part.operands);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        part.operands[i].data = held->operands[i].data;
        part.operands[i].leading = held->operands[i].leading;
    }
    part.is_fresh = held->is_fresh = false;
    instance_refresh(&part);
    const sluice_blas_call call = instance_call(&part);
    double seconds = 0;
    return run(self, &call, &seconds);
}

typedef struct {
    instance *held;
    runner *run;
    void *self;
    double error;
} verified_call;

static sluice_status run_and_verify(void *self, double *seconds) {
    verified_call *timed = self;
    instance_refresh(timed->held);
    timed->held->is_fresh = false;
    const sluice_blas_call call = instance_call(timed->held);
    SLUICE_TRY(timed->run(timed->self, &call, seconds));
    return instance_verify(timed->held, &timed->error);
}

sluice_status instance_time(instance *held, runner *run, void *self, int repeat, json_t *result) {
    verified_call timed = {.held = held, .run = run, .self = self};
    SLUICE_TRY(time_calls(run_and_verify, &timed, repeat, result));
    set_figure(result, "error", timed.error);
    return SLUICE_OK;
}
