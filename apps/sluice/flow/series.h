/* A flow's /series. */
#ifndef APPS_FLOW_SERIES_H
#define APPS_FLOW_SERIES_H

#include "free_layer.h"
#include "simulation/series.h"

typedef enum {
    COLUMN_TIME,
    COLUMN_STEP,
    COLUMN_TIME_STEP,
    COLUMN_ENERGY,
    COLUMN_DISSIPATION,
    COLUMN_DIVERGENCE,
    COLUMN_FLOW_RATE,
    COLUMN_WALL_SHEAR_STRESS,
    COLUMN_APPARENT_VISCOSITY,
    COLUMN_CELL_FREE_LAYER,
    COLUMN_DEFORMATION,
    COLUMN_INCLINATION,
    COLUMN_AXIAL_DIAMETER,
    COLUMN_TRANSVERSE_DIAMETER,
    COLUMN_AREA_ERROR,
    COLUMN_VOLUME_ERROR,
    FLOW_COLUMNS
} flow_column;

typedef struct {
    const flow_study *study;
    series_form form;
    bool is_absent[FLOW_COLUMNS];
    wall_sample wall;
    sluice_flow_measures latest;
    sluice_flow_clock then; /* with the mean time step since the measure before */
} flow_gauge;

/* Once the cells are placed. */
sluice_status prepare_gauge(const flow_study *study, flow_gauge *gauge);

/* Fails if the flow has gone unstable. Absent columns are 0. */
sluice_status measure_flow_row(flow_gauge *gauge, double *row);

/* The cells' share of the fluid's volume, as last measured. */
double haematocrit_of(const flow_gauge *gauge);

#endif
