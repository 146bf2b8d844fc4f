#include "time_limit.h"

#include "parse.h"
#include "program.h"
#include "state.h"

#include <ctype.h>
#include <math.h>
#include <sluice/monitor.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MINUTE = 60, HOUR = 60 * MINUTE, DAY = 24 * HOUR };

/* For the program's own start and end, and for clocks that differ. */
static const double spare_share = 0.05, most_spare_seconds = 30;

/* These two give NaN for any other form. */
static double scan_with_unit(const char *text) {
    static const char units[] = "smhd";
    static const double lengths[] = {1, MINUTE, HOUR, DAY};
    const char *end = text + strspn(text, "0123456789.");
    const char *unit = end[0] && !end[1] ? strchr(units, tolower((unsigned char)*end)) : NULL;
    double count = 0;
    return unit && scan_real(text, &count) == end ? count * lengths[unit - units] : NAN;
}

static double scan_as_slurm(const char *text) {
    enum { MOST_FIELDS = 4 };
    static const struct {
        const char *separators;
        double lengths[MOST_FIELDS];
    } forms[] = {{"", {MINUTE}},     {":", {MINUTE, 1}},          {"::", {HOUR, MINUTE, 1}},
                 {"-", {DAY, HOUR}}, {"-:", {DAY, HOUR, MINUTE}}, {"-::", {DAY, HOUR, MINUTE, 1}}};
    double fields[MOST_FIELDS] = {0};
    char separators[MOST_FIELDS + 1] = "";
    for (int i = 0; i < MOST_FIELDS && (i == 0 || separators[i - 1]); i++) {
        if (!isdigit((unsigned char)*text))
            return NAN;
        for (; isdigit((unsigned char)*text); text++)
            fields[i] = 10 * fields[i] + (*text - '0');
        separators[i] = *text++;
    }
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (strcmp(separators, forms[i].separators) == 0) {
            double seconds = 0;
            for (int field = 0; field < MOST_FIELDS; field++)
                seconds += fields[field] * forms[i].lengths[field];
            return seconds;
        }
    return NAN;
}

sluice_status parse_duration(const char *option, const char *text, double *seconds) {
    double found = fmax(scan_with_unit(text), scan_as_slurm(text));
    if (!isfinite(found))
        return REFUSAL("%s is '%s'; give a time such as 90s, 30m, 2h or 1d, or as for Slurm: "
                       "minutes, MM:SS, HH:MM:SS or D-HH[:MM[:SS]]",
                       option, text);
    *seconds = found > 0 ? found : INFINITY;
    return SLUICE_OK;
}

/* An end that is past was inherited from another job, or has been put off. */
static double seconds_of_allocation(void) {
    const char *text = getenv("SLURM_JOB_END_TIME");
    double end = 0, now = (double)time(NULL);
    return text && scan_reals(text, 1, &end) == 1 && end > now ? end - now : INFINITY;
}

enum { OPTION_TIME_LIMIT = 0x880 };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    common_options *options = state->input;
    if (key == ARGP_KEY_INIT) {
        options->time_limit = seconds_of_allocation();
    } else if (key == OPTION_TIME_LIMIT) {
        require_argument(state, parse_duration("--time-limit", text, &options->time_limit));
        options->asks_for_time_limit = isfinite(options->time_limit);
    } else {
        return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static const struct argp_option options[] = {
    {"time-limit", OPTION_TIME_LIMIT, "TIME", 0,
     "Keep the progress and stop before 90s, 30m, 2h or 1-12:00:00 have passed; by default before "
     "Slurm's allocation ends; 0 is never",
     0},
    {0}};

const struct argp time_limit_argp = {.options = options, .parser = parse_option};

double job_seconds_left(const job *run) {
    double limit = run->options.time_limit;
    return limit - fmin(spare_share * limit, most_spare_seconds) - (sluice_seconds() - run->start);
}

sluice_status job_refuse_time_limit(const job *run, const char *what) {
    if (!run->options.asks_for_time_limit)
        return SLUICE_OK;
    return REFUSAL("%s keeps no progress to go on from; leave out --time-limit", what);
}

sluice_status job_stop_at_time_limit(const job *run, const char *advice) {
    return program_stop_in_time(run->options.asks_for_time_limit
                                    ? "--time-limit"
                                    : "the end of Slurm's allocation (SLURM_JOB_END_TIME)",
                                advice);
}
