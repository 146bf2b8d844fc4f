#include "bodies.h"

#include "dots.h"
#include "guard.h"
#include "layout.h"

#include <sluice/tile_blas.h>

enum { SURVEYED = 1 }; /* a survey's mark; that of residues is their count of moduli */

static const work *work_in(const sluice_call *call) {
    return &((const int8_arguments *)call->arguments)->native.job;
}

/* Other programs, or acquired tiles, may have taken the room that the plan counted on. */
static bool has_memos(const sluice_call *call) {
    return call->tiles[OPERAND_MEMOS].data != NULL;
}

/* OpenBLAS splits every long sum. */
static bool sums_apart(executor where) {
    return !where.on_card || ((const int8_arguments *)where.call->arguments)->sums_apart;
}

/* `side` is ROWS for a, and COLUMNS for b. */
static panel_lines lines_in(const sluice_call *call, int side) {
    const matrix *x = operand_of(work_in(call), OPERAND_A + side);
    const sluice_tile *tile = &call->tiles[OPERAND_A + side];
    int axis = x->row_axis ^ side;
    return (panel_lines){.data = tile->data,
                         .count = tile->shape[axis],
                         .depth = tile->shape[!axis],
                         .line_step = tile->strides[axis],
                         .depth_step = tile->strides[!axis]};
}

static sluice_status survey_once(executor where, const panel_survey *panel, int64_t *mark) {
    const panel_lines *x = &panel->lines;
    if (*mark == SURVEYED)
        return SLUICE_OK;
    SLUICE_TRY(
        run_units(where, &tally_parts_kernel, panel, divide_up(x->count * panel->parts, BUNDLE)));
    SLUICE_TRY(run_units(where, &sum_up_lines_kernel, panel, divide_up(x->count, BUNDLE)));
    SLUICE_TRY(run_units(where, &take_samples_kernel, panel, x->depth));
    *mark = SURVEYED;
    return SLUICE_OK;
}

static sluice_status try_panels(executor where) {
    const sluice_call *call = where.call;
    int64_t depth = depth_of(work_in(call));
    double *findings = call->tiles[OPERAND_FINDINGS].data;
    if (!has_memos(call))
        return run_units(where, &forgo_trial_kernel, &(trial){.found = (evidence *)findings}, 1);
    trial given = {.stretch_length = stretch_length(depth),
                   .stretch_count = divide_up(depth, stretch_length(depth)),
                   .sums_apart = sums_apart(where),
                   .stretches = call->workspace,
                   .found = (evidence *)findings,
                   .norms = findings + EVIDENCE_WORDS};
    for (int choice = 0; choice < MODULI_CHOICES; choice++)
        given.longest_lines[choice] = moduli_of(FEWEST_MODULI + choice)->longest_line;
    int64_t lines = 0;
    for (int side = ROWS; side <= COLUMNS; side++) {
        given.panels[side] = survey_in(call->tiles[OPERAND_MEMOS + side].data, lines_in(call, side),
                                       call->workspace);
        SLUICE_TRY(survey_once(where, &given.panels[side], call->marks[OPERAND_MEMOS + side]));
        lines += given.panels[side].lines.count;
    }
    SLUICE_TRY(run_units(where, &try_stretches_kernel, &given, given.stretch_count * PARTNERS));
    return run_units(where, &conclude_trial_kernel, &given,
                     FIRST_NORM_UNIT + divide_up(lines, BUNDLE));
}
BODIES_OF(try_panels)

static sluice_status convert_once(executor where, const moduli *set, int side, const double *norms,
                                  residues *made) {
    panel_lines lines = lines_in(where.call, side);
    int64_t *mark = where.call->marks[OPERAND_MEMOS + side];
    *made = residues_in(where.call->tiles[OPERAND_MEMOS + side].data, lines.count, lines.depth);
    if (*mark == set->count)
        return SLUICE_OK;
    const conversion given = {.set = *set,
                              .lines = lines,
                              .norms = norms,
                              .out = *made,
                              .line_units = divide_up(lines.count, CONVERTED_LINES),
                              .depth_units = divide_up(lines.depth, DEPTH_GROUP)};
    SLUICE_TRY(
        run_units(where, &convert_lines_kernel, &given, given.line_units * given.depth_units));
    *mark = set->count;
    return SLUICE_OK;
}

