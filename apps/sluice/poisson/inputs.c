#include "inputs.h"

#include <string.h>

static const char *const roles[INPUT_COUNT] = {
    [SOURCE] = "f", [COEFFICIENT] = "k", [MASK] = "mask", [GUESS] = "guess", [WIDTHS] = "widths"};

static int64_t vector_length(const sluice_dataset_info *info) {
    return info->shape[0] * (info->rank == 2 ? info->shape[1] : 1);
}

/* Finds a dataset that has the lengths of f on the axes whose bits are set. */
static sluice_status describe_part(job *run, const poisson_inputs *inputs, const char *role,
                                   const char *name, unsigned axes, poisson_input *found) {
    int64_t shape[MAX_AXES] = {0};
    int rank = 0;
    for (int d = 0; d < inputs->grid.rank; d++)
        if (axes >> d & 1)
            shape[rank++] = inputs->grid.shape[d];
    sluice_status status =
        job_describe_input(run, role, name, rank == 1 ? SLUICE_VECTOR_RANK : rank, &found->info);
    if (status != SLUICE_OK)
        return sluice_fail(status, "%s: %s", role, sluice_last_error());
    const sluice_dataset_info *info = found->info, *f = inputs->of[SOURCE].info;
    if (rank == 1 ? vector_length(info) == shape[0]
                  : memcmp(info->shape, shape, rank * sizeof shape[0]) == 0)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "the shapes do not match: %s (%s:%s) is %s, but f (%s:%s) is %s, so it must "
                       "be %s; check the order of its axes",
                       role, info->file, info->path, format_shape(info->rank, info->shape).text,
                       f->file, f->path, format_shape(f->rank, f->shape).text,
                       format_shape(rank, shape).text);
}

static sluice_status describe_source(job *run, const poisson_arguments *poisson,
                                     poisson_inputs *inputs) {
    const boundaries *walls = &poisson->walls;
    const sluice_dataset_info *f = NULL;
    sluice_status status =
        job_describe_input(run, roles[SOURCE], poisson->names[SOURCE], walls->rank, &f);
    if (status != SLUICE_OK)
        return sluice_fail(status, "f, which --bc %s gives %d axes: %s", walls->letters,
                           walls->rank, sluice_last_error());
    inputs->of[SOURCE].info = f;
    inputs->grid = extent_of(f, poisson->has_type ? poisson->type : f->type);
    inputs->slowest_axis = f->first_axis_fastest ? f->rank - 1 : 0;
    if (extent_bytes(&inputs->grid) == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "f (%s:%s) is %s; give a grid that is not empty",
                           f->file, f->path, format_shape(f->rank, f->shape).text);
    return SLUICE_OK;
}

sluice_status describe_poisson_inputs(job *run, const poisson_arguments *poisson,
                                      poisson_inputs *inputs) {
    SLUICE_TRY(describe_source(run, poisson, inputs));
    for (int i = COEFFICIENT; i < INPUT_COUNT; i++)
        if (poisson->names[i])
            SLUICE_TRY(describe_part(run, inputs, roles[i], poisson->names[i],
                                     i == WIDTHS ? 1U << inputs->slowest_axis : ~0U,
                                     &inputs->of[i]));
    for (int axis = 0; axis < MAX_AXES; axis++)
        for (int side = 0; side < SIDES; side++) {
            const char *name = poisson->walls.faces[axis][side].dataset;
            char role[32];
            snprintf(role, sizeof role, "boundary %d:%s", axis, side_names[side]);
            if (name)
                SLUICE_TRY(describe_part(run, inputs, role, name, ~(1U << axis),
                                         &inputs->faces[axis][side]));
        }
    return SLUICE_OK;
}

/* Through memory, a row or a column loses its second axis. */
static sluice_status read_vector(job *run, sluice_type type, poisson_input *vector) {
    sluice_context *context = job_context(run);
    const sluice_extent stored = extent_of(vector->info, type);
    const sluice_extent flat = {type, 1, {vector_length(vector->info)}};
    sluice_array *file = NULL, *memory = NULL;
    SLUICE_TRY(job_open_input(run, vector->info, type, &file));
    vector->values = job_allocate(run, flat.shape[0], sluice_type_size(type));
    if (!vector->values)
        return SLUICE_ERROR_MEMORY;
    SLUICE_TRY(
        sluice_array_wrap(context, &stored, vector->values, NULL, SLUICE_READ_WRITE, &memory));
    SLUICE_TRY(destroy_after(sluice_dataset_copy(context, file, memory), memory));
    SLUICE_TRY(
        sluice_array_wrap(context, &flat, vector->values, NULL, SLUICE_READ, &vector->array));
    return job_own_array(run, vector->array);
}

static sluice_status open_input(job *run, poisson_input *input, sluice_type type, bool is_vector) {
    if (!input->info)
        return SLUICE_OK;
    return is_vector ? read_vector(run, type, input)
                     : job_open_input(run, input->info, type, &input->array);
}

sluice_status narrow_to_slab(job *run, const poisson_inputs *inputs, int axis,
                             sluice_array **array) {
    if (!*array)
        return SLUICE_OK;
    sluice_box box = {0};
    memcpy(box.hi, sluice_array_extent(*array)->shape, sizeof box.hi);
    box.lo[axis] = inputs->slab.first;
    box.hi[axis] = inputs->slab.first + inputs->slab.count;
    return job_narrow_array(run, &box, array);
}

static sluice_status open_face(job *run, poisson_inputs *inputs, int axis, int side) {
    poisson_input *face = &inputs->faces[axis][side];
    int slowest = inputs->slowest_axis;
    SLUICE_TRY(open_input(run, face, inputs->grid.type, inputs->grid.rank == 2));
    return axis == slowest ? SLUICE_OK
                           : narrow_to_slab(run, inputs, slowest - (axis < slowest), &face->array);
}

sluice_status open_poisson_inputs(job *run, poisson_inputs *inputs) {
    const sluice_ranks *ranks = job_ranks(run);
    inputs->slab = sluice_portion_of(inputs->grid.shape[inputs->slowest_axis], 1,
                                     sluice_ranks_count(ranks), sluice_ranks_index(ranks));
    for (int i = SOURCE; i < INPUT_COUNT; i++) {
        poisson_input *input = &inputs->of[i];
        sluice_type type = i == WIDTHS ? SLUICE_F64 : inputs->grid.type;
        if (i == MASK && input->info)
            type = input->info->type; /* which turns no stored value into 0 */
        SLUICE_TRY(open_input(run, input, type, i == WIDTHS));
    }
    for (int axis = 0; axis < MAX_AXES; axis++)
        for (int side = 0; side < SIDES; side++)
            SLUICE_TRY(open_face(run, inputs, axis, side));
    return narrow_to_slab(run, inputs, inputs->slowest_axis, &inputs->of[SOURCE].array);
}
