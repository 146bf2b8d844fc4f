#include "settings.h"

#include "parameters/stored.h"
#include "parse.h"
#include "program.h"

#include <math.h>

static const double densities_a_unit = 1e6 /* kg/m3 in 1 Pa ms2/um2 */, ms_a_second = 1e3;

double density_of(const flow_study *study) {
    bool is_plain = value_of(study, FLOW_UNITS) == PLAIN_UNITS;
    return value_of(study, FLOW_DENSITY) / (is_plain ? 1 : densities_a_unit);
}

double shear_rate_of(const flow_study *study) {
    bool is_plain = value_of(study, FLOW_UNITS) == PLAIN_UNITS;
    return value_of(study, FLOW_SHEAR_RATE) / (is_plain ? 1 : ms_a_second);
}

double gradient_at(const sluice_parameters *parameters, double time) {
    const double *values = sluice_parameters_values(parameters);
    return values[FLOW_GRADIENT] + values[FLOW_PULSE] * sin(2 * M_PI * time / values[FLOW_PERIOD]);
}

static sluice_status parse_size(flow_study *study, const char *name, const char *text) {
    if (parse_integer_list(name, text, 1, AXES, study->size, &study->size_count) == SLUICE_OK &&
        study->size_count != 2)
        return SLUICE_OK;
    return REFUSAL("%s is '%s'; give the resolution, such as 64, or the grid's cells along z, y "
                   "and x, such as 64,1,128",
                   name, text);
}

static sluice_status take_key(void *data, int key, const char *name, const char *text) {
    flow_study *study = data;
    study->keys[key] = text;
    switch (key) {
    case CASE_KEY:
        return parse_flow_case(name, text, &study->which);
    case GRID_KEY:
        return parse_size(study, name, text);
    case SEEDING_KEY:
        return parse_integer(name, text, 0, INT64_MAX, &study->seed);
    case STEPS_KEY:
        return parse_integer(name, text, 0, INT64_C(1) << 40, &study->last_step);
    default:
        return SLUICE_OK;
    }
}

sluice_status read_flow_settings(flow_study *study) {
    const flow_arguments *asked = study->asked;
    const own_keys own = {flow_keys, FLOW_KEYS, take_key, study};
    study->which = CASE_CUSTOM;
    SLUICE_TRY(sluice_parameters_create(&flow_parameters, &study->given));
    SLUICE_TRY(own_parameters(study->run, study->given));
    if (asked->usual_case)
        SLUICE_TRY(take_key(study, CASE_KEY, flow_keys[CASE_KEY].name, asked->usual_case));
    if (asked->parameter_file)
        SLUICE_TRY(read_parameter_file(study->run, asked->parameter_file, &own, study->given));
    for (int i = 0; i < asked->setting_count; i++)
        SLUICE_TRY(apply_setting(study->run, asked->settings[i], &own, study->given));
    SLUICE_TRY(apply_key_options(&own, asked->keys, FLOW_KEYS));
    if (asked->end_time)
        SLUICE_TRY(explain("--end-time",
                           sluice_parameters_parse(study->given, "end_time", asked->end_time)));
    if (asked->end_time && asked->keys[STEPS_KEY])
        return REFUSAL("--end-time and --steps each end the run; leave one out");
    study->last_step = asked->end_time ? NOT_GIVEN : study->last_step;
    if (!study->keys[CASE_KEY] && !asked->parameter_file && !asked->course.resume)
        return REFUSAL("give a parameter file, --resume, or a --case such as cavity or vessel");
    if (study->keys[MASK_FILE] && study->keys[WALL_FILE])
        return REFUSAL("the mask and the wall each give a vessel; leave one out");
    return SLUICE_OK;
}

static bool is_changed(const flow_study *study, flow_parameter key) {
    return sluice_parameters_is_set(study->given, (int)key) && differs_from_case(study, key);
}

/* `rule`, unless it is 0, decides what `target` would. The one that the user gave holds. */
static sluice_status choose_between(flow_study *study, flow_parameter rule, flow_parameter target) {
    const sluice_parameter *entries = study->preset.entries;
    if (value_of(study, rule) == 0 || !sluice_parameters_is_set(study->given, (int)target))
        return SLUICE_OK;
    if (is_changed(study, rule) && is_changed(study, target))
        return REFUSAL("%s is %g, which decides %s, but that is given as %g; leave one out",
                       entries[rule].name, value_of(study, rule), entries[target].name,
                       value_of(study, target));
    bool yields = is_changed(study, target) || !sluice_parameters_is_set(study->given, (int)rule);
    return yields ? set_value(study, rule, 0) : SLUICE_OK;
}

