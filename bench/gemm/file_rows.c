#include "file_rows.h"

#include "ceiling.h"
#include "cleanup.h"
#include "disk.h"
#include "figures.h"
#include "resident.h"
#include "row.h"
#include "scratch.h"
#include "timing.h"
#include "units.h"

#include <sluice/monitor.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { WARM_UP_EDGE = 2048, LEAST_DEFAULT_BUDGET = 64 << 20, OPERANDS_PER_BUDGET = 4 };

static const char *const generated_names[OPERAND_COUNT] = {"a.h5", "b.h5", "c.h5"};
static const char result_name[] = "result.h5";

static const table_column columns[] = {{"time", "seconds", CELL_DURATION},
                                       {"TFLOP/s", "tflops", CELL_NUMBER},
                                       {"on INT8", "int8_share", CELL_PERCENT},
                                       {"floor", "floor_seconds", CELL_DURATION},
                                       {"of floor", "floor_ratio", CELL_RATIO},
                                       {"read", "bytes_read", CELL_BYTES},
                                       {"budget", "host_budget_bytes", CELL_BYTES},
                                       {"RSS before", "resident_bytes_before", CELL_BYTES},
                                       {"RSS peak", "peak_resident_bytes", CELL_BYTES},
                                       {"GB/s up", "upload_gbps", CELL_NUMBER},
                                       {"down", "download_gbps", CELL_NUMBER},
                                       {"busy", "card_busy_share", CELL_PERCENT},
                                       {"error", "error", CELL_ERROR},
                                       {"plan", "plan_text", CELL_TEXT},
                                       {0}};

typedef struct {
    gemm_state *state;
    sluice_dataset_info generated[OPERAND_COUNT];
    matrix inputs[OPERAND_COUNT]; /* C may be absent */
    verifier check;
    double disk_seconds; /* to read the inputs once and write the result, or NaN */
} file_problem;

typedef struct {
    file_problem *problem;
    const sweep_point *point;
    sluice_context *context;
    row_tally tally;
    sluice_gemm_plan plan; /* of the last call */
    double error, peak_resident_bytes;
    double explain_seconds; /* of the latest call; they are not part of it */
} file_row;

static sluice_status open_and_multiply(file_row *run, sluice_output *output) {
    const matrix *inputs = run->problem->inputs;
    const gemm_shape *shape = &run->problem->state->shape;
    sluice_product product = {.trans_a = shape_transpose(shape, A),
                              .trans_b = shape_transpose(shape, B),
                              .alpha = 1,
                              .beta = inputs[C].dataset != NULL};
    sluice_array **arrays[OPERAND_COUNT] = {&product.a, &product.b, &product.c_in};
    sluice_status status =
        sluice_output_add(output, run->context, "/C", &inputs[C].extent, &product.c);
    for (int i = 0; i < OPERAND_COUNT && status == SLUICE_OK; i++)
        if (inputs[i].dataset)
            status = sluice_dataset_open(run->context, inputs[i].dataset, SLUICE_F64, arrays[i]);
    double start = sluice_seconds();
    if (status == SLUICE_OK)
        status = sluice_gemm_explain(run->context, &product, &run->plan);
    run->explain_seconds = sluice_seconds() - start;
    if (status == SLUICE_OK)
        status = sluice_gemm(run->context, &product);
    for (int i = 0; i < OPERAND_COUNT; i++)
        status = first_failure(status, sluice_array_destroy(*arrays[i]));
    return first_failure(status, sluice_array_destroy(product.c));
}

static sluice_status write_result(file_row *run, double *seconds) {
    double start = start_clock();
    sluice_output *output = NULL;
    const sluice_output_options options = {.order = run->problem->state->options->reading.order};
    SLUICE_TRY(sluice_output_create(scratch_file(result_name).text, &options, &output));
    SLUICE_TRY(finish_output(output, open_and_multiply(run, output)));
    *seconds = sluice_seconds() - start - run->explain_seconds;
    return SLUICE_OK;
}

static sluice_status verify_result(file_row *run) {
    sluice_dataset_info written;
    const sluice_input_options *options = &run->problem->state->options->reading;
    SLUICE_TRY(sluice_dataset_describe(scratch_file(result_name).text, 2, options, &written));
    const matrix result = {.dataset = &written, .extent = run->problem->inputs[C].extent};
    sluice_status status = verifier_check(&run->problem->check, &result, 1, &run->error);
    sluice_dataset_info_free(&written);
    return status;
}

