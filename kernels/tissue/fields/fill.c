/* A slab starts as healthy tissue, takes each given field in their order, and is then injured. */
#include "../model/table.h"
#include "pieces.h"
#include "words.h"

#include <common/array_parts.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    sluice_tissue *world;
    const sluice_tissue_setup *setup;
    anatomy model;
    sluice_array *faults; /* over a fault_list; NULL if no array is given */
    bool notes_value;
} filling;

typedef struct {
    shaping job;
    bool planes_along_y;
} shape_arguments;

typedef struct {
    overlaying job;
    bool planes_along_y;
} overlay_arguments;

static sluice_array *input_array(const sluice_tissue_setup *setup, int input) {
    return input == WOUND ? setup->wound : setup->fields[input];
}

static const char *input_name(int input) {
    return input == WOUND ? "wound" : sluice_tissue_field_name((sluice_tissue_field)input);
}

static sluice_type input_type(int input) {
    return input == WOUND ? SLUICE_F32 : sluice_tissue_field_type((sluice_tissue_field)input);
}

/* A run can pile up more than one may start with, and must still resume. */
static float largest_level(const sluice_tissue_setup *setup, int input) {
    return input == WOUND ? 1 : setup->resumes ? 1e30F : (float)MOST_LEVEL;
}

static given_values values_of(const filling *fill, int input, const patch_range *range) {
    return (given_values){.range = *range,
                          .largest = largest_level(fill->setup, input),
                          .notes_value = fill->notes_value};
}

sluice_status fields_check(const sluice_tissue_setup *setup) {
    if (setup->wound && setup->resumes)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a world that resumes has had its injury, so it takes no wound");
    for (int input = 0; input < INPUTS; input++)
        if (input_array(setup, input))
            SLUICE_TRY(check_array(input_name(input), input_array(setup, input), input_type(input),
                                   setup->shape));
    return SLUICE_OK;
}

/* The last two tiles. */
static void attach_input(given_values *given, const sluice_call *call) {
    given->values = array_view(&call->tiles[call->tile_count - 2]);
    given->faults = call->tiles[call->tile_count - 1].data;
}

static sluice_status shape_tissue(executor where) {
    const shape_arguments *arguments = where.call->arguments;
    shaping job = arguments->job;
    for (int part = 0; part < PARTS; part++)
        job.parts[part] = part_view(&where.call->tiles[part], arguments->planes_along_y);
    if (where.call->tile_count > PARTS)
        attach_input(&job.wound, where.call);
    const patch_range *range = &job.wound.range;
    return run_teams(where, &shape_line_kernel, &job, lines_in(range), range->shape[X] * LEVELS);
}
OPERATION_OF(shape_tissue);

static sluice_status import_field(executor where) {
    const overlay_arguments *arguments = where.call->arguments;
    overlaying job = arguments->job;
    job.part = part_view(&where.call->tiles[0], arguments->planes_along_y);
    attach_input(&job.given, where.call);
    const patch_range *range = &job.given.range;
    return run_teams(where, &overlay_line_kernel, &job, lines_in(range), range->shape[X]);
}
OPERATION_OF(import_field);

static sluice_status submit_shaping(const filling *fill, const patch_range *range,
                                    bool starts_healthy, bool injures) {
    const sluice_tissue *world = fill->world;
    sluice_operand operands[PARTS + 2];
    int count = 0;
    for (; count < PARTS; count++) {
        operands[count] = part_operand(world, (world_part)count, range,
                                       starts_healthy ? SLUICE_WRITE : SLUICE_READ_WRITE);
        operands[count].dense = starts_healthy;
    }
    if (injures && fill->setup->wound) {
        operands[count++] = array_operand(fill->setup->wound, range, SLUICE_READ);
        operands[count++] = all_of(fill->faults, SLUICE_READ_WRITE);
    }
    shape_arguments arguments = {{.model = fill->model,
                                  .wound = values_of(fill, WOUND, range),
                                  .starts_healthy = starts_healthy,
                                  .injures = injures},
                                 world->shape.planes_along_y};
    return sluice_submit(world->sequence,
                         &(sluice_task){&shape_tissue_operation, operands, count, &arguments,
                                        sizeof arguments, .cost = cost_of(range, PATCH_BYTES)});
}

static sluice_status submit_overlay(const filling *fill, sluice_tissue_field field,
                                    const patch_range *range) {
    const sluice_tissue *world = fill->world;
    sluice_operand operands[] = {field_operand(world, field, range, SLUICE_READ_WRITE),
                                 array_operand(fill->setup->fields[field], range, SLUICE_READ),
                                 all_of(fill->faults, SLUICE_READ_WRITE)};
    overlay_arguments arguments = {{.field = field, .given = values_of(fill, field, range)},
                                   world->shape.planes_along_y};
    return sluice_submit(world->sequence,
                         &(sluice_task){&import_field_operation, operands, 3, &arguments,
                                        sizeof arguments,
                                        .cost = cost_of(range, 2 * sizeof(float))});
}

