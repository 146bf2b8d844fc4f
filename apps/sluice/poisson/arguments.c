#include "arguments.h"

#include "job/options.h"
#include "parse.h"
#include "program.h"

const char *const poisson_methods[3] = {[SLUICE_POISSON_AUTO] = "auto",
                                        [SLUICE_POISSON_FFT] = "fft",
                                        [SLUICE_POISSON_MULTIGRID] = "multigrid"};

enum {
    OPTION_INPUT = FIRST_OPTION, /* plus the input's number */
    OPTION_BC = OPTION_INPUT + INPUT_COUNT,
    OPTION_BOUNDARY,
    OPTION_SPACING,
    OPTION_SHIFT,
    OPTION_METHOD,
    OPTION_TOL,
    OPTION_MAX_CYCLES,
    OPTION_REMOVE_MEAN,
    OPTION_TYPE
};

static const struct argp_option options[] = {
    {NULL, 0, NULL, 0, "The problem:", 1},
    {"bc", OPTION_BC, "pp,dn,nn", 0,
     "Two letters an axis, low face then high: p periodic, d Dirichlet, n Neumann (required)", 0},
    {"boundary", OPTION_BOUNDARY, "AXIS:SIDE=VALUE", 0,
     "A face's u, or for Neumann its outward derivative; 0 by default. AXIS counts from 0, SIDE is "
     "low or high, and VALUE is a number or a dataset. Repeat it for other faces",
     0},
    {"spacing", OPTION_SPACING, "H,H,H", 0,
     "The width of a cell on each axis, or one for all; 1 by default", 0},
    {"widths", OPTION_INPUT + WIDTHS, "W", 0,
     "The width of each cell along the slowest axis, in place of its spacing", 0},
    {"coefficient", OPTION_INPUT + COEFFICIENT, "K", 0, "k in each cell; 1 by default", 0},
    {"mask", OPTION_INPUT + MASK, "M", 0, "Cells where it is 0 are outside, behind no-flux walls",
     0},
    {"shift", OPTION_SHIFT, "S", 0, "S, which is not negative; 0 by default", 0},
    {"remove-mean", OPTION_REMOVE_MEAN, NULL, 0,
     "Subtract from f the mean that leaves a singular problem with no solution", 0},
    {NULL, 0, NULL, 0, "The solver:", 2},
    {"method", OPTION_METHOD, "auto|fft|multigrid", 0,
     "auto is the direct fft, unless there is a coefficient or a mask", 0},
    {"tol", OPTION_TOL, "T", 0,
     "The residual to reach, relative to f; by default 1e-10 or what rounding allows", 0},
    {"max-cycles", OPTION_MAX_CYCLES, "N", 0, "Of multigrid; 2000 by default", 0},
    {"guess", OPTION_INPUT + GUESS, "U", 0, "Where multigrid starts; 0 by default", 0},
    {"type", OPTION_TYPE, "f64|f32", 0, "The arithmetic and the result; f64 unless F is f32 or f16",
     0},
    {0}};

static void finish_arguments(poisson_arguments *poisson, const struct argp_state *state) {
    int rank = poisson->walls.rank, given = poisson->spacing_count;
    if (!poisson->names[SOURCE])
        REFUSE_ARGUMENTS(state, "give the right-hand side F, as FILE or FILE:/dataset");
    require_argument(state, check_boundaries(&poisson->walls));
    if (given > 1 && given != rank)
        REFUSE_ARGUMENTS(state,
                         "--spacing has %d numbers, but --bc %s has %d axes; give one for each "
                         "axis, or one for all",
                         given, poisson->walls.letters, rank);
    for (int d = given; d < rank; d++)
        poisson->spacing[d] = given ? poisson->spacing[0] : 1;
}

static sluice_status parse_value(poisson_arguments *poisson, int key, const char *text) {
    switch (key) {
    case OPTION_BC:
        return parse_boundary_letters(text, &poisson->walls);
    case OPTION_BOUNDARY:
        return parse_boundary_value(text, &poisson->walls);
    case OPTION_SPACING:
        return parse_positive_list("--spacing", text, MAX_AXES, poisson->spacing,
                                   &poisson->spacing_count);
    case OPTION_SHIFT:
        SLUICE_TRY(parse_real("--shift", text, &poisson->shift));
        return poisson->shift >= 0 ? SLUICE_OK
                                   : sluice_fail(SLUICE_ERROR_INPUT,
                                                 "--shift is '%s'; give 0 or more, since the "
                                                 "equation subtracts S u",
                                                 text);
    case OPTION_METHOD:
        return parse_choice("--method", text, poisson_methods, COUNT_OF(poisson_methods),
                            &poisson->method);
    case OPTION_TOL:
        SLUICE_TRY(parse_real("--tol", text, &poisson->tolerance));
        return poisson->tolerance > 0
                   ? SLUICE_OK
                   : sluice_fail(SLUICE_ERROR_INPUT, "--tol is '%s'; give a number above 0", text);
    case OPTION_MAX_CYCLES:
        return parse_integer("--max-cycles", text, 1, INT32_MAX, &poisson->max_cycles);
    case OPTION_REMOVE_MEAN:
        poisson->remove_mean = true;
        return SLUICE_OK;
    case OPTION_TYPE:
        poisson->has_type = true;
        return parse_real_type(text, &poisson->type);
    default:
        poisson->names[key - OPTION_INPUT] = text;
        return SLUICE_OK;
    }
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    poisson_arguments *poisson = state->input;
    if (key >= OPTION_INPUT && key <= OPTION_TYPE)
        require_argument(state, parse_value(poisson, key, text));
    else if (key == ARGP_KEY_ARG && poisson->names[SOURCE])
        REFUSE_ARGUMENTS(state,
                         "'%s' is a second input; name the output with -o, and write lists with "
                         "commas and no spaces",
                         text);
    else if (key == ARGP_KEY_ARG)
        poisson->names[SOURCE] = text;
    else if (key == ARGP_KEY_END)
        finish_arguments(poisson, state);
    else
        return ARGP_ERR_UNKNOWN;
    return 0;
}

const struct argp poisson_argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "F --bc LETTERS -o FILE",
    .doc = "Solve div(k grad u) - S u = f at the cell centres of a 2-D or 3-D grid, which may be "
           "larger than memory. Write u as the dataset /u of a new file, with an XDMF file for "
           "ParaView beside it. Each input is FILE, or FILE:/dataset if the file holds several.\v"
           "Example:\n"
           "  sluice generate field --shape 64,48,32 -o f.h5\n"
           "  sluice poisson f.h5 --bc pp,dn,nn --boundary 1:low=2.5 -o u.h5\n"
           "  sluice generate field --shape 64,48,32 --kind vessels -o mask.h5\n"
           "  sluice poisson f.h5 --bc dd,nn,nn --mask mask.h5 -o inside.h5"};
