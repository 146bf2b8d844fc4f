#include "commands.h"
#include "poisson/account.h"
#include "poisson/failure.h"
#include "program.h"

#include <inttypes.h>

static sluice_poisson_problem problem_of(const job *run, const poisson_arguments *poisson,
                                         const poisson_inputs *inputs) {
    const double *spacing = poisson->spacing;
    return (sluice_poisson_problem){.grid = inputs->grid,
                                    .first_axis_fastest = inputs->slowest_axis > 0,
                                    .boundaries = poisson->walls.letters,
                                    .spacing = {spacing[0], spacing[1], spacing[2]},
                                    .widths = inputs->of[WIDTHS].values,
                                    .shift = poisson->shift,
                                    .coefficient = inputs->of[COEFFICIENT].array,
                                    .mask = inputs->of[MASK].array,
                                    .method = poisson->method,
                                    .ranks = job_ranks(run),
                                    .slab = inputs->slab};
}

static bool is_iterative(const poisson_arguments *poisson) {
    return poisson->method == SLUICE_POISSON_AUTO
               ? poisson->names[COEFFICIENT] || poisson->names[MASK]
               : poisson->method == SLUICE_POISSON_MULTIGRID;
}

static void note_cycle(void *run, int64_t cycle, double residual) {
    print_message("cycle %" PRId64 ": residual %.3e", cycle, residual);
    job_add_cycle(run, residual);
}

static sluice_poisson_options options_of(job *run, const poisson_arguments *poisson,
                                         const poisson_inputs *inputs) {
    sluice_poisson_options options = {.tolerance = poisson->tolerance,
                                      .max_cycles = poisson->max_cycles,
                                      .remove_mean = poisson->remove_mean,
                                      .has_guess = poisson->names[GUESS] && is_iterative(poisson),
                                      .measures_residual = true,
                                      .on_cycle = note_cycle,
                                      .data = run};
    for (int axis = 0; axis < MAX_AXES; axis++)
        for (int side = 0; side < SIDES; side++)
            options.faces[axis][side] = (sluice_face_value){
                poisson->walls.faces[axis][side].constant, inputs->faces[axis][side].array};
    return options;
}

static sluice_status add_results(job *run, const poisson_arguments *poisson,
                                 const poisson_inputs *inputs, sluice_array **u) {
    const sluice_xdmf_field field = {.dataset = "/u", .type = inputs->grid.type};
    sluice_xdmf_grid grid = {.rank = inputs->grid.rank, .fields = &field, .field_count = 1};
    for (int d = 0; d < grid.rank; d++) {
        grid.shape[d] = inputs->grid.shape[d];
        grid.spacing[d] = poisson->spacing[d];
    }
    grid.widths[inputs->slowest_axis] = inputs->of[WIDTHS].values;
    SLUICE_TRY(job_add_result(run, field.dataset, &inputs->grid, u));
    SLUICE_TRY(narrow_to_slab(run, inputs, inputs->slowest_axis, u));
    return job_add_xdmf(run, grid);
}

static sluice_status destroy_plan(void *plan) {
    sluice_poisson_destroy(plan);
    return SLUICE_OK;
}

static sluice_status solve(job *run, const poisson_arguments *poisson, poisson_inputs *inputs) {
    sluice_array *u = NULL;
    sluice_poisson *plan = NULL;
    SLUICE_TRY(describe_poisson_inputs(run, poisson, inputs));
    if (is_iterative(poisson))
        job_keep_to_first_rank(run, "multigrid");
    SLUICE_TRY(job_start(run, 0));
    SLUICE_TRY(open_poisson_inputs(run, inputs));
    summarise_problem(job_summary(run), poisson, inputs);
    SLUICE_TRY(add_results(run, poisson, inputs, &u));

    const sluice_poisson_problem problem = problem_of(run, poisson, inputs);
    const sluice_poisson_options options = options_of(run, poisson, inputs);
    sluice_status status = sluice_poisson_create(job_context(run), &problem, &plan);
    if (status != SLUICE_OK)
        return explain_failure(status, inputs);
    SLUICE_TRY(job_defer(run, destroy_plan, plan));
    if (options.has_guess)
        SLUICE_TRY(sluice_dataset_copy(job_context(run), inputs->of[GUESS].array, u));
    else if (poisson->names[GUESS])
        print_message("warning: the direct solver needs no --guess; --method multigrid uses it");
    if (!is_iterative(poisson))
        SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, extent_bytes(&inputs->grid)));

    sluice_poisson_outcome outcome;
    status = sluice_poisson_solve_arrays(plan, inputs->of[SOURCE].array, u, &options, &outcome);
    if (status != SLUICE_OK)
        return explain_failure(status, inputs);
    summarise_outcome(job_summary(run), &outcome);
    return SLUICE_OK;
}

static sluice_status work(job *run, const void *arguments) {
    poisson_inputs inputs = {0};
    return solve(run, arguments, &inputs);
}

sluice_status run_poisson(int argc, char **argv) {
    static const job_kind kind = {&poisson_argp, READS_FILES | WRITES_FILE | WRITES_XDMF | SPREADS,
                                  work};
    poisson_arguments poisson = {0};
    return job_main(&kind, &poisson, argc, argv);
}
