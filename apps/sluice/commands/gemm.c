#include "commands.h"
#include "gemm/blocks.h"
#include "gemm/parts.h"
#include "job/job.h"
#include "parse.h"
#include "program.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <sluice/blas.h>
#include <sluice/monitor.h>

enum { A, B, C, OPERAND_COUNT };
static const char *const roles[OPERAND_COUNT] = {"A", "B", "C"};

typedef struct {
    const char *names[OPERAND_COUNT]; /* C's is NULL without --c */
    bool transposed[OPERAND_COUNT];
    double alpha, beta; /* beta is NaN until it is known */
    bool has_type;
    sluice_type type;
} gemm_arguments;

enum {
    OPTION_C = FIRST_OPTION,
    OPTION_ALPHA,
    OPTION_BETA,
    OPTION_TRANS_A,
    OPTION_TRANS_B,
    OPTION_TYPE
};

static const struct argp_option options[] = {
    {"c", OPTION_C, "C", 0, "A matrix to add; it is not changed", 0},
    {"alpha", OPTION_ALPHA, "X", 0, "The factor of the product; 1 by default", 0},
    {"beta", OPTION_BETA, "X", 0, "The factor of C; 1 by default", 0},
    {"trans-a", OPTION_TRANS_A, NULL, 0, "Use the transpose of A", 0},
    {"trans-b", OPTION_TRANS_B, NULL, 0, "Use the transpose of B", 0},
    {"type", OPTION_TYPE, "f64|f32", 0,
     "The arithmetic and the result; f64 unless every input is f32 or f16", 0},
    {0}};

static void finish_arguments(gemm_arguments *gemm, const struct argp_state *state) {
    if (!gemm->names[B])
        REFUSE_ARGUMENTS(state, "give two matrices, A and B, each as FILE or FILE:/dataset");
    if (isnan(gemm->beta))
        gemm->beta = gemm->names[C] ? 1 : 0;
    if (gemm->beta != 0 && !gemm->names[C])
        REFUSE_ARGUMENTS(state, "--beta is %g, but there is no C to scale; name one with --c",
                         gemm->beta);
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    gemm_arguments *gemm = state->input;
    switch (key) {
    case OPTION_C:
        gemm->names[C] = text;
        return 0;
    case OPTION_ALPHA:
        require_argument(state, parse_real("--alpha", text, &gemm->alpha));
        return 0;
    case OPTION_BETA:
        require_argument(state, parse_real("--beta", text, &gemm->beta));
        return 0;
    case OPTION_TRANS_A:
    case OPTION_TRANS_B:
        gemm->transposed[key == OPTION_TRANS_A ? A : B] = true;
        return 0;
    case OPTION_TYPE:
        gemm->has_type = true;
        require_argument(state, parse_real_type(text, &gemm->type));
        return 0;
    case ARGP_KEY_ARG:
        if (state->arg_num > B)
            REFUSE_ARGUMENTS(
                state, "'%s' is a third matrix; name one to add with --c, or the output with -o",
                text);
        else
            gemm->names[state->arg_num] = text;
        return 0;
    case ARGP_KEY_END:
        finish_arguments(gemm, state);
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

typedef struct {
    const sluice_dataset_info *inputs[OPERAND_COUNT]; /* C's may be NULL */
    sluice_extent result;
    int64_t depth;
} gemm_problem;

static sluice_status check_shapes(const gemm_arguments *gemm, gemm_problem *problem) {
    const sluice_dataset_info *a = problem->inputs[A], *b = problem->inputs[B],
                              *c = problem->inputs[C];
    bool flip_a = gemm->transposed[A], flip_b = gemm->transposed[B];
    int64_t *shape = problem->result.shape;
    shape[0] = a->shape[flip_a];
    shape[1] = b->shape[!flip_b];
    problem->depth = a->shape[!flip_a];
    if (b->shape[flip_b] != problem->depth)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "the shapes do not match: A (%s:%s) is %s and B (%s:%s) is %s, but A's "
            "%" PRId64 " %s must be as many as B's %" PRId64 " %s; check their order, "
            "--trans-a, --trans-b and --order",
            a->file, a->path, format_shape(2, a->shape).text, b->file, b->path,
            format_shape(2, b->shape).text, problem->depth, flip_a ? "rows" : "columns",
            b->shape[flip_b], flip_b ? "columns" : "rows");
    if (c && (c->shape[0] != shape[0] || c->shape[1] != shape[1]))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the shapes do not match: C (%s:%s) is %s, but the product of %s:%s and "
                           "%s:%s is %s; give --c a matrix of that shape",
                           c->file, c->path, format_shape(2, c->shape).text, a->file, a->path,
                           b->file, b->path, format_shape(2, shape).text);
    return SLUICE_OK;
}

