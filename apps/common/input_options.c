#include "input_options.h"

#include "parse.h"
#include "program.h"

#include <sluice/datasets.h>

enum { OPTION_ORDER = 0x900, OPTION_RAW, OPTION_FOLLOW };

static sluice_status parse_order(const char *text, sluice_order *order) {
    static const char *const names[] = {[SLUICE_ORDER_C] = "c", [SLUICE_ORDER_FORTRAN] = "fortran"};
    int choice = 0;
    SLUICE_TRY(parse_choice("--order", text, names, COUNT_OF(names), &choice));
    *order = choice;
    return SLUICE_OK;
}

static error_t parse_option(int key, char *argument, struct argp_state *state) {
    sluice_input_options *options = state->input;
    switch (key) {
    case OPTION_ORDER:
        require_argument(state, parse_order(argument, &options->order));
        return 0;
    case OPTION_RAW:
        options->raw = true;
        return 0;
    case OPTION_FOLLOW:
        options->follow_external = true;
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static const struct argp_option order_options[] = {
    {"order", OPTION_ORDER, "c|fortran", 0,
     "See datasets as h5py does (the default), or as Fortran and Julia do", 0},
    {0}};

static const struct argp_option reading_options[] = {
    {"raw", OPTION_RAW, NULL, 0, "Take netCDF values as stored: no unpacking, no NaN for missing",
     0},
    {"follow-external", OPTION_FOLLOW, NULL, 0, "Let an input open the other files that it names",
     0},
    {0}};

const struct argp order_argp = {.options = order_options, .parser = parse_option};
const struct argp reading_argp = {.options = reading_options, .parser = parse_option};
