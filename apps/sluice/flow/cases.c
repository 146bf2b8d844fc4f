#include "cases.h"

#include "program.h"

#include <math.h>
#include <sluice/membranes.h>

const char *const flow_case_names[FLOW_CASES] = {"taylor-green-2d", "taylor-green",  "cavity",
                                                 "poiseuille",      "capsule-shear", "tweezers",
                                                 "vessel",          "custom"};

typedef struct {
    flow_parameter key;
    double value;
} preset;

static const preset taylor_green_2d[] = {
    {FLOW_UNITS, PLAIN_UNITS}, {FLOW_HEIGHT, 2 * M_PI},
    {FLOW_WIDTH, 0},           {FLOW_LENGTH, 2 * M_PI},
    {FLOW_RESOLUTION, 64},     {FLOW_DENSITY, 1},
    {FLOW_VISCOSITY, 0.1},     {FLOW_START, SLUICE_TAYLOR_GREEN_2D},
    {FLOW_END_TIME, 2}};

static const preset taylor_green[] = {
    {FLOW_UNITS, PLAIN_UNITS},    {FLOW_HEIGHT, 2 * M_PI},
    {FLOW_WIDTH, 2 * M_PI},       {FLOW_LENGTH, 2 * M_PI},
    {FLOW_RESOLUTION, 64},        {FLOW_DENSITY, 1},
    {FLOW_VISCOSITY, 1.0 / 1600}, {FLOW_START, SLUICE_TAYLOR_GREEN},
    {FLOW_END_TIME, 10}};

static const preset cavity[] = {{FLOW_UNITS, PLAIN_UNITS}, {FLOW_GEOMETRY, CLOSED_BOX},
                                {FLOW_HEIGHT, 1},          {FLOW_WIDTH, 0},
                                {FLOW_LENGTH, 1},          {FLOW_RESOLUTION, 64},
                                {FLOW_DENSITY, 1},         {FLOW_VISCOSITY, 0.01},
                                {FLOW_TOP_SPEED, 1},       {FLOW_END_TIME, 20}};

static const preset poiseuille[] = {{FLOW_GEOMETRY, CHANNEL}, {FLOW_HEIGHT, 10},
                                    {FLOW_WIDTH, 0},          {FLOW_LENGTH, 2.5},
                                    {FLOW_GRADIENT, 0.2},     {FLOW_END_TIME, 0.1}};

/* The shear rate makes the Reynolds number 0.01. */
static const preset capsule_shear[] = {{FLOW_GEOMETRY, CHANNEL},
                                       {FLOW_HEIGHT, 32},
                                       {FLOW_WIDTH, 32},
                                       {FLOW_LENGTH, 32},
                                       {FLOW_RESOLUTION, 64},
                                       {FLOW_SHEAR_RATE, 730},
                                       {FLOW_START, SLUICE_IN_SHEAR},
                                       {FLOW_END_TIME, 8},
                                       {FLOW_CAPILLARY, 0.1},
                                       {CELL_SHAPE, SPHERES},
                                       {CELL_RADIUS, 4},
                                       {CELL_VISCOSITY, 0},
                                       {MEMBRANE_LAW, SLUICE_NEO_HOOKEAN},
                                       {MEMBRANE_BENDING_MODULUS, 0},
                                       {MEMBRANE_KEEPS_AREA, false}};

/* The moduli and the grip are fitted to the experiments. The cytoplasm would only slow the cell. */
static const preset tweezers[] = {{FLOW_HEIGHT, 9},
                                  {FLOW_WIDTH, 12},
                                  {FLOW_LENGTH, 24},
                                  {FLOW_RESOLUTION, 12},
                                  {FLOW_END_TIME, 60},
                                  {FLOW_FORCE, 68},
                                  {FLOW_GRIP, 0.055},
                                  {CELL_SHAPE, RED_CELLS},
                                  {CELL_VISCOSITY, 0},
                                  {MEMBRANE_SHEAR_MODULUS, 2.55},
                                  {MEMBRANE_AREA_MODULUS, 600}};

static const preset vessel[] = {
    {FLOW_GEOMETRY, TUBE},   {FLOW_DIAMETER, 15},     {FLOW_LENGTH, 20},
    {FLOW_RESOLUTION, 36},   {FLOW_GRADIENT, 0.2},    {FLOW_END_TIME, 50},
    {FLOW_HAEMATOCRIT, 0.2}, {CELL_SHAPE, RED_CELLS}, {CELL_COUNT, 0}};

#define PRESETS(list)                                                                              \
    { list, COUNT_OF(list) }

static const struct {
    const preset *values;
    size_t count;
} cases[FLOW_CASES] = {PRESETS(taylor_green_2d), PRESETS(taylor_green),  PRESETS(cavity),
                       PRESETS(poiseuille),      PRESETS(capsule_shear), PRESETS(tweezers),
                       PRESETS(vessel)};

void fill_case_table(flow_case which, case_table *filled) {
    sluice_parameter *entries = filled->entries;
    filled->table = (sluice_parameter_table){entries, FLOW_PARAMETERS};
    for (int key = 0; key < FLOW_PARAMETERS; key++)
        entries[key] = flow_parameters.entries[key];
    for (size_t i = 0; i < cases[which].count; i++) {
        sluice_parameter *entry = &entries[cases[which].values[i].key];
        entry->standard = cases[which].values[i].value;
        entry->provenance = SLUICE_CHOSEN;
    }
    for (int key = 0; key < FLOW_PARAMETERS && entries[FLOW_UNITS].standard == PLAIN_UNITS; key++)
        entries[key].unit = "";
}