static sluice_status take_input(const filling *fill, int input, patch_range rest) {
    sluice_array *array = input_array(fill->setup, input);
    for (patch_range piece; array && take_piece(array, &rest, &piece);) {
        SLUICE_TRY(input == WOUND ? submit_shaping(fill, &piece, false, true)
                                  : submit_overlay(fill, (sluice_tissue_field)input, &piece));
        sluice_box used = array_operand(array, &piece, SLUICE_READ).box;
        SLUICE_TRY(sluice_evict(fill->world->sequence, array, &used));
    }
    return SLUICE_OK;
}

static sluice_status fill_slab(const filling *fill, int64_t slab) {
    patch_range range = slab_range(fill->world, slab);
    bool model_injures = !fill->setup->resumes && !fill->setup->wound;
    SLUICE_TRY(submit_shaping(fill, &range, true, model_injures && !fill->faults));
    for (int input = 0; input < INPUTS; input++)
        SLUICE_TRY(take_input(fill, input, range));
    return model_injures && fill->faults ? submit_shaping(fill, &range, false, true) : SLUICE_OK;
}

static sluice_status fill_slabs(const filling *fill) {
    const sluice_tissue *world = fill->world;
    sluice_status status = SLUICE_OK;
    for (int64_t slab = 0; slab < world->plan.slab_count && status == SLUICE_OK; slab++) {
        sluice_group_begin(world->sequence, slab_owner(world, slab));
        status = fill_slab(fill, slab);
        for (int part = 0; part < PARTS; part++)
            slab_done(world, (world_part)part, slab);
        sluice_group_end(world->sequence);
    }
    return status;
}

static sluice_status collect_faults(const filling *fill) {
    sluice_flush(fill->world->sequence, fill->faults, NULL);
    return sluice_sequence_wait(fill->world->sequence);
}

static void state_rule(const filling *fill, int input, uint32_t bits, char *text, size_t size) {
    uint32_t largest = largest_code((sluice_tissue_field)input);
    if (input_type(input) == SLUICE_F32)
        snprintf(text, size, "it must be from 0 to %g", (double)largest_level(fill->setup, input));
    else if (bits > largest)
        snprintf(text, size, "it must be from 0 to %u", largest);
    else if (input == SLUICE_CELL)
        snprintf(text, size, "the ground there is epithelium, so it must be 0");
    else
        snprintf(text, size, "there is no cell there, so it must be 0");
}

/* The value may be in a file or on a card, so a task fetches it. */
static sluice_status refuse_value(filling *fill, int input, const fault_list *faults) {
    patch_range one = {.shape = {1, 1, 1}};
    for (int axis = 0; axis < AXES; axis++)
        one.first[axis] =
            faults->places[input] >> (X - axis) * PLACE_BITS & ((1 << PLACE_BITS) - 1);
    fill->notes_value = true;
    sluice_group_begin(fill->world->sequence, fill->world->plan.members.mask);
    take_input(fill, input, one);
    SLUICE_TRY(collect_faults(fill));
    float_bits found = {.bits = (uint32_t)faults->value};
    char value[32] = "NaN", rule[64];
    if (input_type(input) != SLUICE_F32)
        snprintf(value, sizeof value, "%d", (int32_t)found.bits);
    else if (!isnan(found.value))
        snprintf(value, sizeof value, "%.8g", (double)found.value);
    state_rule(fill, input, found.bits, rule, sizeof rule);
    return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s at (z, y, x) = (%lld, %lld, %lld), but %s",
                       input_name(input), value, (long long)one.first[Z], (long long)one.first[Y],
                       (long long)one.first[X], rule);
}

static sluice_status fill_and_judge(filling *fill, const fault_list *faults) {
    fill_slabs(fill);
    SLUICE_TRY(collect_faults(fill));
    for (int input = 0; input < INPUTS; input++)
        if (faults->places[input] != NO_PLACE)
            return refuse_value(fill, input, faults);
    return SLUICE_OK;
}

sluice_status fields_fill(sluice_tissue *world, const sluice_tissue_setup *setup) {
    filling fill = {.world = world, .setup = setup, .model = model_anatomy(&world->setup)};
    fault_list faults = {0};
    bool has_arrays = false;
    for (int input = 0; input < INPUTS; input++) {
        faults.places[input] = NO_PLACE;
        has_arrays |= input_array(setup, input) != NULL;
    }
    if (!has_arrays)
        return fill_slabs(&fill);
    sluice_extent extent = {SLUICE_I64, 1, {sizeof faults / sizeof(int64_t)}};
    SLUICE_TRY(
        sluice_array_wrap(world->context, &extent, &faults, NULL, SLUICE_READ_WRITE, &fill.faults));
    sluice_status status = fill_and_judge(&fill, &faults);
    sluice_array_destroy(fill.faults);
    return status;
}
