#include "pieces.h"

#include <array_parts.h>
#include <sizes.h>

typedef struct {
    const sluice_tissue *world;
    sluice_sequence *sequence;   /* its own, so that a full disk does not lose the world */
    sluice_tissue_sample sample; /* with no step of 0 */
    const int64_t *shape;        /* of the arrays; NULL if there is none */
} exporting;

typedef struct {
    sluice_tissue_field field;
    patch_range range;
    int64_t step[AXES];
    bool planes_along_y;
} export_arguments;

static sluice_status export_field(executor where) {
    const export_arguments *given = where.call->arguments;
    sampling job = {given->field, given->range, array_view(&where.call->tiles[1]),
                    part_view(&where.call->tiles[0], given->planes_along_y)};
    for (int axis = 0; axis < AXES; axis++)
        job.part.strides[axis] *= given->step[axis];
    return run_teams(where, &sample_line_kernel, &job, lines_in(&job.range), job.range.shape[X]);
}
OPERATION_OF(export_field);

static sluice_status check_arrays(exporting *job, sluice_array *const fields[SLUICE_FIELD_COUNT]) {
    for (sluice_tissue_field field = 0; field < SLUICE_FIELD_COUNT; field++) {
        const char *name = sluice_tissue_field_name(field);
        if (!fields[field])
            continue;
        SLUICE_TRY(check_array(name, fields[field], sluice_tissue_field_type(field), job->shape));
        if (!sluice_array_is_writable(fields[field]))
            return sluice_fail(SLUICE_ERROR_INPUT, "the array for %s is read-only", name);
        job->shape = sluice_array_extent(fields[field])->shape;
    }
    return SLUICE_OK;
}

/* How many of the arrays' planes lie before one of the world's. */
static int64_t planes_before(const exporting *job, int64_t plane) {
    int axis = plane_axis(job->world);
    return least(job->shape[axis],
                 divide_up(most(0, plane - job->sample.first[axis]), job->sample.step[axis]));
}

static sluice_status export_piece(const exporting *job, sluice_tissue_field field,
                                  sluice_array *array, const patch_range *piece) {
    export_arguments arguments = {
        .field = field, .range = *piece, .planes_along_y = job->world->shape.planes_along_y};
    patch_range spanned;
    for (int axis = 0; axis < AXES; axis++) {
        int64_t step = arguments.step[axis] = job->sample.step[axis];
        spanned.first[axis] = job->sample.first[axis] + step * piece->first[axis];
        spanned.shape[axis] = step * (piece->shape[axis] - 1) + 1;
    }
    sluice_operand operands[] = {field_operand(job->world, field, &spanned, SLUICE_READ),
                                 array_operand(array, piece, SLUICE_WRITE)};
    SLUICE_TRY(
        sluice_submit(job->sequence,
                      &(sluice_task){&export_field_operation, operands, 2, &arguments,
                                     sizeof arguments, .cost = cost_of(piece, 2 * sizeof(float))}));
    return sluice_evict(job->sequence, array, &operands[1].box);
}

static sluice_status export_slab(const exporting *job, int64_t slab,
                                 sluice_array *const fields[SLUICE_FIELD_COUNT]) {
    const int64_t *cuts = job->world->plan.cuts;
    int axis = plane_axis(job->world);
    patch_range taken = {.shape = {job->shape[Z], job->shape[Y], job->shape[X]}};
    taken.first[axis] = planes_before(job, cuts[slab]);
    taken.shape[axis] = planes_before(job, cuts[slab + 1]) - taken.first[axis];
    sluice_group_begin(job->sequence, slab_owner(job->world, slab));
    for (sluice_tissue_field field = 0; field < SLUICE_FIELD_COUNT; field++)
        for (patch_range rest = taken, piece;
             fields[field] && take_piece(fields[field], &rest, &piece);)
            SLUICE_TRY(export_piece(job, field, fields[field], &piece));
    return SLUICE_OK;
}

sluice_status sluice_tissue_export(sluice_tissue *world, const sluice_tissue_sample *sample,
                                   sluice_array *const fields[SLUICE_FIELD_COUNT]) {
    if (!world || !fields)
        return sluice_fail(SLUICE_ERROR_INPUT, "exporting needs a world and a list of arrays");
    exporting job = {.world = world};
    if (sample)
        job.sample = *sample;
    SLUICE_TRY(check_arrays(&job, fields));
    SLUICE_TRY(sluice_sequence_wait(world->sequence));
    if (!job.shape)
        return SLUICE_OK;
    for (int axis = 0; axis < AXES; axis++)
        SLUICE_TRY(settle_sample_axis("patches", axis, world->setup.shape[axis], job.shape[axis],
                                      job.sample.first[axis], &job.sample.step[axis]));
    SLUICE_TRY(sluice_sequence_create(world->context, &job.sequence));
    for (int64_t slab = 0; slab < world->plan.slab_count; slab++)
        if (export_slab(&job, slab, fields) != SLUICE_OK)
            break;
    return sluice_sequence_destroy(job.sequence);
}