static sluice_status derive_materials(flow_study *study) {
    SLUICE_TRY(choose_between(study, FLOW_REYNOLDS, FLOW_VISCOSITY));
    SLUICE_TRY(choose_between(study, FLOW_CAPILLARY, MEMBRANE_SHEAR_MODULUS));
    SLUICE_TRY(choose_between(study, FLOW_HAEMATOCRIT, CELL_COUNT));
    double reynolds = value_of(study, FLOW_REYNOLDS), capillary = value_of(study, FLOW_CAPILLARY);
    if (reynolds > 0 && value_of(study, FLOW_UNITS) != PLAIN_UNITS)
        return REFUSAL("reynolds is for plain units; set the viscosity or the density instead");
    if (reynolds > 0)
        SLUICE_TRY(
            explain("reynolds", set_value(study, FLOW_VISCOSITY, density_of(study) / reynolds)));
    if (capillary == 0)
        return SLUICE_OK;
    double stress = value_of(study, FLOW_VISCOSITY) * fabs(shear_rate_of(study));
    if (stress == 0)
        return REFUSAL("capillary is %g, but shear_rate is 0; set membrane.shear_modulus instead",
                       capillary);
    return explain("capillary", set_value(study, MEMBRANE_SHEAR_MODULUS,
                                          stress * value_of(study, CELL_RADIUS) / (3 * capillary)));
}

static sluice_status create_with_preset(flow_study *study, sluice_parameters **parameters) {
    SLUICE_TRY(sluice_parameters_create(&study->preset.table, parameters));
    SLUICE_TRY(own_parameters(study->run, *parameters));
    return study->resumed ? load_parameters(study->resumed, *parameters) : SLUICE_OK;
}

sluice_status settle_flow_parameters(flow_study *study) {
    fill_case_table(study->which, &study->preset);
    SLUICE_TRY(create_with_preset(study, &study->stored));
    SLUICE_TRY(create_with_preset(study, &study->parameters));
    for (int key = 0; key < FLOW_PARAMETERS; key++) {
        double value = sluice_parameters_values(study->given)[key];
        bool is_left_open = value == 0 && (key == FLOW_SPACING || key == FLOW_SAMPLE_INTERVAL);
        if (sluice_parameters_is_set(study->given, key) && !is_left_open)
            SLUICE_TRY(set_value(study, key, value));
    }
    return derive_materials(study);
}

/* Or NULL if it has one. */
static const char *why_idle(const flow_study *study, flow_parameter key) {
    bool is_tube = value_of(study, FLOW_GEOMETRY) == TUBE;
    bool is_placed = study->keys[CELLS_FILE];
    if (key >= FLOW_HEIGHT && key <= FLOW_RESOLUTION && has_own_vessel(study))
        return "the vessel's file and spacing give the grid";
    if (key == FLOW_SPACING && !has_own_vessel(study))
        return "resolution gives the spacing, unless there is a --mask or a --wall";
    if ((key == FLOW_HEIGHT || key == FLOW_WIDTH) && is_tube)
        return "a tube has a diameter";
    if ((key == FLOW_DIAMETER || key == FLOW_NARROWING) && !is_tube)
        return "geometry is not tube";
    if (key == FLOW_SAMPLE_INTERVAL && study->last_step != NOT_GIVEN)
        return "a run that ends at a step has its rows by steps";
    if (key == FLOW_PERIOD && value_of(study, FLOW_PULSE) == 0)
        return "pulse is 0";
    if ((key == FLOW_HAEMATOCRIT || key == CELL_COUNT || key == CELL_AXIS) && is_placed)
        return "the cells are read from a file";
    if ((key == CELL_RADIUS || key == CELL_VERTICES) && study->keys[MESH_FILE])
        return "the mesh is read from a file";
    return key >= CELL_RADIUS && key != CELL_COUNT && !study->setup.cells ? "there are no cells"
                                                                          : NULL;
}

void warn_of_idle_parameters(const flow_study *study) {
    for (int key = 0; key < FLOW_PARAMETERS; key++)
        if (is_changed(study, key) && why_idle(study, key))
            print_message("warning: %s does nothing here, since %s",
                          study->preset.entries[key].name, why_idle(study, key));
}
