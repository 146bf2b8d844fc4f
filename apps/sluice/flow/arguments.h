#ifndef APPS_FLOW_ARGUMENTS_H
#define APPS_FLOW_ARGUMENTS_H

#include "cases.h"
#include "parameters/file.h"
#include "simulation/run_options.h"

/* The keys that are not parameters. Each is an option too, and the first name files. */
enum { MASK_FILE, WALL_FILE, VELOCITY_FILE, MESH_FILE, CELLS_FILE, FLOW_FILES };
enum { CASE_KEY = FLOW_FILES, GRID_KEY, SEEDING_KEY, STEPS_KEY, FLOW_KEYS };

enum { MAX_FLOW_TICKS = 1000000 };

extern const own_key flow_keys[FLOW_KEYS];

/* For the options of the commands that share the parser. */
enum { OPTION_FLOW_KEY = FIRST_OPTION, OPTION_FLOW_SET = OPTION_FLOW_KEY + FLOW_KEYS };

typedef struct {
    const char *parameter_file, *end_time, *usual_case;
    const char *keys[FLOW_KEYS]; /* the text of the option of that name, or NULL */
    const char **settings;       /* with room for every argument */
    int setting_count;
    int listing; /* the option that asks for one, or 0 */
    run_options course;
} flow_arguments;

extern const struct argp flow_argp;

/* Of the keys, --set and the parameter file. */
error_t parse_flow_setting(int key, char *text, struct argp_state *state);

/* Runs a job whose parser fills flow_arguments. `usual_case` may be NULL. */
sluice_status flow_job_main(const job_kind *kind, const char *usual_case, int argc, char **argv);

sluice_status parse_flow_case(const char *option, const char *text, flow_case *which);

#endif
