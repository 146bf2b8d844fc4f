#include "task.h"

static bool is_plain(matrix x) {
    return !x.array || (x.by_columns && !x.conjugated);
}

/* A BLAS transposes, with or without conjugating, but cannot conjugate alone. */
static bool is_only_conjugated(matrix x) {
    return x.array && x.by_columns && x.conjugated;
}

/* The one other form that SYRK and its kin take, for both operands at once. */
static bool is_mirrored_plain(int routine, matrix x) {
    return !x.array || is_plain(mirrored(routine, x));
}

tile_arguments tile_arguments_of(work job) {
    tile_arguments made = {.job = job};
    bool *staged = made.staged;
    if (job.routine >= SLUICE_GETRF) {
        staged[OPERAND_C] = job.routine == SLUICE_GETRF && !job.c.by_columns;
        return made;
    }
    if (!job.c.by_columns)
        job = work_transposed(job);
    if (is_symmetric_product(job.routine) && !job.a.by_columns)
        job = work_mirrored(job);
    made.job = job;
    if (job.routine == SLUICE_GEMM || is_triangular(job.routine)) {
        staged[OPERAND_A] = is_only_conjugated(job.a);
        staged[OPERAND_B] = is_only_conjugated(job.b);
    } else if (is_symmetric_product(job.routine) ||
               (is_rank_update(job.routine) && !(is_mirrored_plain(job.routine, job.a) &&
                                                 is_mirrored_plain(job.routine, job.b)))) {
        staged[OPERAND_A] = !is_plain(job.a);
        staged[OPERAND_B] = !is_plain(job.b);
    }
    return made;
}

bool tile_stages(work job) {
    const tile_arguments arguments = tile_arguments_of(job);
    return arguments.staged[OPERAND_A] || arguments.staged[OPERAND_B] ||
           arguments.staged[OPERAND_C];
}

/* `result` and `inputs` are counts of elements. */
static sluice_cost blas_cost(sluice_type type, double flops, double result, double inputs) {
    const double most_workspace = 32 << 20;
    const double least_workspace = 256 << 10;
    double element_bytes = (double)sluice_type_size(type);
    /* A power of two, so that edge tiles seldom ask for another size. */
    double workspace = most_workspace;
    while (workspace >= least_workspace && workspace > element_bytes * (result + inputs) / 8)
        workspace /= 2;
    return (sluice_cost){.flops = flops,
                         .bytes = element_bytes * (2 * result + inputs),
                         .single_precision = is_single(type),
                         .cuda_workspace = workspace < least_workspace ? 0 : (int64_t)workspace};
}

sluice_cost gemm_cost(sluice_type type, int64_t m, int64_t n, int64_t k) {
    sluice_blas_call product = {.routine = SLUICE_GEMM, .type = type, .m = m, .n = n, .k = k};
    return blas_cost(type, sluice_blas_flops(&product), (double)m * (double)n,
                     (double)(m + n) * (double)k);
}

/* cuSOLVER can only be asked on the card's own thread, when the memory is already planned. This is
 * at least twice what CUDA 13's asks for, over tiles from 1 x 1 to 100000 x 16 and 8192 x 8192.
 * Earlier ones may take a copy of the tile. */
static int64_t solver_workspace(sluice_type type, int64_t rows, int64_t columns) {
    int64_t order = least(rows, columns);
    int64_t copy = SLUICE_HAS_OLD_CUSOLVER ? staging_bytes(type, rows, columns) + 256 * KIB : 0;
    return 2 * KIB + 80 * (rows + columns) + order * order / 64 + copy;
}

static sluice_cost cost_of(const tile_arguments *arguments) {
    const double sector_bytes = 32; /* the least that a scattered access moves */
    const work *job = &arguments->job;
    const int64_t *shape = job->c.shape;
    sluice_cost cost = blas_cost(job->type, work_flops(job), matrix_area(job->c),
                                 matrix_area(job->a) + matrix_area(job->b));
    if (job->routine >= COPY)
        cost.cuda_workspace = 0;
    if (job->routine == SWAP_ROWS)
        cost.bytes = 4 * sector_bytes * (double)job->a.shape[ROWS] * (double)shape[COLUMNS];
    if (job->routine == SLUICE_POTRF || job->routine == SLUICE_GETRF) {
        cost.cuda_workspace = solver_workspace(job->type, shape[ROWS], shape[COLUMNS]);
        cost.cpu_workspace = job->b.array ? job->b.shape[ROWS] * (int64_t)sizeof(int) : 0;
    }
    for (int i = 0; i < OPERAND_COUNT; i++) {
        const int64_t *own = operand_of(job, i)->shape;
        int64_t bytes =
            arguments->staged[i] ? staging_bytes(job->type, own[ROWS], own[COLUMNS]) : 0;
        cost.cpu_workspace += bytes;
        cost.cuda_workspace += bytes;
    }
    return cost;
}

sluice_cost tile_cost(work job) {
    tile_arguments arguments = tile_arguments_of(job);
    return cost_of(&arguments);
}

int64_t tile_footprint(work job, int device) {
    sluice_cost cost = tile_cost(job);
    int64_t bytes = round_up(
        device > 0 ? most(cost.cuda_workspace, cost.cpu_workspace) : cost.cpu_workspace, 256);
    for (int i = 0; i < OPERAND_COUNT; i++)
        bytes += matrix_estimate(*operand_of(&job, i), device).bytes;
    return bytes;
}

static sluice_access access_of(int routine, int operand) {
    if (routine == SLUICE_POTRF || routine == SLUICE_GETRF)
        return operand == OPERAND_B ? SLUICE_WRITE : SLUICE_READ_WRITE;
    if (operand != OPERAND_C)
        return SLUICE_READ;
    if (accumulates(routine))
        return SLUICE_ACCUMULATE;
    return routine == COPY || routine == CLEAR_INFO ? SLUICE_WRITE : SLUICE_READ_WRITE;
}

int tile_operands(const work *job, sluice_operand *operands) {
    int count = 0;
    for (const matrix *x; count < OPERAND_COUNT && (x = operand_of(job, count))->array; count++)
        operands[count] = (sluice_operand){.array = x->array,
                                           .box = matrix_box(*x),
                                           .access = access_of(job->routine, count),
                                           .dense = x->dense};
    operands[OPERAND_C].beta = job->beta;
    operands[OPERAND_C].in = job->addend;
    return count;
}

sluice_status tile_submit(sluice_sequence *sequence, work job) {
    tile_arguments arguments = tile_arguments_of(job);
    sluice_operand operands[OPERAND_COUNT];
    int count = tile_operands(&arguments.job, operands);
    /* Everything that follows waits for a factorisation, so it goes first. */
    bool is_urgent = job.routine == SLUICE_POTRF || job.routine == SLUICE_GETRF;
    return sluice_submit(sequence,
                         &(sluice_task){.operation = tile_operation(job.routine, job.type),
                                        .operands = operands,
                                        .operand_count = count,
                                        .arguments = &arguments,
                                        .argument_bytes = sizeof arguments,
                                        .cost = cost_of(&arguments),
                                        .priority = is_urgent});
}
