#include "dwi_arguments.h"

#include "parse.h"
#include "program.h"

#include <string.h>

enum {
    OPTION_LAYOUT = FIRST_KIND_OPTION,
    OPTION_ANGLES,
    OPTION_DIRECTIONS,
    OPTION_SHELLS,
    OPTION_SNR,
    OPTION_WEAKEN,
    OPTION_THIN
};

static const struct argp_option options[] = {
    {"layout", OPTION_LAYOUT, "exhibits|brain", 0,
     "Straight, curved, kissing and crossing bundles side by side (the default), or long and "
     "thick ones throughout",
     0},
    {"shape", OPTION_SHAPE, "I,J,K", 0,
     "The voxels along each axis; 60,40,20 by default, and 128,128,52 for the brain", 0},
    {"angles", OPTION_ANGLES, "LIST", 0, "Of the exhibits' crossings; 60,90 by default", 0},
    {"directions", OPTION_DIRECTIONS, "N", 0, "In each shell; 64 by default", 0},
    {"shells", OPTION_SHELLS, "LIST", 0, "Their b-values in s/mm^2; 2000 by default", 0},
    {"snr", OPTION_SNR, "X", 0, "At b = 0; 20 by default, and 0 is no noise", 0},
    {"weaken", OPTION_WEAKEN, "BUNDLE[=X]", 0, "Leave this share of its fibres; 0.4 by default", 0},
    {"thin", OPTION_THIN, "BUNDLE[=X]", 0, "Leave this share of its width; 0.6 by default", 0},
    {"seed", OPTION_SEED, "N", 0, "The seed; 0 by default", 0},
    {0}};

static sluice_status parse_change(const char *option, const char *text, char (*room)[64],
                                  const char **name, double *share) {
    if (*name)
        return REFUSAL("%s is given twice; name one bundle", option);
    size_t length = strcspn(text, "=");
    snprintf(*room, sizeof *room, "%.*s", (int)length, text);
    *name = *room;
    return text[length] ? parse_real(option, text + length + 1, share) : SLUICE_OK;
}

static sluice_status finish_arguments(dwi_arguments *dwi) {
    sluice_dwi_phantom *phantom = &dwi->phantom;
    const sluice_extent *asked = &dwi->sample.extent;
    bool is_brain = phantom->layout == SLUICE_DWI_BRAIN;
    if (asked->rank != 0 && asked->rank != 3)
        return REFUSAL("--shape needs 3 axes, as in 60,40,20");
    if (is_brain && dwi->has_angles)
        return REFUSAL("--angles is for --layout exhibits; leave it out");
    if (asked->rank || is_brain)
        memcpy(phantom->shape, asked->rank ? asked->shape : (const int64_t[]){128, 128, 52},
               sizeof phantom->shape);
    phantom->seed = dwi->sample.seed;
    return SLUICE_OK;
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    static const char *const layouts[] = {
        [SLUICE_DWI_EXHIBITS] = "exhibits", [SLUICE_DWI_BRAIN] = "brain"};
    dwi_arguments *dwi = state->input;
    sluice_dwi_phantom *phantom = &dwi->phantom;
    sluice_status status = SLUICE_OK;
    int choice = 0;
    switch (key) {
    case ARGP_KEY_INIT:
        *dwi = (dwi_arguments){.sample.most_axes = 3,
                               .phantom = sluice_dwi_phantom_defaults(),
                               .shells = {2000},
                               .shell_count = 1,
                               .directions = 64};
        break;
    case OPTION_LAYOUT:
        status = parse_choice("--layout", text, layouts, COUNT_OF(layouts), &choice);
        phantom->layout = choice;
        break;
    case OPTION_ANGLES:
        dwi->has_angles = true;
        status = parse_positive_list("--angles", text, SLUICE_MAX_CROSSINGS, phantom->angles,
                                     &phantom->angle_count);
        break;
    case OPTION_DIRECTIONS:
        status = parse_integer("--directions", text, 1, INT32_MAX, &dwi->directions);
        break;
    case OPTION_SHELLS:
        status = parse_positive_list("--shells", text, MAX_SHELLS, dwi->shells, &dwi->shell_count);
        break;
    case OPTION_SNR:
        status = parse_real("--snr", text, &phantom->snr);
        break;
    case OPTION_WEAKEN:
        status =
            parse_change("--weaken", text, dwi->changed, &phantom->weakened, &phantom->strength);
        break;
    case OPTION_THIN:
        status =
            parse_change("--thin", text, dwi->changed + 1, &phantom->thinned, &phantom->thickness);
        break;
    case ARGP_KEY_END:
        status = finish_arguments(dwi);
        break;
    default:
        return parse_sample_option(&dwi->sample, key, text, state);
    }
    require_argument(state, status);
    return 0;
}

static const struct argp parser = {.options = options, .parser = parse_option};
const struct argp_child dwi_options[] = {{.argp = &parser}, {0}};
