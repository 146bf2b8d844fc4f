#include "commands.h"
#include "job/job.h"
#include "parse.h"
#include "program.h"
#include "solve/norms.h"
#include "solve/system.h"

#include <inttypes.h>
#include <limits.h>

enum { A, B, OPERAND_COUNT };

typedef struct {
    const char *names[OPERAND_COUNT];
    int method;
    bool has_type, allows_inaccurate;
    sluice_type type;
} solve_arguments;

static const char *const methods[] = {[BY_LU] = "lu", [BY_CHOLESKY] = "cholesky"};

enum { OPTION_METHOD = FIRST_OPTION, OPTION_TYPE, OPTION_ALLOW_INACCURATE };

static const struct argp_option options[] = {
    {"method", OPTION_METHOD, "lu|cholesky", 0,
     "LU with partial pivoting (the default), or Cholesky for a symmetric positive definite A", 0},
    {"type", OPTION_TYPE, "f64|f32", 0,
     "The arithmetic and the result; f64 unless every input is f32 or f16", 0},
    {"allow-inaccurate", OPTION_ALLOW_INACCURATE, NULL, 0,
     "Only warn if A is singular to working precision, or the residual is large", 0},
    {0}};

static error_t parse_option(int key, char *text, struct argp_state *state) {
    solve_arguments *solve = state->input;
    switch (key) {
    case OPTION_METHOD:
        require_argument(
            state, parse_choice("--method", text, methods, COUNT_OF(methods), &solve->method));
        return 0;
    case OPTION_TYPE:
        solve->has_type = true;
        require_argument(state, parse_real_type(text, &solve->type));
        return 0;
    case OPTION_ALLOW_INACCURATE:
        solve->allows_inaccurate = true;
        return 0;
    case ARGP_KEY_ARG:
        if (state->arg_num > B)
            REFUSE_ARGUMENTS(state, "'%s' is a third input; name the output with -o", text);
        else
            solve->names[state->arg_num] = text;
        return 0;
    case ARGP_KEY_END:
        if (!solve->names[B])
            REFUSE_ARGUMENTS(
                state,
                "give the matrix A and the right-hand side B, each as FILE or FILE:/dataset");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

typedef struct {
    const sluice_dataset_info *info;
    char label[2 * PATH_MAX];
} input;

static sluice_status describe_input(job *run, const char *role, const char *name, int rank,
                                    input *found) {
    SLUICE_TRY(job_describe_input(run, role, name, rank, &found->info));
    snprintf(found->label, sizeof found->label, "%s (%s:%s)", role, found->info->file,
             found->info->path);
    return SLUICE_OK;
}

static sluice_status check_shapes(const input *a, const input *b) {
    short_text of_a = format_shape(2, a->info->shape),
               of_b = format_shape(b->info->rank, b->info->shape);
    if (a->info->shape[0] != a->info->shape[1])
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s, but it must be square", a->label,
                           of_a.text);
    if (b->info->rank != 1 && b->info->rank != 2)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is %d-D (%s), but it must be a vector or a matrix", b->label,
                           b->info->rank, of_b.text);
    if (b->info->shape[0] != a->info->shape[0])
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "the shapes do not match: %s is %s and %s is %s, but B must have %" PRId64
            " rows, with a column for each right-hand side; check their order and --order",
            a->label, of_a.text, b->label, of_b.text, a->info->shape[0]);
    return SLUICE_OK;
}

static void summarise_quality(summary *said, const solution_quality *quality) {
    summary_line(said, "residual", "%.3g, as |b - A x| / (|A| |x| eps) for the worst column",
                 quality->scaled_residual);
    summary_line(said, "condition", "about %.1e%s", 1 / quality->rcond,
                 quality->is_accurate ? "" : "; the solution may have no correct digit");
    summary_field(said, "scaled_residual", json_real(quality->scaled_residual));
    summary_field(said, "rcond", json_real(quality->rcond));
    summary_field(said, "accurate", json_boolean(quality->is_accurate));
}

static sluice_status solve_inputs(job *run, const solve_arguments *solve, const input *a,
                                  const input *b) {
    bool all_single = a->info->type == SLUICE_F32 && b->info->type == SLUICE_F32;
    sluice_type type = solve->has_type ? solve->type : all_single ? SLUICE_F32 : SLUICE_F64;
    const sluice_extent result = {type, b->info->rank, {b->info->shape[0], b->info->shape[1]}};
    linear_system system = {.context = job_context(run),
                            .method = solve->method,
                            .a_name = a->label,
                            .b_name = b->label,
                            .allows_inaccurate = solve->allows_inaccurate};
    SLUICE_TRY(job_open_input(run, a->info, type, &system.a));
    SLUICE_TRY(job_open_input(run, b->info, type, &system.b));
    SLUICE_TRY(job_add_result(run, "/X", &result, &system.x));

    double n = (double)result.shape[0], columns = (double)column_count(&result);
    if (n == 0 || columns == 0)
        return SLUICE_OK;
    /* The factors, the solve and the residual. */
    double flops = (solve->method == BY_LU ? 2 : 1) * n * n * n / 3 + 4 * n * n * columns;
    summary_field(job_summary(run), "flops", json_real(flops));
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, flops));
    solution_quality quality;
    SLUICE_TRY(solve_system(&system, &quality));
    summarise_quality(job_summary(run), &quality);
    return SLUICE_OK;
}

static sluice_status work(job *run, const void *arguments) {
    const solve_arguments *solve = arguments;
    input a, b;
    SLUICE_TRY(describe_input(run, "A", solve->names[A], 2, &a));
    SLUICE_TRY(describe_input(run, "B", solve->names[B], SLUICE_ANY_RANK, &b));
    SLUICE_TRY(check_shapes(&a, &b));
    summary_line(job_summary(run), "method", "%s",
                 solve->method == BY_LU ? "LU with partial pivoting" : "Cholesky");
    summary_field(job_summary(run), "method", json_string(methods[solve->method]));
    SLUICE_TRY(job_start(run, 0));
    return solve_inputs(run, solve, &a, &b);
}

sluice_status run_solve(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "A B -o FILE",
        .doc = "Solve A X = B, and write X as the dataset /X of a new file. B is a vector or a "
               "matrix. The inputs may be larger than memory, and are not changed. Each is FILE, "
               "or FILE:/dataset if the file holds several.\v"
               "Example:\n"
               "  sluice generate matrix --shape 2000,2000 -o a.h5\n"
               "  sluice generate matrix --shape 2000,3 --seed 1 -o b.h5\n"
               "  sluice solve a.h5 b.h5 -o x.h5"};
    static const job_kind kind = {&parser, READS_FILES | WRITES_FILE | USES_INT8, work};
    solve_arguments solve = {.method = BY_LU};
    return job_main(&kind, &solve, argc, argv);
}
