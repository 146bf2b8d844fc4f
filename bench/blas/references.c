#include "references.h"

#include "card.h"
#include "cleanup.h"
#include "figures.h"
#include "nvidia_blas.h"
#include "on_card.h"
#include "openblas.h"
#include "peer.h"
#include "program.h"
#include "units.h"

#include <sizes.h>

enum { WARM_UP_EDGE = 512 };

typedef struct {
    blas_state *state;
    instance held;
} reference_run;

static sluice_status create_column_major(reference_run *run, int index) {
    blas_problem problem = run->state->group.problems[index];
    problem.layout = SLUICE_COL_MAJOR;
    return instance_create(&problem, &run->state->pool, &run->held);
}

static void conclude(blas_state *state, const blas_problem *problem, sluice_status status,
                     json_t *reference) {
    if (status == SLUICE_OK)
        set_figure(reference, "tflops",
                   1e-12 * problem_flops(problem) / get_figure(reference, "seconds"));
    else
        benchmark_note_failure(state->bench, reference);
}

static bool wants_peer(const blas_state *state, const blas_problem *problem) {
    return !state->options->compared.no_peers && problem_has_peer(problem);
}

/* Lists the problem's ceilings. Those that cannot be measured get a note at once. */
static sluice_status list_ceilings(const blas_state *state, const blas_problem *problem,
                                   json_t *ceilings) {
    const machine *found = &state->bench->machine;
    for (int i = 0; i < found->card_count && !state->options->compared.no_ceiling; i++) {
        json_t *label =
            json_sprintf("resident %s, cuda:%d",
                         is_solver(problem->routine) ? "cuSOLVER" : "cuBLAS", found->cards[i]);
        json_t *ceiling = json_pack("{s:o, s:s}", "label", label, "role", "ceiling");
        json_array_append_new(ceilings, ceiling);
        int64_t room = 0;
        SLUICE_TRY(cuda.free_bytes(found->cards[i], &room));
        if (!fits_on_card(problem, room))
            json_object_set_new(ceiling, "note",
                                json_sprintf("left out: it does not fit in the card's free %s",
                                             format_bytes(room).text));
    }
    return SLUICE_OK;
}

static bool is_left_out(const json_t *ceiling) {
    return *get_text(ceiling, "note");
}

static bool has_work(const blas_state *state, int index) {
    const json_t *ceilings = state->on_cards[index].ceilings;
    for (size_t i = 0; i < json_array_size(ceilings); i++)
        if (!is_left_out(json_array_get(ceilings, i)))
            return true;
    return state->bench->machine.card_count > 0 && wants_peer(state, &state->group.problems[index]);
}

static sluice_status time_xt(void *self, void *handle, int block, json_t *trial) {
    reference_run *run = self;
    /* More than one block each way, so that each of its streams has run. */
    blas_size corner = {(int64_t)block * run->state->bench->machine.card_count + WARM_UP_EDGE,
                        WARM_UP_EDGE};
    SLUICE_TRY(instance_warm_up(&run->held, nvidia_blas.xt_run, handle, corner));
    return instance_time(&run->held, nvidia_blas.xt_run, handle, run->state->options->common.repeat,
                         trial);
}

static void measure_peer(reference_run *run, card_references *results) {
    blas_state *state = run->state;
    const blas_problem *problem = &run->held.problem;
    const peer_problem peer = {.found = &state->bench->machine,
                               .block = state->options->compared.peer_block,
                               .longest_edge = most(problem->size.order, problem->size.width),
                               .element_bytes = sluice_type_size(problem->type),
                               .flops = problem_flops(problem),
                               .measure = time_xt,
                               .self = run};
    if (peer_tune(&peer, results->trials) == SLUICE_OK)
        return;
    results->peer_failure = json_pack("{s:s, s:s}", "label", "cuBLASXt", "role", "peer");
    benchmark_note_failure(state->bench, results->peer_failure);
}

/* The table comes much later, so a long run says how far it is. */
static void print_progress(const blas_problem *problem, const card_references *results) {
    char rates[64] = "";
    double resident = get_figure(json_array_get(results->ceilings, 0), "tflops"), peer = NAN;
    for (size_t i = 0; i < json_array_size(results->trials); i++)
        peer = fmax(peer, get_figure(json_array_get(results->trials, i), "tflops"));
    int used = isnan(resident) ? 0 : snprintf(rates, sizeof rates, ", resident %.3g", resident);
    if (!isnan(peer))
        snprintf(rates + used, sizeof rates - used, ", pinned cuBLASXt %.3g", peer);
    print_message("references of %s%s done%s", type_names[problem->type],
                  routine_names[problem->routine], rates);
}

