#include "tuned_peer.h"

#include "nvidia_blas.h"
#include "peer.h"

typedef struct {
    gemm_state *state;
    operands *held;
} tuning;

static sluice_status time_handle(void *self, void *handle, int block, json_t *trial) {
    const tuning *run = self;
    const gemm_state *state = run->state;
    /* Two blocks of C a card, so that each of its streams has run. */
    gemm_shape corner = shape_clip(&state->shape, block);
    corner.m = least(state->shape.m, INT64_C(2) * block * state->bench->machine.card_count);
    SLUICE_TRY(operands_warm_up(run->held, nvidia_blas.xt_run, handle, &corner));
    return operands_time(run->held, nvidia_blas.xt_run, handle, state->options->common.repeat,
                         trial);
}

static sluice_status measure(gemm_state *state, operands *held, json_t *trials) {
    const peer_problem problem = {.found = &state->bench->machine,
                                  .block = state->options->compared.peer_block,
                                  .longest_edge = shape_longest_edge(&state->shape),
                                  .element_bytes = sizeof(double),
                                  .flops = shape_flops(&state->shape),
                                  .measure = time_handle,
                                  .self = &(tuning){state, held}};
    SLUICE_TRY(pool_pin(held->pool, problem.found->cards[0]));
    SLUICE_TRY(peer_tune(&problem, trials));
    SLUICE_TRY(pool_unpin(held->pool));
    SLUICE_TRY(pool_confirm_pinning_time(held->pool));
    peer_add_references(state->bench, trials, held->pool->pinning_seconds, &state->rates);
    return SLUICE_OK;
}

sluice_status tuned_peer_add_references(gemm_state *state, operands *held) {
    json_t *trials = json_array();
    sluice_status status = measure(state, held, trials);
    json_decref(trials);
    return status;
}