static sluice_status describe_problem(job *run, const gemm_arguments *gemm, gemm_problem *problem) {
    *problem = (gemm_problem){.result = {.type = SLUICE_F32, .rank = 2}};
    for (int i = A; i <= B || (i == C && gemm->names[C]); i++) {
        SLUICE_TRY(job_describe_input(run, roles[i], gemm->names[i], 2, &problem->inputs[i]));
        if (problem->inputs[i]->type != SLUICE_F32)
            problem->result.type = SLUICE_F64;
    }
    if (gemm->has_type)
        problem->result.type = gemm->type;
    double factor = fmax(fabs(gemm->alpha), fabs(gemm->beta));
    if (problem->result.type == SLUICE_F32 && factor > FLT_MAX)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a factor of %g is too large for f32; give --type f64", factor);
    return check_shapes(gemm, problem);
}

/* As it stands before a matrix in a formula, where 1 is left out. */
static short_text format_factor(double factor) {
    short_text result = {""};
    if (factor != 1)
        snprintf(result.text, sizeof result.text, "%.15g ", factor);
    return result;
}

static void summarise_formula(summary *said, const gemm_arguments *gemm) {
    char addend[2 * sizeof(short_text)] = "";
    if (gemm->names[C])
        snprintf(addend, sizeof addend, " %c %sC", gemm->beta < 0 ? '-' : '+',
                 format_factor(fabs(gemm->beta)).text);
    summary_line(said, "formula", "%sA%s B%s%s", format_factor(gemm->alpha).text,
                 gemm->transposed[A] ? "^T" : "", gemm->transposed[B] ? "^T" : "", addend);
    summary_field(said, "alpha", json_real(gemm->alpha));
    summary_field(said, "beta", json_real(gemm->beta));
}

static void summarise_plan(job *run, sluice_gemm_plan plan) {
    static const char *const orders[] = {
        [SLUICE_BY_SHELLS] = "shells", [SLUICE_BY_ROWS] = "rows", [SLUICE_BY_COLUMNS] = "columns"};
    const int64_t block[] = {plan.block_rows, plan.block_columns};
    char streams[48] = "";
    if (plan.devices > 1) /* device 0 is the CPU, which has none */
        snprintf(streams, sizeof streams, ", %d stream%s a card", plan.streams,
                 plan.streams == 1 ? "" : "s");
    summary_line(job_summary(run), "plan", "blocks of %s by %s, panels %" PRId64 " deep%s",
                 format_shape(2, block).text, orders[plan.order], plan.panel_depth, streams);
    summary_field(job_summary(run), "plan",
                  json_pack("{so sI ss si sf}", "block", json_shape(2, block), "panel_depth",
                            (json_int_t)plan.panel_depth, "order", orders[plan.order], "streams",
                            plan.streams, "cpu_share", plan.cpu_share));
}

static shared_product describe_sharing(const job *run, const gemm_arguments *gemm,
                                       const gemm_problem *problem, const sluice_product *whole) {
    shared_product shared = {.depth = problem->depth, .ranks = sluice_ranks_count(job_ranks(run))};
    const sluice_array *factors[] = {whole->a, whole->b};
    for (int axis = 0; axis < 2; axis++) { /* C's rows are A's, and its columns are B's */
        shared.shape[axis] = problem->result.shape[axis];
        shared.factor_granule[axis] =
            sluice_array_granule(factors[axis], axis ^ gemm->transposed[axis]);
        shared.is_chunked[axis] = problem->inputs[axis]->chunk[0] > 0;
        shared.result_granule[axis] = sluice_array_granule(whole->c, axis);
        shared.addend_granule[axis] = gemm->beta != 0 ? sluice_array_granule(whole->c_in, axis) : 0;
    }
    return shared;
}

