#include "series.h"

#include "settings.h"

#include <math.h>
#include <string.h>

static const struct {
    const char *name, *unit;
} columns[FLOW_COLUMNS] = {{"time", "ms"},
                           {"step", ""},
                           {"time_step", "ms"},
                           {"energy", "um2/ms2"},
                           {"dissipation", "um2/ms3"},
                           {"divergence", ""},
                           {"flow_rate", "pL/s"},
                           {"wall_shear_stress", "Pa"},
                           {"apparent_viscosity", "mPa s"},
                           {"cell_free_layer", "um"},
                           {"deformation", ""},
                           {"inclination", "rad"},
                           {"axial_diameter", "um"},
                           {"transverse_diameter", "um"},
                           {"area_error", ""},
                           {"volume_error", ""}};

static const char *name_of(int column) {
    return columns[column].name;
}

static const char *unit_in_space(int column) {
    return columns[column].unit;
}

static const char *unit_in_plane(int column) {
    return column == COLUMN_FLOW_RATE ? "pL/s/um" : columns[column].unit;
}

static const char *no_unit(int column) {
    (void)column;
    return "";
}

static bool is_count(int column) {
    return column == COLUMN_STEP;
}

sluice_status prepare_gauge(const flow_study *study, flow_gauge *gauge) {
    double geometry = value_of(study, FLOW_GEOMETRY);
    bool has_wall = has_vessel(study) || geometry != PERIODIC_BOX;
    bool is_driven = study->which == CASE_POISEUILLE || study->which == CASE_VESSEL ||
                     study->which == CASE_CUSTOM;
    int64_t cells = study->cells.suspension.count;
    bool *is_absent = gauge->is_absent;
    is_absent[COLUMN_FLOW_RATE] = !is_driven;
    is_absent[COLUMN_WALL_SHEAR_STRESS] = !has_wall;
    is_absent[COLUMN_APPARENT_VISCOSITY] =
        !is_driven || !(has_vessel(study) || geometry == CHANNEL);
    is_absent[COLUMN_CELL_FREE_LAYER] = !is_driven || !has_wall || cells == 0;
    for (int column = COLUMN_DEFORMATION; column < FLOW_COLUMNS; column++)
        is_absent[column] =
            column == COLUMN_DEFORMATION || column >= COLUMN_AREA_ERROR ? cells == 0 : cells != 1;
    gauge->study = study;
    gauge->then = study->setup.resumes;
    gauge->form = (series_form){.columns = FLOW_COLUMNS,
                                .name = name_of,
                                .unit = value_of(study, FLOW_UNITS) == PLAIN_UNITS ? no_unit
                                        : study->setup.shape[AXIS_Y] == 1          ? unit_in_plane
                                                                                   : unit_in_space,
                                .is_count = is_count,
                                .is_absent = is_absent};
    return is_absent[COLUMN_CELL_FREE_LAYER] ? SLUICE_OK : sample_wall(study, &gauge->wall);
}

double haematocrit_of(const flow_gauge *gauge) {
    const flow_study *study = gauge->study;
    return (double)study->cells.suspension.count * study->cells.rest.volume /
           (gauge->latest.fluid_share * grid_cells(study) * pow(study->setup.spacing, 3));
}

/* The apparent viscosity is that which gives the flow rate in a straight channel or round tube of
 * the same mean section, under the gradient of the moment. */
static void measure_transport(const flow_gauge *gauge, double *row) {
    const flow_study *study = gauge->study;
    const int64_t *shape = study->setup.shape;
    int axis = (int)value_of(study, FLOW_AXIS);
    double spacing = study->setup.spacing;
    double section = grid_cells(study) / (double)shape[axis] * spacing * spacing;
    double width = (double)shape[axis == AXIS_Y ? AXIS_X : AXIS_Y] * spacing;
    double rate = gauge->latest.mean_velocity[axis] * section;
    double open = section * gauge->latest.fluid_share, conductance = open * open / (8 * M_PI);
    if (value_of(study, FLOW_GEOMETRY) == TUBE && value_of(study, FLOW_NARROWING) == 0)
        conductance = M_PI * pow(value_of(study, FLOW_DIAMETER), 4) / 128;
    else if (!has_vessel(study) || shape[AXIS_Y] == 1)
        conductance = pow(open / width, 3) * width / 12;
    row[COLUMN_FLOW_RATE] = shape[AXIS_Y] == 1 ? rate / width : rate;
    double gradient = gradient_at(study->parameters, row[COLUMN_TIME]);
    row[COLUMN_APPARENT_VISCOSITY] = rate == 0 ? 0 : gradient * conductance / rate;
}

static sluice_status measure_cells(const flow_gauge *gauge, double *row) {
    const flow_study *study = gauge->study;
    const study_cells *cells = &study->cells;
    bool has_layer = !gauge->is_absent[COLUMN_CELL_FREE_LAYER];
    SLUICE_TRY(sluice_flow_read_cells(study->flow, has_layer ? cells->positions : NULL, NULL,
                                      cells->measures));
    for (int64_t i = 0; i < cells->suspension.count; i++) {
        const sluice_cell_measures *cell = &cells->measures[i];
        row[COLUMN_DEFORMATION] += cell->deformation / (double)cells->suspension.count;
        row[COLUMN_AREA_ERROR] =
            fmax(row[COLUMN_AREA_ERROR], fabs(cell->area / cells->rest.area - 1));
        row[COLUMN_VOLUME_ERROR] =
            fmax(row[COLUMN_VOLUME_ERROR], fabs(cell->volume / cells->rest.volume - 1));
    }
    row[COLUMN_INCLINATION] = cells->measures->inclination;
    row[COLUMN_AXIAL_DIAMETER] = cells->measures->extent[AXIS_X];
    row[COLUMN_TRANSVERSE_DIAMETER] = cells->measures->extent[AXIS_Y];
    row[COLUMN_CELL_FREE_LAYER] = has_layer ? free_layer_of(study, &gauge->wall) : 0;
    return SLUICE_OK;
}

sluice_status measure_flow_row(flow_gauge *gauge, double *row) {
    const flow_study *study = gauge->study;
    sluice_flow_clock now = sluice_flow_now(study->flow);
    if (now.step > gauge->then.step)
        now.time_step = (now.time - gauge->then.time) / (double)(now.step - gauge->then.step);
    gauge->then = now;
    SLUICE_TRY(sluice_flow_measure(study->flow, &gauge->latest));
    memset(row, 0, FLOW_COLUMNS * sizeof *row);
    row[COLUMN_TIME] = now.time;
    row[COLUMN_STEP] = (double)now.step;
    row[COLUMN_TIME_STEP] = now.time_step;
    row[COLUMN_ENERGY] = gauge->latest.energy;
    row[COLUMN_DISSIPATION] = gauge->latest.dissipation;
    row[COLUMN_DIVERGENCE] = gauge->latest.divergence;
    row[COLUMN_WALL_SHEAR_STRESS] = gauge->latest.wall_shear_stress;
    measure_transport(gauge, row);
    SLUICE_TRY(study->setup.cells ? measure_cells(gauge, row) : SLUICE_OK);
    for (int column = 0; column < FLOW_COLUMNS; column++)
        row[column] = gauge->is_absent[column] ? 0 : row[column];
    return SLUICE_OK;
}
