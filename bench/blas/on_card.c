#include "on_card.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "nvidia_blas.h"
#include "timing.h"

/* A card's clock falls to what its power allows only after it has worked for a while. */
static const double settling_seconds = 0.5;

static int64_t usable(int64_t free_bytes) {
    return free_bytes / 10 * 9;
}

bool fits_on_card(const blas_problem *problem, int64_t free_bytes) {
    return problem_bytes(problem) <= usable(free_bytes);
}

typedef struct {
    instance *held;
    int card;
    void *handle;
    instance copy; /* whose operands are on the card */
    int output;
    int64_t output_bytes;
    void *spare; /* the fresh output, so that the card does not rest between calls; or NULL */
} resident_run;

static sluice_status upload(resident_run *run) {
    const generated *host = run->held->operands;
    for (int i = 0; i < OPERAND_COUNT; i++) {
        int64_t bytes = generated_bytes(&host[i]);
        void **data = &run->copy.operands[i].data;
        if (bytes == 0)
            continue;
        SLUICE_TRY(cuda.allocate(run->card, bytes, data));
        if (i != run->output)
            SLUICE_TRY(cuda.copy(run->card, *data, host[i].data, bytes));
    }
    int64_t room = 0;
    SLUICE_TRY(cuda.free_bytes(run->card, &room));
    if (run->output_bytes > usable(room) / 2) /* cuSOLVER's workspace may be as large */
        return SLUICE_OK;
    SLUICE_TRY(cuda.allocate(run->card, run->output_bytes, &run->spare));
    return cuda.copy(run->card, run->spare, host[run->output].data, run->output_bytes);
}

static sluice_status call_on_fresh_output(void *self, double *seconds) {
    const resident_run *run = self;
    const void *fresh = run->spare ? run->spare : run->held->operands[run->output].data;
    SLUICE_TRY(
        cuda.copy(run->card, run->copy.operands[run->output].data, fresh, run->output_bytes));
    const sluice_blas_call call = instance_call(&run->copy);
    return nvidia_blas.resident_run(run->handle, &call, seconds);
}

static sluice_status sustain(resident_run *run, int repeat, json_t *result) {
    stretch settling;
    double error = 0;
    SLUICE_TRY(keep_calling(call_on_fresh_output, run, settling_seconds, &settling));
    SLUICE_TRY(time_calls(call_on_fresh_output, run, repeat, result));
    SLUICE_TRY(cuda.copy(run->card, run->held->operands[run->output].data,
                         run->copy.operands[run->output].data, run->output_bytes));
    SLUICE_TRY(instance_verify(run->held, &error));
    set_figure(result, "error", error);
    return SLUICE_OK;
}

sluice_status measure_on_card(instance *held, int card, int repeat, json_t *result) {
    instance_refresh(held);
    held->is_fresh = false;
    resident_run run = {
        .held = held, .card = card, .copy = *held, .output = problem_output(&held->problem)};
    run.output_bytes = generated_bytes(&held->operands[run.output]);
    for (int i = 0; i < OPERAND_COUNT; i++)
        run.copy.operands[i].data = NULL;
    sluice_status status = upload(&run);
    if (status == SLUICE_OK)
        status = nvidia_blas.resident_open(card, &run.handle);
    if (status == SLUICE_OK) {
        status = sustain(&run, repeat, result);
        nvidia_blas.resident_close(run.handle);
    }
    for (int i = 0; i <= OPERAND_COUNT; i++) {
        void *data = i < OPERAND_COUNT ? run.copy.operands[i].data : run.spare;
        if (data)
            status = first_failure(status, cuda.release(card, data));
    }
    return status;
}
