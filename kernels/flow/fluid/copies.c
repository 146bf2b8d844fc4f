#include "copies.h"

#include "../checks.h"
#include "../vessel/vessel.h"
#include "kernels.h"

#include <array_parts.h>
#include <sizes.h>

static sluice_operand component_of(const sluice_flow *flow, sluice_array *array, int component,
                                   int64_t from, int64_t to, sluice_access access) {
    sluice_operand part = planes_of(array, from, to, access);
    part.box.lo[Y] = component * flow->box.shape[Y];
    part.box.hi[Y] = part.box.lo[Y] + flow->box.shape[Y];
    return part;
}

/* Of the caller's array, so that its tiles fit beside a flow that fills the device. */
static int64_t planes_at_once(const sluice_flow *flow) {
    int64_t plane_bytes = flow->box.shape[Y] * flow->box.shape[X] * (int64_t)sizeof(double);
    return most(1, least(128 * MIB, flow->plan.solver_room / 8) / plane_bytes);
}

static sluice_status submit_copy(const sluice_flow *flow, sluice_sequence *sequence, int64_t slab,
                                 kernel_arguments arguments,
                                 const sluice_operand operands[VIEW_COUNT]) {
    arguments.shaped_by = SAMPLE;
    sluice_group_begin(sequence, flow_slab_owner(flow, slab));
    sluice_status status = kernel_submit(sequence, arguments, operands);
    sluice_group_end(sequence);
    return status;
}

sluice_status flow_import(const sluice_flow *flow, const caller_array *given, sluice_array *own,
                          int component, tally *found) {
    const taking how = {sluice_array_extent(given->array)->type, given->magnitude};
    const int64_t *cuts = flow->plan.cuts;
    int64_t pieces = 0;
    for (int64_t slab = 0; slab < flow->plan.slab_count; slab++) {
        for (int64_t from = cuts[slab], to; from < cuts[slab + 1]; from = to, pieces++) {
            to = least(from + planes_at_once(flow), cuts[slab + 1]);
            const sluice_operand operands[VIEW_COUNT] = {
                [SAMPLED] = planes_of(given->array, from, to, SLUICE_READ),
                [SAMPLE] = component_of(flow, own, component, from, to, SLUICE_WRITE),
                [SUMS] = planes_of(flow->sums[0], pieces, pieces + 1, SLUICE_WRITE)};
            submit_copy(flow, flow->sequence, slab, kernel_arguments_of(&take_kernel, false, &how),
                        operands);
            if (flow->plan.streams)
                sluice_spill(flow->sequence, own, &operands[SAMPLE].box);
            SLUICE_TRY(sluice_evict(flow->sequence, given->array, &operands[SAMPLED].box));
        }
    }
    SLUICE_TRY(kernel_read_total(flow->sequence, WITH_PEAKS, flow->sums[0], pieces, found));
    const long long fault = (long long)found->third - 1, rows = flow->box.shape[Y],
                    columns = flow->box.shape[X];
    if (fault >= 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is not finite at (z, y, x) = (%lld, %lld, %lld)",
                           given->name, fault / columns / rows, fault / columns % rows,
                           fault % columns);
    return SLUICE_OK;
}

typedef struct {
    sluice_array *array; /* NULL if the flow has no such field */
    int component;
} own_field;

static own_field own_field_of(const sluice_flow *flow, int field) {
    if (field < SLUICE_PRESSURE)
        return (own_field){flow->velocity, field - SLUICE_VELOCITY_Z};
    if (field == SLUICE_PRESSURE)
        return (own_field){flow->pressure, 0};
    if (field < SLUICE_HOLD_Z)
        return (own_field){flow->guess, field - SLUICE_GUESS_Z};
    return (own_field){flow->vessel ? vessel_hold(flow->vessel) : NULL, field - SLUICE_HOLD_Z};
}

sluice_status copies_take_fields(const sluice_flow *flow, const sluice_flow_setup *setup) {
    for (int field = 0; field < SLUICE_FLOW_FIELD_COUNT; field++) {
        own_field own = field < SLUICE_PRESSURE && setup->resumes.step <= 0
                            ? (own_field){flow->change[field - SLUICE_VELOCITY_Z], 0}
                            : own_field_of(flow, field);
        const caller_array given = {flow_field_names[field], setup->fields[field], 0};
        tally found;
        if (given.array)
            SLUICE_TRY(flow_import(flow, &given, own.array, own.component, &found));
    }
    return SLUICE_OK;
}

/* How many of the sample's planes lie before one of the flow's. */
static int64_t planes_before(const sluice_flow_sample *sample, int64_t count, int64_t plane) {
    return least(count, divide_up(most(0, plane - sample->first[Z]), sample->step[Z]));
}

static sluice_status export_field(const sluice_flow *flow, sluice_sequence *sequence,
                                  const sluice_flow_sample *sample, int field,
                                  sluice_array *array) {
    const sluice_extent *extent = sluice_array_extent(array);
    own_field own = own_field_of(flow, field);
    bool is_centred = sample->for_viewing && field != SLUICE_PRESSURE;
    sluice_array *distance =
        sample->for_viewing && flow->vessel ? vessel_distance(flow->vessel) : NULL;
    const sampling given = {flow->box,
                            {0, sample->first[Y], sample->first[X]},
                            {sample->step[Z], sample->step[Y], sample->step[X]},
                            is_centred ? own.component : -1,
                            extent->type == SLUICE_F32};
    for (int64_t slab = 0, from = 0; slab < flow->plan.slab_count; slab++) {
        int64_t end = planes_before(sample, extent->shape[Z], flow->plan.cuts[slab + 1]);
        for (int64_t to; from < end; from = to) {
            to = least(from + planes_at_once(flow), end);
            int64_t first = sample->first[Z] + from * sample->step[Z];
            int64_t after = first + (to - from - 1) * sample->step[Z] + 1,
                    above = after % flow->box.shape[Z];
            const sluice_operand operands[VIEW_COUNT] = {
                [SAMPLED] = component_of(flow, own.array, own.component, first, after, SLUICE_READ),
                [SAMPLED_ABOVE] = component_of(flow, given.centred_along == Z ? own.array : NULL, Z,
                                               above, above + 1, SLUICE_READ),
                [SAMPLED_DISTANCE] = planes_of(distance, first, after, SLUICE_READ),
                [SAMPLE] = planes_of(array, from, to, SLUICE_WRITE)};
            submit_copy(flow, sequence, slab, kernel_arguments_of(&sample_kernel, false, &given),
                        operands);
            SLUICE_TRY(sluice_evict(sequence, array, &operands[SAMPLE].box));
        }
    }
    return SLUICE_OK;
}

sluice_status sluice_flow_export(sluice_flow *flow, const sluice_flow_sample *sample,
                                 sluice_array *const fields[SLUICE_FLOW_FIELD_COUNT]) {
    if (!flow || !fields)
        return sluice_fail(SLUICE_ERROR_INPUT, "exporting needs a flow and a list of arrays");
    sluice_flow_sample taken = sample ? *sample : (sluice_flow_sample){0};
    SLUICE_TRY(flow_check_export(flow, &taken, fields));
    SLUICE_TRY(sluice_sequence_wait(flow->sequence));
    sluice_sequence *sequence; /* its own, so that a full disk does not lose the flow */
    SLUICE_TRY(sluice_sequence_create(flow->context, &sequence));
    for (int field = 0; field < SLUICE_FLOW_FIELD_COUNT; field++)
        if (fields[field] &&
            export_field(flow, sequence, &taken, field, fields[field]) != SLUICE_OK)
            break;
    return sluice_sequence_destroy(sequence);
}
