/* The parameters of a flow. Lengths are in um, times in ms and forces in pN. These agree with
 * pressures in Pa, viscosities in mPa s, speeds in mm/s and membranes' moduli in uN/m, so only the
 * density and the shear rate are converted. */
#ifndef APPS_FLOW_PARAMETERS_H
#define APPS_FLOW_PARAMETERS_H

#include <sluice/parameters.h>

typedef enum {
    FLOW_UNITS,
    FLOW_GEOMETRY,
    FLOW_HEIGHT,
    FLOW_WIDTH,
    FLOW_LENGTH,
    FLOW_DIAMETER,
    FLOW_NARROWING,
    FLOW_RESOLUTION,
    FLOW_SPACING,
    FLOW_DENSITY,
    FLOW_VISCOSITY,
    FLOW_REYNOLDS,
    FLOW_AXIS,
    FLOW_GRADIENT,
    FLOW_PULSE,
    FLOW_PERIOD,
    FLOW_TOP_SPEED,
    FLOW_BOTTOM_SPEED,
    FLOW_SHEAR_RATE,
    FLOW_START,
    FLOW_END_TIME,
    FLOW_TIME_STEP,
    FLOW_SAMPLE_INTERVAL,
    FLOW_SCHEME,
    FLOW_HAEMATOCRIT,
    FLOW_CAPILLARY,
    FLOW_FORCE,
    FLOW_GRIP,
    CELL_SHAPE,
    CELL_RADIUS,
    CELL_VERTICES,
    CELL_COUNT,
    CELL_AXIS,
    CELL_VISCOSITY,
    MEMBRANE_LAW,
    MEMBRANE_SHEAR_MODULUS,
    MEMBRANE_AREA_MODULUS,
    MEMBRANE_BENDING_MODULUS,
    MEMBRANE_KEEPS_AREA,
    MEMBRANE_KEEPS_VOLUME,
    CONTACT_RANGE,
    CONTACT_STRENGTH,
    FLOW_PARAMETERS
} flow_parameter;

/* The choices that are not the library's own. */
enum { PHYSICAL_UNITS, PLAIN_UNITS };
enum { PERIODIC_BOX, CHANNEL, DUCT, CLOSED_BOX, TUBE };
enum { NO_CELLS, SPHERES, RED_CELLS };
enum { ALONG_Z, ALONG_Y, ALONG_X, ALONG_ANY };

/* With the defaults that no case has changed. */
extern const sluice_parameter_table flow_parameters;

#endif
