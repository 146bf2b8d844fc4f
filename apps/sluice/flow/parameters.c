#include "parameters.h"

#include <stddef.h>

#define WORDS(...)                                                                                 \
    (const char *const[]) {                                                                        \
        __VA_ARGS__, NULL                                                                          \
    }
#define CHOICE(name, standard, meaning, ...)                                                       \
    { name, "", standard, 0, 0, SLUICE_CHOSEN, true, meaning, WORDS(__VA_ARGS__) }
#define COUNT(name, standard, least, most, meaning)                                                \
    { name, "", standard, least, most, SLUICE_CHOSEN, true, meaning, NULL }
#define CHOSEN(name, unit, standard, least, most, meaning)                                         \
    { name, unit, standard, least, most, SLUICE_CHOSEN, false, meaning, NULL }
#define MEASURED(name, unit, standard, least, most, meaning)                                       \
    { name, unit, standard, least, most, SLUICE_FROM_LITERATURE, false, meaning, NULL }

static const sluice_parameter entries[FLOW_PARAMETERS] = {
    [FLOW_UNITS] = CHOICE("units", PHYSICAL_UNITS,
                          "With plain, every value is a pure number, and none is converted",
                          "physical", "plain"),
    [FLOW_GEOMETRY] =
        CHOICE("geometry", PERIODIC_BOX,
               "No walls; walls at the ends of z; of z and y; all round; or a tube along x",
               "periodic", "channel", "duct", "closed", "tube"),
    [FLOW_HEIGHT] = CHOSEN("height", "um", 20, 1e-6, 1e9, "Of the box along z; not for a tube"),
    [FLOW_WIDTH] = CHOSEN("width", "um", 20, 0, 1e9,
                          "Along y; 0 makes a flow in two dimensions; not for a tube"),
    [FLOW_LENGTH] = CHOSEN("length", "um", 20, 1e-6, 1e9, "Along x"),
    [FLOW_DIAMETER] = CHOSEN("diameter", "um", 10, 1e-6, 1e9, "Of a tube"),
    [FLOW_NARROWING] = CHOSEN("narrowing", "", 0, 0, 0.9,
                              "The share of its diameter that a tube loses halfway along"),
    [FLOW_RESOLUTION] =
        COUNT("resolution", 32, 4, 65536, "Grid cells across the height, or a tube's diameter"),
    [FLOW_SPACING] =
        CHOSEN("spacing", "um", 0, 0, 1e9, "Of the grid of a mask or a wall distance from a file"),
    [FLOW_DENSITY] = MEASURED("density", "kg/m3", 1025, 1e-6, 1e9, "Of the fluid and the cells"),
    [FLOW_VISCOSITY] = MEASURED("viscosity", "mPa s", 1.2, 1e-12, 1e9,
                                "Of the plasma; at unit density it is the kinematic one too"),
    [FLOW_REYNOLDS] = CHOSEN("reynolds", "", 0, 0, 1e12,
                             "In plain units, makes the viscosity density / reynolds; 0 does not"),
    [FLOW_AXIS] =
        CHOICE("axis", ALONG_X, "Along which the gradient drives the flow", "z", "y", "x"),
    [FLOW_GRADIENT] =
        CHOSEN("gradient", "Pa/um", 0, -1e9, 1e9, "The steady fall of pressure with distance"),
    [FLOW_PULSE] =
        CHOSEN("pulse", "Pa/um", 0, -1e9, 1e9, "Adds pulse sin(2 pi t / period) to the gradient"),
    [FLOW_PERIOD] = CHOSEN("period", "ms", 1000, 1e-9, 1e12, "Of the pulse"),
    [FLOW_TOP_SPEED] =
        CHOSEN("top_speed", "mm/s", 0, -1e9, 1e9, "Of the wall at the end of z, along x"),
    [FLOW_BOTTOM_SPEED] = CHOSEN("bottom_speed", "mm/s", 0, -1e9, 1e9, "Of the wall at z = 0"),
    [FLOW_SHEAR_RATE] = CHOSEN("shear_rate", "1/s", 0, -1e9, 1e9,
                               "Adds opposite speeds to those two walls, which make this shear"),
    [FLOW_START] = CHOICE("start", 0, "The velocity at first, unless a file gives it", "rest",
                          "shear", "taylor-green", "taylor-green-2d"),
    [FLOW_END_TIME] =
        CHOSEN("end_time", "ms", 1, 0, 1e12, "Counted from the start of the first run"),
    [FLOW_TIME_STEP] = CHOSEN("time_step", "ms", 0, 0, 1e12, "0 has it chosen for stability"),
    [FLOW_SAMPLE_INTERVAL] = CHOSEN("sample_interval", "ms", 0, 0, 1e12,
                                    "Between the rows of the series; 0 makes 100 to 250 rows"),
    [FLOW_SCHEME] = CHOICE("scheme", 0, "How viscosity is stepped", "auto", "explicit", "implicit"),
    [FLOW_HAEMATOCRIT] = CHOSEN("haematocrit", "", 0, 0, 1,
                                "The cells' share of the volume; at 0, cell.count holds"),
    [FLOW_CAPILLARY] =
        CHOSEN("capillary", "", 0, 0, 100,
               "Ca: makes the shear modulus viscosity x shear_rate x radius / (3 Ca); 0 does not"),
    [FLOW_FORCE] = CHOSEN("force", "pN", 0, 0, 1e6, "Pulls at each end of a cell, along x"),
    [FLOW_GRIP] = CHOSEN("grip", "", 0.05, 1e-4, 0.5,
                         "The share of the vertices that each end's force pulls"),
    [CELL_SHAPE] = CHOICE("cell.shape", NO_CELLS, "At rest, unless a file gives a mesh", "none",
                          "sphere", "red-cell"),
    [CELL_RADIUS] = MEASURED("cell.radius", "um", 3.91, 1e-6, 1e9, "Of that shape"),
    [CELL_VERTICES] = COUNT("cell.vertices", 642, 12, 163842,
                            "Of that shape: 10 n^2 + 2, such as 162, 362, 642 or 2562"),
    [CELL_COUNT] = COUNT("cell.count", 1, 0, 1e7, "One lies at the centre, and more are seeded"),
    [CELL_AXIS] = CHOICE("cell.axis", ALONG_ANY, "Where the mesh's own z axis points at first", "z",
                         "y", "x", "any"),
    [CELL_VISCOSITY] =
        MEASURED("cell.viscosity", "mPa s", 6, 0, 1e9, "Of the cytoplasm; 0 is the plasma's"),
    [MEMBRANE_LAW] = CHOICE("membrane.law", 0, "Of its elasticity", "skalak", "neo-hookean"),
    [MEMBRANE_SHEAR_MODULUS] = MEASURED("membrane.shear_modulus", "uN/m", 5.3, 1e-9, 1e9, "Gs"),
    [MEMBRANE_AREA_MODULUS] =
        MEASURED("membrane.area_modulus", "uN/m", 265, 1e-9, 1e12, "Of Skalak's law: Gs (1 + 2 C)"),
    [MEMBRANE_BENDING_MODULUS] =
        MEASURED("membrane.bending_modulus", "pN um", 0.2, 0, 1e9, "1 pN um is 1e-18 J"),
    [MEMBRANE_KEEPS_AREA] =
        CHOICE("membrane.keeps_area", 1, "Whether a cell's whole area is held", "no", "yes"),
    [MEMBRANE_KEEPS_VOLUME] =
        CHOICE("membrane.keeps_volume", 1, "Likewise its volume", "no", "yes"),
    [CONTACT_RANGE] = CHOSEN("contact.range", "um", 0, 0, 1e9,
                             "Within which cells and walls repel; 0 has it chosen"),
    [CONTACT_STRENGTH] =
        CHOSEN("contact.strength", "pN", 0, 0, 1e9, "On a vertex that touches; 0 has it chosen")};

const sluice_parameter_table flow_parameters = {entries, FLOW_PARAMETERS};