static sluice_status plan_own_block(job *run, const sluice_product *whole,
                                    const shared_product *shared, sluice_gemm_plan *plan) {
    int bands = best_band_count(shared);
    const sluice_box block = block_of_rank(shared, bands, sluice_ranks_index(job_ranks(run)));
    if (shared->ranks > 1) {
        summary_line(job_summary(run), "shares", "%d band%s of rows; rank 0 has %s of C", bands,
                     bands == 1 ? "" : "s", format_shape(2, block.hi).text);
        summary_field(job_summary(run), "bands", json_integer(bands));
    }
    return explain_block(run, whole, &block, plan);
}

/* With --reproducible, the settings decide the bits. --verify takes over no unchecked blocks. */
static sluice_status open_records(job *run, const gemm_arguments *gemm, sluice_type type,
                                  records **kept) {
    const sluice_settings *set = &job_options(run)->settings;
    const char *settings = "", *arguments = NULL;
    if (set->reproducible)
        SLUICE_TRY(job_format(
            run, &settings, "%s %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %" PRId64 " %a %d",
            set->devices, set->device_memory, set->host_memory, set->streams, set->threads,
            set->tile, job_options(run)->record_seconds, sluice_ranks_count(job_ranks(run))));
    SLUICE_TRY(job_format(run, &arguments, "%a %a %d %d %d %d %d %s", gemm->alpha, gemm->beta,
                          gemm->transposed[A], gemm->transposed[B], type, set->math, set->verify,
                          settings));
    return records_open(run, arguments, kept);
}

static sluice_status multiply(job *run, const void *arguments) {
    const gemm_arguments *gemm = arguments;
    gemm_problem problem;
    SLUICE_TRY(describe_problem(run, gemm, &problem));
    summarise_formula(job_summary(run), gemm);
    SLUICE_TRY(job_start(run, 0));
    records *kept = NULL;
    SLUICE_TRY(open_records(run, gemm, problem.result.type, &kept));

    sluice_product product = {.trans_a = gemm->transposed[A] ? SLUICE_TRANS : SLUICE_NO_TRANS,
                              .trans_b = gemm->transposed[B] ? SLUICE_TRANS : SLUICE_NO_TRANS,
                              .alpha = gemm->alpha,
                              .beta = gemm->beta};
    sluice_array **arrays[OPERAND_COUNT] = {&product.a, &product.b, &product.c_in};
    for (int i = A; i <= B || (i == C && problem.inputs[C]); i++)
        SLUICE_TRY(job_open_input(run, problem.inputs[i], problem.result.type, arrays[i]));
    SLUICE_TRY(job_add_result(run, "/C", &problem.result, &product.c));
    const shared_product shared = describe_sharing(run, gemm, &problem, &product);
    sluice_gemm_plan plan;
    SLUICE_TRY(plan_own_block(run, &product, &shared, &plan));
    summarise_plan(run, plan);

    const int64_t *shape = problem.result.shape;
    double flops =
        gemm->alpha == 0 ? 0 : 2.0 * (double)shape[0] * (double)shape[1] * (double)problem.depth;
    summary_field(job_summary(run), "flops", json_real(flops));
    return multiply_in_parts(run, kept, &product, &shared, &plan, flops);
}

sluice_status run_gemm(int argc, char **argv) {
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "A B -o FILE",
        .doc = "Write alpha A B + beta C as the dataset /C of a new file. The matrices may be "
               "larger than memory. Each is FILE, or FILE:/dataset if the file holds several.\v"
               "Example:\n"
               "  sluice generate matrix --shape 2000,500 -o a.h5\n"
               "  sluice gemm a.h5 a.h5:/A --trans-b --host-memory 32M -o c.h5"};
    static const job_kind kind = {
        &parser, READS_FILES | WRITES_FILE | USES_INT8 | SPREADS | STOPS_IN_TIME | KEEPS_RECORDS,
        multiply};
    gemm_arguments gemm = {.alpha = 1, .beta = NAN};
    return job_main(&kind, &gemm, argc, argv);
}