static sluice_status measure_problem(blas_state *state, int index) {
    card_references *results = &state->on_cards[index];
    const blas_problem *problem = &state->group.problems[index];
    reference_run run = {.state = state};
    sluice_status status = create_column_major(&run, index);
    for (size_t i = 0; i < json_array_size(results->ceilings) && status == SLUICE_OK; i++) {
        json_t *ceiling = json_array_get(results->ceilings, i);
        if (!is_left_out(ceiling))
            conclude(state, problem,
                     measure_on_card(&run.held, state->bench->machine.cards[i],
                                     state->options->common.repeat, ceiling),
                     ceiling);
    }
    if (status == SLUICE_OK && wants_peer(state, problem))
        measure_peer(&run, results);
    if (status == SLUICE_OK)
        print_progress(problem, results);
    instance_destroy(&run.held);
    return status;
}

static sluice_status measure_pinned(blas_state *state) {
    host_pool *pool = &state->pool;
    int64_t bytes = pool->slot_bytes[A] + pool->slot_bytes[B] + pool->slot_bytes[C];
    SLUICE_TRY(machine_require_room(&state->bench->machine, bytes,
                                    "the ceiling and the peer pin all of a triangular matrix, so "
                                    "give --no-ceiling and --no-peers"));
    pool_touch(pool); /* or pinning would be charged for the faults */
    sluice_status status = pool_pin(pool, state->bench->machine.cards[0]);
    bool has_trials = false;
    for (int i = 0; i < state->group.count && status == SLUICE_OK; i++) {
        if (has_work(state, i))
            status = measure_problem(state, i);
        has_trials |= json_array_size(state->on_cards[i].trials) > 0;
    }
    SLUICE_TRY(first_failure(status, pool_unpin(pool)));
    if (has_trials)
        SLUICE_TRY(pool_confirm_pinning_time(pool));
    state->pinning_seconds_a_byte = pool->pinning_seconds / (double)bytes;
    return SLUICE_OK;
}

sluice_status references_measure_on_cards(blas_state *state) {
    bool has_any_work = false;
    for (int i = 0; i < state->group.count; i++) {
        state->on_cards[i] = (card_references){.ceilings = json_array(), .trials = json_array()};
        SLUICE_TRY(list_ceilings(state, &state->group.problems[i], state->on_cards[i].ceilings));
        has_any_work |= has_work(state, i);
    }
    return has_any_work ? measure_pinned(state) : SLUICE_OK;
}

void references_release(blas_state *state) {
    for (int i = 0; i < state->group.count; i++) {
        json_decref(state->on_cards[i].ceilings);
        json_decref(state->on_cards[i].trials);
        json_decref(state->on_cards[i].peer_failure);
        state->on_cards[i] = (card_references){0};
    }
}

static sluice_status time_openblas(void *self, json_t *result) {
    reference_run *run = self;
    SLUICE_TRY(instance_warm_up(&run->held, run_by_openblas, NULL,
                                (blas_size){WARM_UP_EDGE, WARM_UP_EDGE}));
    return instance_time(&run->held, run_by_openblas, NULL, run->state->options->common.repeat,
                         result);
}

static double add_openblas(blas_state *state, int index) {
    reference_run run = {.state = state};
    json_t *ceiling = json_object();
    sluice_status status = create_column_major(&run, index);
    if (status == SLUICE_OK)
        status = openblas_measure(state->bench->machine.cores, time_openblas, &run, ceiling);
    instance_destroy(&run.held);
    conclude(state, &state->group.problems[index], status, ceiling);
    benchmark_add_reference(state->bench, ceiling);
    return get_figure(ceiling, "tflops");
}

comparison references_add(blas_state *state, int index) {
    const card_references *results = &state->on_cards[index];
    comparison rates = comparison_unmeasured();
    comparison_add_card_ceilings(state->bench, results->ceilings, rates.cards);
    if (!state->options->compared.no_ceiling && machine_has_cpu_alone(&state->bench->machine))
        rates.cpu = add_openblas(state, index);
    double bytes = (double)problem_bytes(&state->group.problems[index]);
    if (json_array_size(results->trials) > 0)
        peer_add_references(state->bench, results->trials, bytes * state->pinning_seconds_a_byte,
                            &rates);
    if (results->peer_failure)
        benchmark_add_reference(state->bench, json_incref(results->peer_failure));
    return rates;
}
