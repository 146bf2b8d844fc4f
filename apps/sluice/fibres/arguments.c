#include "arguments.h"

#include "exchange/image_input.h"
#include "parse.h"
#include "program.h"

#include <sluice/fibres.h>

enum {
    OPTION_BVALS = FIRST_OPTION,
    OPTION_BVECS,
    OPTION_GRAD,
    OPTION_MASK,
    OPTION_RESAMPLE,
    OPTION_FIBRES
};

static const struct argp_option options[] = {
    {"bvals", OPTION_BVALS, "FILE", 0, "FSL's b-values, in s/mm^2", 0},
    {"bvecs", OPTION_BVECS, "FILE", 0, "FSL's directions, as 3 x N or N x 3", 0},
    {"grad", OPTION_GRAD, "FILE", 0, "In place of those two, MRtrix's table of x, y, z and b", 0},
    {"mask", OPTION_MASK, "M", 0,
     "Fit the voxels where it is not 0; by default, those whose signal is above their noise", 0},
    {"resample", OPTION_RESAMPLE, NULL, 0,
     "Take a mask on another grid of the same space, by the nearest voxel", 0},
    {"fibres", OPTION_FIBRES, "N", 0, "The most fibres in a voxel: 1, 2 or 3 (the default)", 0},
    {0}};

static void take_file(const struct argp_state *state, const char *option, const char *text,
                      const char **name) {
    if (*name)
        REFUSE_ARGUMENTS(state, "%s is given twice, as '%s' and '%s'; give one", option, *name,
                         text);
    *name = text;
}

static sluice_status check_arguments(const fibres_arguments *asked) {
    if (!asked->dwi)
        return REFUSAL("give the diffusion image, such as dwi.nii.gz");
    if (asked->grad && (asked->bvals || asked->bvecs))
        return REFUSAL("--grad takes the place of --bvals and --bvecs; give one form of the table");
    if (!asked->grad && !(asked->bvals && asked->bvecs))
        return REFUSAL("%s is missing; give the gradients as --bvals and --bvecs, or as --grad",
                       asked->bvals ? "--bvecs" : "--bvals");
    return asked->resample && !asked->mask ? REFUSAL("--resample needs --mask") : SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    fibres_arguments *asked = state->input;
    switch (key) {
    case OPTION_BVALS:
        take_file(state, "--bvals", text, &asked->bvals);
        return 0;
    case OPTION_BVECS:
        take_file(state, "--bvecs", text, &asked->bvecs);
        return 0;
    case OPTION_GRAD:
        take_file(state, "--grad", text, &asked->grad);
        return 0;
    case OPTION_MASK:
        take_file(state, "--mask", text, &asked->mask);
        return 0;
    case OPTION_RESAMPLE:
        asked->resample = true;
        return 0;
    case OPTION_FIBRES:
        require_argument(
            state, parse_integer("--fibres", text, 1, SLUICE_MAX_FIBRES, &asked->most_fibres));
        return 0;
    case ARGP_KEY_ARG:
        take_only_input(state, text, &asked->dwi);
        return 0;
    case ARGP_KEY_END:
        require_argument(state, check_arguments(asked));
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

const struct argp fibres_argp = {
    .options = options,
    .parser = parse_option,
    .args_doc = "DWI --bvals FILE --bvecs FILE -o FILE\nDWI --grad FILE -o FILE",
    .doc = "Fit a diffusion tensor and up to three crossing fibres in each voxel. The result has "
           "the maps /fa, /md, /ad, /rd, /s0 and /principal, and for sluice track the fibres' "
           "/directions in world axes, /fractions and /dispersions.\v"
           "Example:\n"
           "  sluice generate dwi -o p.h5\n"
           "  sluice fibres p.h5 --bvals p.bvals --bvecs p.bvecs -o f.h5 --report f.html\n"
           "  sluice export f.h5:/fa -o fa.nii.gz"};
