#include "checks.h"

#include <array_parts.h>
#include <element_types.h>
#include <math.h>
#include <sizes.h>
#include <string.h>

const char *const flow_field_names[SLUICE_FLOW_FIELD_COUNT] = {
    "velocity_z", "velocity_y", "velocity_x", "pressure", "guess_z",
    "guess_y",    "guess_x",    "hold_z",     "hold_y",   "hold_x"};

/* So that products of a few stay in range. */
static const double largest = 1e30;

static sluice_status check_positive(const char *name, double value, bool may_be_zero) {
    if ((value >= 1 / largest && value <= largest) || (may_be_zero && value == 0))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT, "the %s is %g, but must be %sfrom %g to %g", name, value,
                       may_be_zero ? "0, or " : "", 1 / largest, largest);
}

static sluice_status check_shape(const sluice_flow_setup *setup) {
    const int64_t longest = MIB, *shape = setup->shape;
    double cells = 1;
    for (int axis = 0; axis < GRID_AXES; axis++) {
        if (shape[axis] < 1 + setup->walls[axis].present || shape[axis] > longest)
            return sluice_fail(
                SLUICE_ERROR_INPUT,
                "the grid has %lld cells along %c, but must have 1 to %lld, and 2 between walls",
                (long long)shape[axis], "zyx"[axis], (long long)longest);
        cells *= (double)shape[axis];
    }
    if (cells < 2 || cells > 0x1p40)
        return sluice_fail(SLUICE_ERROR_INPUT, "the grid has %g cells, but must have 2 to 2^40",
                           cells);
    return SLUICE_OK;
}

static sluice_status check_axis(const sluice_flow_setup *setup, int axis) {
    const sluice_walls *walls = &setup->walls[axis];
    char name = "zyx"[axis];
    if (!(fabs(setup->drop[axis]) <= largest && fabs(setup->pulse[axis]) <= largest &&
          isfinite(setup->drop_jump[axis])))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the pressure gradient along %c is not a finite number up to %g", name,
                           largest);
    if (setup->pulse[axis] != 0 && setup->period == 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "the pulse along %c needs a period", name);
    if (walls->present && (setup->drop[axis] != 0 || setup->pulse[axis] != 0))
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "a pressure gradient along %c drives no flow, since walls close that axis", name);
    for (int i = 0; i < 2 * GRID_AXES; i++) {
        double velocity = walls->velocity[i / GRID_AXES][i % GRID_AXES];
        if (velocity != 0 &&
            (!walls->present || i % GRID_AXES == axis || !(fabs(velocity) <= largest)))
            return sluice_fail(
                SLUICE_ERROR_INPUT, "the %s wall of %c has a velocity of %g along %c, but %s",
                i < GRID_AXES ? "low" : "high", name, velocity, "zyx"[i % GRID_AXES],
                walls -> present ? "it can only slide in its plane, at a finite speed"
                                 : "that axis is periodic");
    }
    return SLUICE_OK;
}

static sluice_status check_array(const char *name, const sluice_array *array,
                                 const int64_t *shape) {
    const sluice_extent *extent = sluice_array_extent(array);
    if (extent->rank != GRID_AXES)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has %d axes, but needs 3", name, extent->rank);
    if (memcmp(extent->shape, shape, GRID_AXES * sizeof *shape) != 0)
        return sluice_fail(
            SLUICE_ERROR_INPUT, "%s is %lld x %lld x %lld, but must be %lld x %lld x %lld", name,
            (long long)extent->shape[Z], (long long)extent->shape[Y], (long long)extent->shape[X],
            (long long)shape[Z], (long long)shape[Y], (long long)shape[X]);
    if (is_complex(extent->type))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s must be real", name);
    return SLUICE_OK;
}

static sluice_status check_fields(const sluice_flow_setup *setup) {
    if (setup->mask && setup->wall_distance)
        return sluice_fail(SLUICE_ERROR_INPUT, "a vessel is a mask or a wall distance, not both");
    sluice_array *vessel = setup->mask ? setup->mask : setup->wall_distance;
    if (vessel)
        SLUICE_TRY(
            check_array(setup->mask ? "the mask" : "the wall distance", vessel, setup->shape));
    bool resumes = setup->resumes.step > 0;
    for (int field = 0; field < SLUICE_FLOW_FIELD_COUNT; field++) {
        sluice_array *array = setup->fields[field];
        bool is_needed = resumes && (field < SLUICE_HOLD_Z || vessel);
        if (array ? !is_needed && field > SLUICE_PRESSURE : is_needed)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               array ? "this flow cannot use %s" : "a flow that resumes needs %s",
                               flow_field_names[field]);
        if (array)
            SLUICE_TRY(check_array(flow_field_names[field], array, setup->shape));
        if (array && sluice_array_extent(array)->type != SLUICE_F64)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s must be f64", flow_field_names[field]);
    }
    return SLUICE_OK;
}

sluice_status flow_check_setup(const sluice_flow_setup *setup, double duration) {
    SLUICE_TRY(check_shape(setup));
    SLUICE_TRY(check_positive("spacing", setup->spacing, false));
    SLUICE_TRY(check_positive("density", setup->density, false));
    SLUICE_TRY(check_positive("viscosity", setup->viscosity, false));
    SLUICE_TRY(check_positive("period", setup->period, true));
    SLUICE_TRY(check_positive("time step", setup->time_step, true));
    SLUICE_TRY(check_positive("duration", duration, true));
    for (int axis = 0; axis < GRID_AXES; axis++)
        SLUICE_TRY(check_axis(setup, axis));
    if ((unsigned)setup->start > SLUICE_TAYLOR_GREEN_2D ||
        (unsigned)setup->scheme > SLUICE_VISCOSITY_IMPLICIT)
        return sluice_fail(SLUICE_ERROR_INPUT, "the start or the scheme is not one of its kind");
    if (setup->resumes.step > 0) {
        SLUICE_TRY(check_positive("time at which it resumes", setup->resumes.time, false));
        SLUICE_TRY(
            check_positive("time step with which it resumes", setup->resumes.time_step, false));
    }
    return check_fields(setup);
}

sluice_status flow_check_export(const sluice_flow *flow, sluice_flow_sample *sample,
                                sluice_array *const fields[SLUICE_FLOW_FIELD_COUNT]) {
    const int64_t *shape = NULL;
    for (int field = 0; field < SLUICE_FLOW_FIELD_COUNT; field++) {
        if (!fields[field])
            continue;
        const sluice_extent *extent = sluice_array_extent(fields[field]);
        shape = shape ? shape : extent->shape;
        SLUICE_TRY(check_array(flow_field_names[field], fields[field], shape));
        if (extent->type > SLUICE_F64 || !sluice_array_is_writable(fields[field]))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "the array for %s must be f32 or f64, and writable",
                               flow_field_names[field]);
        if (field >= SLUICE_HOLD_Z && !flow->vessel)
            return sluice_fail(SLUICE_ERROR_INPUT, "a flow with no vessel has no %s",
                               flow_field_names[field]);
    }
    for (int axis = 0; shape && axis < GRID_AXES; axis++)
        SLUICE_TRY(settle_sample_axis("cells", axis, flow->box.shape[axis], shape[axis],
                                      sample->first[axis], &sample->step[axis]));
    return SLUICE_OK;
}
