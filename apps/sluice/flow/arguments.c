#include "arguments.h"

#include "parameters/listing.h"
#include "parse.h"
#include "program.h"

#include <out_of_memory.h>
#include <stdlib.h>

const own_key flow_keys[FLOW_KEYS] = {
    [MASK_FILE] = {"mask", "A vessel: 0 where it is solid", "vessel.h5:/mask", .is_path = true},
    [WALL_FILE] = {"wall", "A vessel: the distance from its wall, positive in the fluid",
                   "vessel.h5:/wall", .is_path = true},
    [VELOCITY_FILE] = {"velocity", "u, v and w to start from", "start.h5", .is_path = true},
    [MESH_FILE] = {"mesh", "The vertices and triangles of a cell", "mesh.h5", .is_path = true},
    [CELLS_FILE] = {"cells", "The positions of all their vertices", "cells.h5", .is_path = true},
    [CASE_KEY] = {"case", "The preset that the other lines change", "vessel"},
    [GRID_KEY] = {"size", "The resolution, or the grid's cells along z, y and x", "32,32,64"},
    [SEEDING_KEY] = {"seed", "Of the cells' places", "0"},
    [STEPS_KEY] = {"steps", "The last step, in place of end_time", "1000"}};

enum { OPTION_END_TIME = OPTION_FLOW_SET + 1, OPTION_LIST, OPTION_DEFAULTS };

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "The flow:", 1},
    {"case", OPTION_FLOW_KEY + CASE_KEY, "NAME", 0,
     "taylor-green-2d, taylor-green, cavity, poiseuille, capsule-shear, tweezers or vessel", 0},
    {"set", OPTION_FLOW_SET, "KEY=VALUE", 0, "Set a parameter, over the case and the file", 0},
    {"size", OPTION_FLOW_KEY + GRID_KEY, "N|Z,Y,X", 0,
     "Grid cells across the height or the tube, or along each axis", 0},
    {"end-time", OPTION_END_TIME, "T", 0, "In ms, counted from the start of the first run", 0},
    {"steps", OPTION_FLOW_KEY + STEPS_KEY, "N", 0, "End at that step instead", 0},
    {"seed", OPTION_FLOW_KEY + SEEDING_KEY, "N", 0, "Of the cells' places; 0 by default", 0},
    {"list-parameters", OPTION_LIST, NULL, 0, "Print the case's parameters, units and limits", 0},
    {"default-parameters", OPTION_DEFAULTS, NULL, 0, "Print the case as a parameter file", 0},
    {NULL, 0, NULL, 0, "Inputs; grids are (z, y, x), and points are x, y, z in um:", 2},
    {"mask", OPTION_FLOW_KEY + MASK_FILE, "FILE[:/D]", 0, "A periodic vessel: 0 where it is solid",
     0},
    {"wall", OPTION_FLOW_KEY + WALL_FILE, "FILE[:/D]", 0,
     "A smoother one: the distance from its wall, positive in the fluid", 0},
    {"velocity", OPTION_FLOW_KEY + VELOCITY_FILE, "FILE[:/GROUP]", 0,
     "u, v and w to start from, as in /state; those that it lacks are 0", 0},
    {"mesh", OPTION_FLOW_KEY + MESH_FILE, "FILE[:/GROUP]", 0,
     "The vertices and triangles of a cell at rest", 0},
    {"cells", OPTION_FLOW_KEY + CELLS_FILE, "FILE[:/D]", 0,
     "The positions of all the cells' vertices, as (cell, vertex, 3)", 0},
    {0}};

sluice_status parse_flow_case(const char *option, const char *text, flow_case *which) {
    int choice = 0;
    SLUICE_TRY(parse_choice(option, text, flow_case_names, FLOW_CASES, &choice));
    *which = choice;
    return SLUICE_OK;
}

static void print_and_exit(const flow_arguments *flow, const struct argp_state *state) {
    flow_case which = CASE_CUSTOM;
    case_table preset;
    if (flow->keys[CASE_KEY])
        require_argument(state, parse_flow_case("--case", flow->keys[CASE_KEY], &which));
    fill_case_table(which, &preset);
    if (flow->listing == OPTION_LIST) {
        list_parameters(stdout, &preset.table);
    } else {
        printf("case = %s\n\n", flow_case_names[which]);
        write_default_parameters(stdout, &preset.table,
                                 &(own_keys){.keys = flow_keys, .count = FLOW_KEYS});
    }
    exit(EXIT_SUCCESS);
}

error_t parse_flow_setting(int key, char *text, struct argp_state *state) {
    flow_arguments *flow = state->input;
    if (key == OPTION_FLOW_SET)
        flow->settings[flow->setting_count++] = text;
    else if (key >= OPTION_FLOW_KEY && key < OPTION_FLOW_SET)
        flow->keys[key - OPTION_FLOW_KEY] = text;
    else if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    else if (flow->parameter_file)
        REFUSE_ARGUMENTS(state, "'%s' is a second parameter file; name the output with -o", text);
    else
        flow->parameter_file = text;
    return 0;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    flow_arguments *flow = state->input;
    if (key == ARGP_KEY_INIT) {
        flow->course.most_ticks = MAX_FLOW_TICKS;
        state->child_inputs[0] = &flow->course;
    } else if (key == OPTION_END_TIME) {
        flow->end_time = text;
    } else if (key == OPTION_LIST || key == OPTION_DEFAULTS) {
        flow->listing = key;
    } else if (key == ARGP_KEY_NO_ARGS && flow->listing) {
        print_and_exit(flow, state);
    } else if (key == ARGP_KEY_ARG && flow->listing) {
        REFUSE_ARGUMENTS(state, "--%s takes --case, and no file such as '%s'",
                         long_name_of(options, flow->listing), text);
    } else {
        return parse_flow_setting(key, text, state);
    }
    return 0;
}

const struct argp flow_argp = {
    .options = options,
    .parser = parse_option,
    .children =
        (const struct argp_child[]){
            {&timed_run_argp, 0, "The run, in which a tick is a row of the series:", 3}, {0}},
    .args_doc = "(PARAMS.ini | --case NAME) -o FILE",
    .doc = "Simulate incompressible flow, with walls, vessels and deformable cells. Write the time "
           "courses as /series and the final flow as /state, with an XDMF file for ParaView beside "
           "it.\v"
           "Example:\n"
           "  sluice flow --case cavity --size 32 -o cavity.h5\n"
           "  sluice flow --case vessel --steps 10 -o a.h5 --report a.html\n"
           "  sluice flow --resume a.h5 --steps 20 -o b.h5"};

sluice_status flow_job_main(const job_kind *kind, const char *usual_case, int argc, char **argv) {
    flow_arguments flow = {.settings = (const char **)calloc(argc, sizeof(char *)),
                           .usual_case = usual_case};
    if (!flow.settings)
        return out_of_memory();
    sluice_status status = job_main(kind, &flow, argc, argv);
    free((void *)flow.settings);
    return status;
}
