#include "command.h"

#include "figures.h"
#include "grid/state.h"
#include "program.h"
#include "signals.h"

#include <sluice/fft.h>

enum { FFTN, IFFTN, RFFTN, IRFFTN, TRANSFORM_COUNT };

static const char *const transform_names[TRANSFORM_COUNT] = {"fftn", "ifftn", "rfftn", "irfftn"};

typedef struct {
    grid_options grid;
    unsigned transforms; /* a bit for each */
} fft_options;

typedef struct {
    const field *fields;
    sluice_direction direction;
    int signal, spectrum; /* INPUT and OUTPUT, or the reverse */
} fft_case;

static sluice_status transform_case(void *self, sluice_context *context, void *const *data) {
    const fft_case *job = self;
    return sluice_fft(context, job->direction, &job->fields[INPUT].extent, data[INPUT], NULL,
                      &job->fields[OUTPUT].extent, data[OUTPUT], NULL);
}

static sluice_status verify_case(void *self, json_t *row) {
    const fft_case *job = self;
    double error = NAN;
    sluice_status status =
        spectrum_check(&job->fields[job->signal], &job->fields[job->spectrum], &error);
    set_figure(row, "error", error);
    return status;
}

static sluice_status measure_transform(grid_state *state, const sluice_extent *grid,
                                       int transform) {
    static const table_column columns[] = {{"error", "error", CELL_ERROR}, {0}};
    static const grid_steps steps = {
        .call = transform_case, .verify = verify_case, .columns = columns};
    fft_case job = transform == FFTN || transform == RFFTN
                       ? (fft_case){state->fields, SLUICE_FORWARD, INPUT, OUTPUT}
                       : (fft_case){state->fields, SLUICE_INVERSE, OUTPUT, INPUT};
    sluice_extent extents[OPERAND_COUNT] = {[INPUT] = *grid, [OUTPUT] = *grid};
    sluice_extent *signal = &extents[job.signal], *spectrum = &extents[job.spectrum];
    spectrum->type = grid->type == SLUICE_F32 ? SLUICE_C64 : SLUICE_C128;
    if (transform == RFFTN || transform == IRFFTN)
        spectrum->shape[grid->rank - 1] = grid->shape[grid->rank - 1] / 2 + 1;
    else
        signal->type = spectrum->type;
    SLUICE_TRY(grid_reserve(state, extents));
    fill_noise(&state->fields[INPUT], signal);
    const char *name = transform_names[transform];
    return grid_measure(
        state, &(grid_problem){
                   .grid = *grid, .what = name, .peer_job = name, .steps = &steps, .self = &job});
}

static sluice_status measure_grid(grid_state *state, const sluice_extent *grid, const void *self) {
    const fft_options *options = self;
    for (int transform = 0; transform < TRANSFORM_COUNT; transform++)
        if (options->transforms >> transform & 1)
            SLUICE_TRY(measure_transform(state, grid, transform));
    return SLUICE_OK;
}

enum { KEY_TRANSFORM = 0x100 };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    fft_options *options = state->input;
    if (key == ARGP_KEY_INIT)
        state->child_inputs[0] = &options->grid;
    else if (key == KEY_TRANSFORM)
        require_argument(state, parse_choice_set("--transform", text, transform_names,
                                                 TRANSFORM_COUNT, &options->transforms));
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

sluice_status fft_command(int argc, char **argv) {
    static const struct argp_option option_table[] = {
        {"transform", KEY_TRANSFORM, "LIST", 0,
         "fftn (default), ifftn, rfftn or irfftn, as in NumPy", 1},
        {0}};
    static const struct argp_child children[] = {{.argp = &grid_argp}, {0}};
    static const struct argp parser = {
        .options = option_table,
        .parser = parse_option,
        .doc = "Times Fourier transforms over a sweep of settings, beside their floors, cuFFT and "
               "SciPy, and verifies the results.\v"
               "Example:\n"
               "  sluice-bench fft --size 32 --repeat 1\n"
               "At full size:\n"
               "  sluice-bench fft --transform fftn,rfftn --memory malloc,card\n"
               "  sluice-bench fft --size 1024 --device-memory auto,2G\n"
               "  sluice-bench fft --axes 1 --size 268435456",
        .children = children};
    static const grid_workload fft = {.name = "fft", .measure = measure_grid};
    fft_options options = {.grid.least_axes = 1, .transforms = 1U << FFTN};
    SLUICE_TRY(parse_arguments(&parser, argc, argv, &options));
    return grid_workload_run(&fft, &options.grid, &options);
}