static sluice_status evict_file(const char *file, void *unused) {
    (void)unused;
    return disk_evict(file);
}

static sluice_status multiply_cold(void *self, double *seconds) {
    file_row *run = self;
    for (int i = 0; i < OPERAND_COUNT; i++)
        if (run->problem->inputs[i].dataset)
            SLUICE_TRY(
                sluice_dataset_visit_files(run->problem->inputs[i].dataset, evict_file, NULL));
    sluice_context_reset_counters(run->context);
    resident_watch watch;
    SLUICE_TRY(resident_watch_start(&watch));
    sluice_status status = write_result(run, seconds);
    run->peak_resident_bytes = fmax(run->peak_resident_bytes, resident_watch_stop(&watch));
    SLUICE_TRY(status);
    tally_call(&run->tally, run->context, *seconds);
    status = verify_result(run);
    unlink(scratch_file(result_name).text);
    return status;
}

static sluice_status warm_up(gemm_state *state, sluice_context *context) {
    operands held;
    gemm_shape corner = shape_clip(&state->shape, WARM_UP_EDGE);
    sluice_status status = operands_create(&state->pool, &corner, NULL, UNIFORM_DATA, &held);
    if (status == SLUICE_OK)
        status = operands_warm_up(&held, multiply_by_sluice, context, &corner);
    status = first_failure(status, operands_destroy(&held));
    pool_release(&state->pool);
    return status;
}

static double compute_seconds(const gemm_state *state, int device_set, const json_t *row) {
    const machine *found = &state->bench->machine;
    return shape_teraflops(&state->shape, 1) /
           fmax(comparison_ceiling(&state->rates, found, device_set),
                comparison_int8_ceiling(&state->rates, found, device_set, row));
}

/* NaN unless both parts are known. */
static double floor_seconds(const file_problem *problem, int device_set, const json_t *row) {
    double compute = compute_seconds(problem->state, device_set, row);
    return isnan(compute + problem->disk_seconds) ? NAN : fmax(compute, problem->disk_seconds);
}

static sluice_status measure_row(void *self, sluice_context *context, json_t *row) {
    file_row *run = self;
    gemm_state *state = run->problem->state;
    run->context = context;
    sluice_context_open_cards(context);
    set_figure(row, "resident_bytes_before", resident_bytes(getpid()));
    SLUICE_TRY(warm_up(state, context));
    SLUICE_TRY(time_calls(multiply_cold, run, state->options->common.repeat, row));
    row_set_figures(state, run->point, &run->tally, &run->plan, row);
    set_figure(row, "error", run->error);
    set_figure(row, "peak_resident_bytes", run->peak_resident_bytes);
    set_count(row, "host_budget_bytes", sluice_device_describe(context, 0).budget);
    set_count(row, "bytes_read", llround(run->tally.bytes_read / run->tally.calls));
    if (get_flag(row, "is_timing")) {
        double least = floor_seconds(run->problem, run->point->device_set, row);
        set_figure(row, "floor_seconds", least);
        set_figure(row, "floor_ratio", get_figure(row, "seconds") / least);
    }
    return SLUICE_OK;
}

/* The bytes of the distinct datasets in an input's file; 0 if an earlier input is in that file. */
static int64_t bytes_to_read(const matrix *inputs, int operand) {
    int64_t bytes = 0;
    const char *counted[OPERAND_COUNT] = {"", "", ""};
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const sluice_dataset_info *other = inputs[i].dataset;
        if (!other || strcmp(other->file, inputs[operand].dataset->file) != 0)
            continue;
        if (i < operand)
            return 0;
        if (strcmp(other->path, counted[A]) != 0 && strcmp(other->path, counted[B]) != 0)
            bytes += other->shape[0] * other->shape[1] * sluice_type_size(other->type);
        counted[i] = other->path;
    }
    return bytes;
}

typedef struct {
    int64_t bytes_left;
    double seconds;
} timed_read;

