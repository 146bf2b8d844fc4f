#include "values.h"

#include "parse.h"
#include "program.h"
#include "states.h"

#include <math.h>
#include <string.h>

const char *const measure_names[] = {[SLUICE_PEARSON] = "pearson",
                                     [SLUICE_SPEARMAN] = "spearman",
                                     [SLUICE_COVARIANCE] = "covariance",
                                     [MEASURE_PARTIAL] = "partial"};

const char *const taper_names[] = {[SLUICE_TAPER_NONE] = "none",
                                   [SLUICE_TAPER_HAMMING] = "hamming",
                                   [SLUICE_TAPER_HANN] = "hann",
                                   [SLUICE_TAPER_GAUSSIAN] = "gaussian"};

enum { MAX_DETREND = 100, LEAST_WINDOW = 3 };

static sluice_status expect(bool is_right, correlate_option option, const char *text,
                            const char *wanted) {
    return is_right ? SLUICE_OK
                    : sluice_fail(SLUICE_ERROR_INPUT, "--%s is '%s'; give %s",
                                  option_name((uint64_t)1 << option), text, wanted);
}

static bool are_counts(const double *numbers, int count) {
    for (int i = 0; i < count; i++)
        if (numbers[i] < 0 || numbers[i] > INT32_MAX || numbers[i] != floor(numbers[i]))
            return false;
    return true;
}

static sluice_status parse_seed(seed_choice *seed, correlate_option option, const char *text) {
    double numbers[4] = {0};
    int count = scan_reals(text, 4, numbers);
    *seed = (seed_choice){
        option, text, {{numbers[0], numbers[1], numbers[2]}, option == OPTION_SEED_MM, numbers[3]}};
    if (option == OPTION_SEED_VOXEL)
        return expect(count == 3 && are_counts(numbers, 3), option, text,
                      "three indices from 0, such as 30,41,22");
    return expect(option != OPTION_SEED_MM || (count >= 3 && numbers[3] >= 0), option, text,
                  "a point and perhaps a radius, in millimetres, such as 0,-52,26,6");
}

static sluice_status parse_cleaning(correlate_arguments *asked, correlate_option option,
                                    const char *text) {
    sluice_cleaning *cleaning = &asked->cleaning;
    sluice_confound_choice *choice = &asked->confound_choice;
    double pair[2] = {0};
    int64_t order = 1;
    switch (option) {
    case OPTION_TR:
        return parse_positive("--tr", text, "seconds, such as 0.72", &cleaning->repetition_time);
    case OPTION_DETREND:
        SLUICE_TRY(text ? parse_integer("--detrend", text, 1, MAX_DETREND, &order) : SLUICE_OK);
        cleaning->detrend = (int)order;
        break;
    case OPTION_CONFOUNDS:
        asked->confounds[asked->confound_count++] = text;
        break;
    case OPTION_REGRESS:
        choice->columns = text;
        break;
    case OPTION_BAND:
        SLUICE_TRY(expect(scan_reals(text, 2, pair) == 2 && pair[0] > 0 && pair[0] < pair[1],
                          option, text, "two rising frequencies in Hz, such as 0.01,0.1"));
        cleaning->high_pass = pair[0];
        cleaning->low_pass = pair[1];
        break;
    case OPTION_HIGH_PASS:
        return parse_positive("--high-pass", text, "Hz above 0, such as 0.01",
                              &cleaning->high_pass);
    case OPTION_LOW_PASS:
        return parse_positive("--low-pass", text, "Hz above 0, such as 0.1", &cleaning->low_pass);
    case OPTION_FD_LIMIT:
        return parse_positive("--fd-limit", text, "millimetres above 0, such as 0.5",
                              &choice->displacement_limit);
    case OPTION_FD_AROUND:
        SLUICE_TRY(expect(scan_reals(text, 2, pair) == 2 && are_counts(pair, 2), option, text,
                          "two numbers of frames, such as 1,2"));
        choice->frames_before = (int64_t)pair[0];
        choice->frames_after = (int64_t)pair[1];
        break;
    case OPTION_DROP_NON_STEADY:
        choice->non_steady_state = true;
        break;
    default:
        break;
    }
    return SLUICE_OK;
}

static sluice_status parse_selection(sluice_selection *selection, correlate_option option,
                                     const char *text) {
    if (option == OPTION_THRESHOLD) {
        selection->rule = SLUICE_THRESHOLD;
        return parse_real("--threshold", text, &selection->threshold);
    }
    if (option == OPTION_TOP_K) {
        selection->rule = SLUICE_TOP_K;
        return parse_integer("--top-k", text, 1, INT32_MAX, &selection->k);
    }
    selection->rule = SLUICE_DENSITY;
    double *density = &selection->density;
    return expect(scan_reals(text, 1, density) == 1 && *density > 0 && *density <= 1, option, text,
                  "a share above 0 and at most 1, such as 0.05 for 5%");
}

static sluice_status parse_shrinkage(const char *text, double *shrinkage) {
    *shrinkage = SLUICE_LEDOIT_WOLF;
    return expect(strcmp(text, "auto") == 0 ||
                      (scan_reals(text, 1, shrinkage) == 1 && *shrinkage >= 0 && *shrinkage <= 1),
                  OPTION_SHRINKAGE, text, "auto, or a number from 0 to 1");
}

sluice_status parse_correlate_value(correlate_arguments *asked, correlate_option option,
                                    const char *text) {
    static const char *const headers[] = {[SLUICE_HEADER_YES] = "yes", [SLUICE_HEADER_NO] = "no"};
    int choice = 0;
    switch (option) {
    case OPTION_MASK:
        asked->mask = text;
        return SLUICE_OK;
    case OPTION_ATLAS:
        asked->atlas = text;
        return SLUICE_OK;
    case OPTION_HEADER:
        SLUICE_TRY(parse_choice("--header", text, headers, COUNT_OF(headers), &choice));
        asked->confound_choice.header = choice;
        return SLUICE_OK;
    case OPTION_MEASURE:
        return parse_choice("--measure", text, measure_names, MEASURE_COUNT, &asked->measure);
    case OPTION_SHRINKAGE:
        return parse_shrinkage(text, &asked->shrinkage);
    case OPTION_THRESHOLD:
    case OPTION_TOP_K:
    case OPTION_DENSITY:
        return parse_selection(&asked->selection, option, text);
    case OPTION_ABSOLUTE:
        asked->selection.absolute = true;
        return SLUICE_OK;
    case OPTION_SEED_MASK:
    case OPTION_SEED_VOXEL:
    case OPTION_SEED_MM:
    case OPTION_SEED_LABEL:
        return parse_seed(&asked->seeds[asked->seed_count++], option, text);
    case OPTION_WINDOW:
        return parse_integer("--window", text, LEAST_WINDOW, INT32_MAX, &asked->windows.length);
    case OPTION_STEP:
        return parse_integer("--step", text, 1, INT32_MAX, &asked->windows.step);
    case OPTION_TAPER:
        SLUICE_TRY(parse_choice("--taper", text, taper_names, COUNT_OF(taper_names), &choice));
        asked->windows.taper = choice;
        return SLUICE_OK;
    case OPTION_STATES:
        return parse_integer("--states", text, 1, MAX_STATES, &asked->state_count);
    case OPTION_SEED:
        return parse_integer("--seed (the random seed; for a seed map see --seed-voxel)", text, 0,
                             INT64_MAX, &asked->seed);
    default:
        return parse_cleaning(asked, option, text);
    }
}