static sluice_status run_dots(executor where, const residue_dots *dots, int64_t used_bytes) {
    if (!where.on_card) {
        host_residue_dots(dots);
        return SLUICE_OK;
    }
    sluice_call rest = *where.call;
    rest.workspace = (char *)rest.workspace + used_bytes;
    rest.workspace_bytes -= used_bytes;
    return card_residue_dots(dots, &rest);
}

static residues from_line(residues all, int64_t line) {
    all.data += line * all.pitch;
    return all;
}

static sluice_status multiply_residues(executor where, const moduli *set) {
    const sluice_call *call = where.call;
    const work *job = work_in(call);
    const sluice_tile *c = &call->tiles[OPERAND_C];
    const int64_t shape[] = {job->c.shape[ROWS], job->c.shape[COLUMNS], depth_of(job)};
    const double *first_norm = call->tiles[OPERAND_NORMS].data;
    const double *norms[] = {first_norm, first_norm + shape[ROWS]};
    residues panels[2];
    for (int side = ROWS; side <= COLUMNS; side++)
        SLUICE_TRY(convert_once(where, set, side, norms[side], &panels[side]));
    rebuilding given = {.set = *set,
                        .alpha = job->alpha.re,
                        .beta = c->beta.re,
                        .row_step = c->strides[job->c.row_axis],
                        .column_step = c->strides[!job->c.row_axis]};
    const int64_t part[] = {sums_length(shape, ROWS), sums_length(shape, COLUMNS)};
    for (int64_t left = 0; left < shape[COLUMNS]; left += part[COLUMNS]) {
        for (int64_t top = 0; top < shape[ROWS]; top += part[ROWS]) {
            int64_t rows = least(part[ROWS], shape[ROWS] - top);
            given.sums = (residue_sums){.data = call->workspace,
                                        .rows = rows,
                                        .columns = least(part[COLUMNS], shape[COLUMNS] - left),
                                        .pitch = round_up(rows, LINE_GROUP)};
            given.row_norms = norms[ROWS] + top;
            given.column_norms = norms[COLUMNS] + left;
            given.c = (double *)c->data + top * given.row_step + left * given.column_step;
            given.row_units = divide_up(rows, REBUILT_ROWS);
            const residue_dots dots = {.a = from_line(panels[ROWS], top),
                                       .b = from_line(panels[COLUMNS], left),
                                       .out = given.sums,
                                       .depth = round_up(shape[DEPTH], DEPTH_GROUP),
                                       .count = set->count};
            SLUICE_TRY(run_dots(where, &dots, sums_bytes(shape)));
            SLUICE_TRY(run_units(where, &rebuild_entries_kernel, &given,
                                 given.row_units * given.sums.columns));
        }
    }
    return SLUICE_OK;
}

static sluice_status multiply(executor where) {
    const sluice_call *call = where.call;
    const int8_arguments *arguments = call->arguments;
    int count = guard_count_moduli(call->tiles[OPERAND_EVIDENCE].data, depth_of(work_in(call)),
                                   sums_apart(where));
    if (count > 0 && has_memos(call) && (where.on_card || arguments->is_demanded))
        return multiply_residues(where, moduli_of(count));
    *call->forgoes_int8 = true;
    /* With the workspace of a native task, the library takes the same kernel. */
    sluice_call native = *call;
    native.tile_count = OPERAND_COUNT;
    native.workspace_bytes = arguments->library_workspace;
    const sluice_operation *gemm = tile_operation(SLUICE_GEMM, SLUICE_F64);
    return (where.on_card ? gemm->cuda : gemm->cpu)(&native);
}
BODIES_OF(multiply)

const sluice_operation int8_trial_operation = {"int8 guard", try_panels_on_cpu,
                                               IF_CUDA(try_panels_on_cuda), NULL, NULL};
const sluice_operation int8_product_operation = {"guarded dgemm", multiply_on_cpu,
                                                 IF_CUDA(multiply_on_cuda), sluice_card_blas_create,
                                                 sluice_card_blas_destroy};
