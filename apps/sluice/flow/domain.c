#include "domain.h"

#include "program.h"
#include "settings.h"
#include "simulation/state.h"

#include <math.h>
#include <string.h>

/* The solid cells on either side of a tube, together. */
enum { TUBE_MARGIN = 4 };

tube_section tube_section_at(const flow_study *study, double x) {
    const sluice_flow_setup *setup = &study->setup;
    double wave = 2 * M_PI / ((double)setup->shape[AXIS_X] * setup->spacing);
    double radius = value_of(study, FLOW_DIAMETER) / 2;
    double swing = radius * value_of(study, FLOW_NARROWING) / 2, phase = wave * x;
    return (tube_section){radius - swing * (1 - cos(phase)), hypot(1, swing * wave * sin(phase))};
}

double off_tube_axis(const flow_study *study, double z, double y) {
    double middle = (double)study->setup.shape[AXIS_Z] * study->setup.spacing / 2;
    return hypot(z - middle, y - middle);
}

static double spacing_of_resolution(const flow_study *study) {
    bool is_tube = value_of(study, FLOW_GEOMETRY) == TUBE;
    return value_of(study, is_tube ? FLOW_DIAMETER : FLOW_HEIGHT) /
           value_of(study, FLOW_RESOLUTION);
}

static sluice_status find_spacing(flow_study *study) {
    const char *file = study->vessel_file->file;
    sluice_input *input = NULL;
    double spacing = spacing_of_resolution(study);
    SLUICE_TRY(job_open_file(study->run, file, &input));
    if (sluice_input_has_attribute(input, "/", "sluice_version") &&
        sluice_input_has_attribute(input, "/", SPACING_ATTRIBUTE))
        SLUICE_TRY(sluice_input_get_reals(input, "/", SPACING_ATTRIBUTE, &spacing, 1));
    else
        print_message("warning: the cells of %s are taken to be %g wide, as in the case; "
                      "--set spacing gives their size",
                      file, spacing);
    return explain(file, set_value(study, FLOW_SPACING, spacing));
}

/* The vessel takes the place of a case's own channel or tube. */
static sluice_status follow_vessel_file(flow_study *study) {
    const sluice_dataset_info *info = study->vessel_file;
    if (study->size_count &&
        (study->size_count != AXES || memcmp(study->size, info->shape, sizeof study->size) != 0))
        return REFUSAL("the size is given as %s, but %s:%s is %s; leave it out, or check --order",
                       study->keys[GRID_KEY], info->file, info->path,
                       format_shape(AXES, info->shape).text);
    if (value_of(study, FLOW_SPACING) == 0)
        SLUICE_TRY(find_spacing(study));
    if (value_of(study, FLOW_GEOMETRY) == TUBE ||
        (study->which == CASE_POISEUILLE && value_of(study, FLOW_GEOMETRY) == CHANNEL))
        SLUICE_TRY(set_value(study, FLOW_GEOMETRY, PERIODIC_BOX));
    memcpy(study->setup.shape, info->shape, sizeof study->size);
    study->setup.spacing = value_of(study, FLOW_SPACING);
    return SLUICE_OK;
}

static sluice_status follow_size(flow_study *study) {
    const int64_t *size = study->size;
    bool is_tube = value_of(study, FLOW_GEOMETRY) == TUBE, is_whole = study->size_count == AXES;
    if (is_whole && is_tube && size[AXIS_Y] != size[AXIS_Z])
        return REFUSAL("a tube needs as many cells along y as along z");
    int64_t across = size[AXIS_Z] - (is_whole && is_tube ? TUBE_MARGIN : 0);
    SLUICE_TRY(set_value(study, FLOW_RESOLUTION, (double)across));
    double spacing = spacing_of_resolution(study);
    if (is_whole && !is_tube)
        SLUICE_TRY(
            set_value(study, FLOW_WIDTH, size[AXIS_Y] == 1 ? 0 : (double)size[AXIS_Y] * spacing));
    return is_whole ? set_value(study, FLOW_LENGTH, (double)size[AXIS_X] * spacing) : SLUICE_OK;
}

static sluice_status follow_resolution(flow_study *study) {
    const double most_cells = 0x1p40;
    if (study->size_count)
        SLUICE_TRY(explain("size", follow_size(study)));
    bool is_tube = value_of(study, FLOW_GEOMETRY) == TUBE;
    double spacing = study->setup.spacing = spacing_of_resolution(study);
    double across = value_of(study, FLOW_RESOLUTION) + (is_tube ? TUBE_MARGIN : 0);
    const double cells[] = {
        across, is_tube ? across : fmax(1, round(value_of(study, FLOW_WIDTH) / spacing)),
        fmax(1, round(value_of(study, FLOW_LENGTH) / spacing))};
    if (cells[AXIS_Z] * cells[AXIS_Y] * cells[AXIS_X] > most_cells)
        return REFUSAL("the grid would be %g x %g x %g, which is over 2^40 cells; lower the "
                       "resolution, the width or the length",
                       cells[AXIS_Z], cells[AXIS_Y], cells[AXIS_X]);
    for (int axis = 0; axis < AXES; axis++)
        study->setup.shape[axis] = (int64_t)cells[axis];
    return SLUICE_OK;
}

static sluice_status settle_walls(flow_study *study) {
    sluice_flow_setup *setup = &study->setup;
    sluice_walls *walls = setup->walls;
    double geometry = value_of(study, FLOW_GEOMETRY);
    walls[AXIS_Z].present = geometry != PERIODIC_BOX && geometry != TUBE;
    walls[AXIS_Y].present =
        (geometry == DUCT || geometry == CLOSED_BOX) && setup->shape[AXIS_Y] > 1;
    walls[AXIS_X].present = geometry == CLOSED_BOX;
    double shear = shear_rate_of(study) * (double)setup->shape[AXIS_Z] * setup->spacing / 2;
    double bottom = value_of(study, FLOW_BOTTOM_SPEED) - shear;
    double top = value_of(study, FLOW_TOP_SPEED) + shear;
    if (!walls[AXIS_Z].present && (top != 0 || bottom != 0))
        return REFUSAL("top_speed, bottom_speed and shear_rate move the walls at the ends of z, "
                       "and there are none; set geometry to channel, duct or closed");
    if (!walls[AXIS_Z].present && !has_vessel(study) && value_of(study, FLOW_GRADIENT) != 0)
        print_message(
            "warning: no wall holds the fluid against the gradient, so it speeds up for ever; "
            "set geometry, or a case such as vessel");
    walls[AXIS_Z].velocity[0][AXIS_X] = bottom;
    walls[AXIS_Z].velocity[1][AXIS_X] = top;
    return SLUICE_OK;
}

sluice_status settle_domain(flow_study *study) {
    sluice_flow_setup *setup = &study->setup;
    SLUICE_TRY(has_own_vessel(study) ? follow_vessel_file(study) : follow_resolution(study));
    int axis = (int)value_of(study, FLOW_AXIS);
    setup->density = density_of(study);
    setup->viscosity = value_of(study, FLOW_VISCOSITY);
    setup->drop[axis] = value_of(study, FLOW_GRADIENT);
    setup->pulse[axis] = value_of(study, FLOW_PULSE);
    setup->period = setup->pulse[axis] != 0 ? value_of(study, FLOW_PERIOD) : 0;
    setup->start = study->keys[VELOCITY_FILE] ? SLUICE_AT_REST : (int)value_of(study, FLOW_START);
    setup->scheme = (int)value_of(study, FLOW_SCHEME);
    setup->time_step = value_of(study, FLOW_TIME_STEP);
    return settle_walls(study);
}