/* Data behind --follow-external is spread over files, so each gives as much as it has. */
static sluice_status time_reading(const char *file, void *self) {
    timed_read *reading = self;
    struct stat status;
    if (reading->bytes_left <= 0 || stat(file, &status) != 0)
        return SLUICE_OK;
    double seconds = 0;
    SLUICE_TRY(disk_time_read(file, reading->bytes_left, &seconds));
    reading->bytes_left -= status.st_size;
    reading->seconds += seconds;
    return SLUICE_OK;
}

static sluice_status add_floor(file_problem *problem) {
    const gemm_state *state = problem->state;
    double reading = 0;
    double writing = 0;
    for (int i = 0; i < OPERAND_COUNT; i++) {
        if (!problem->inputs[i].dataset)
            continue;
        timed_read timed = {.bytes_left = bytes_to_read(problem->inputs, i)};
        SLUICE_TRY(sluice_dataset_visit_files(problem->inputs[i].dataset, time_reading, &timed));
        reading += timed.seconds;
    }
    SLUICE_TRY(
        disk_time_write(scratch_file("floor").text, shape_bytes(&state->shape, C), &writing));
    problem->disk_seconds = reading + writing;
    json_t *note = json_sprintf("%s to read the operands once, %s to write the result",
                                format_duration(reading).text, format_duration(writing).text);
    benchmark_add_reference(state->bench,
                            json_pack("{s:s, s:s, s:o, s:f, s:f, s:f}", "label", "the disk alone",
                                      "role", "floor", "note", note, "read_seconds", reading,
                                      "write_seconds", writing, "tflops",
                                      shape_teraflops(&state->shape, problem->disk_seconds)));
    return SLUICE_OK;
}

static sluice_status provide_inputs(file_problem *problem) {
    const gemm_state *state = problem->state;
    for (int i = 0; i < OPERAND_COUNT; i++) {
        matrix *input = &problem->inputs[i];
        *input = (matrix){.dataset = state->datasets[i], .extent = shape_extent(&state->shape, i)};
        if (state->datasets[A])
            continue;
        scratch_path path = scratch_file(generated_names[i]);
        SLUICE_TRY(matrix_generate_file(path.text, &input->extent, i));
        SLUICE_TRY(sluice_dataset_describe(path.text, 2, NULL, &problem->generated[i]));
        input->dataset = &problem->generated[i];
    }
    return SLUICE_OK;
}

static sluice_status sweep_files(file_problem *problem) {
    gemm_state *state = problem->state;
    const matrix *inputs = problem->inputs;
    SLUICE_TRY(ceiling_add_references(state, NULL));
    pool_release(&state->pool);
    SLUICE_TRY(provide_inputs(problem));
    if (!state->options->compared.no_ceiling)
        SLUICE_TRY(add_floor(problem));
    SLUICE_TRY(verifier_create(&state->shape, &inputs[A], &inputs[B], &problem->check));
    SLUICE_TRY(verifier_start_from(&problem->check, &inputs[C]));
    benchmark_begin_table(state->bench, columns, &state->points, 0);
    for (int i = 0; i < state->points.count; i++) {
        const sweep_point *point = &state->points.points[i];
        sluice_settings settings = sweep_settings(point);
        /* Generated files stand for ones that do not fit. */
        if (!state->datasets[A] && settings.host_memory == SLUICE_AUTO)
            settings.host_memory = least(
                most(shape_total_bytes(&state->shape) / OPERANDS_PER_BUDGET, LEAST_DEFAULT_BUDGET),
                state->bench->machine.host_bytes / 2);
        file_row run = {.problem = problem, .point = point, .peak_resident_bytes = NAN};
        SLUICE_TRY(benchmark_row(state->bench, point, &settings,
                                 json_pack("{s:s}", "memory", memory_names[IN_FILE]), measure_row,
                                 &run));
    }
    benchmark_name_winner(state->bench, 0);
    return SLUICE_OK;
}

sluice_status measure_in_files(gemm_state *state, const gemm_shape *shape) {
    SLUICE_TRY(begin_problem(state, shape, "in files"));
    file_problem problem = {.state = state, .disk_seconds = NAN};
    sluice_status status = sweep_files(&problem);
    verifier_destroy(&problem.check);
    for (int i = 0; i < OPERAND_COUNT; i++) {
        sluice_dataset_info_free(&problem.generated[i]);
        unlink(scratch_file(generated_names[i]).text);
    }
    return status;
}
