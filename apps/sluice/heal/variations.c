#include "variations.h"

#include "parameters/file.h"
#include "parse.h"
#include "program.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static int64_t count_parts(const char *text, char separator) {
    int64_t count = 1;
    for (; *text; text++)
        count += *text == separator;
    return count;
}

/* Moves `text` past the value and its separator. */
static sluice_status next_value(const sluice_parameter *entry, sluice_parameters *trial,
                                char **text, const char *separator, double *value) {
    SLUICE_TRY(sluice_parameters_parse(trial, entry->name, strsep(text, separator)));
    *value = sluice_parameters_values(trial)[entry - sluice_parameters_table(trial)->entries];
    return SLUICE_OK;
}

static sluice_status parse_list(job *run, char *text, int64_t most, sluice_parameters *trial,
                                variation *varied) {
    varied->count = count_parts(text, ',');
    if (varied->count > most)
        return REFUSAL("it has %" PRId64 " values; give at most %" PRId64, varied->count, most);
    JOB_ALLOCATE(run, varied->values, varied->count);
    for (int64_t i = 0; i < varied->count; i++) {
        const char *given = text;
        SLUICE_TRY(next_value(varied->entry, trial, &text, ",", &varied->values[i]));
        for (int64_t j = 0; j < i; j++)
            if (varied->values[j] == varied->values[i])
                return REFUSAL("it has '%.80s' twice; give each value once, and write decimals "
                               "with a point",
                               given);
    }
    return SLUICE_OK;
}

/* So that 0.1:0.5:5 has the 0.3 that one would type. */
static double tidied(double value, double size) {
    char text[400];
    snprintf(text, sizeof text, "%.*f", (int)fmin(fmax(14 - ceil(log10(size)), 0), 340), value);
    return strtod(text, NULL);
}

static sluice_status parse_range(job *run, char *text, int64_t most, sluice_parameters *trial,
                                 variation *varied) {
    const sluice_parameter *entry = varied->entry;
    if (entry->choices || count_parts(text, ':') != 3)
        return REFUSAL("give values with commas between them%s",
                       entry->choices ? "" : ", or a range as LOW:HIGH:COUNT");
    double low, high;
    SLUICE_TRY(next_value(entry, trial, &text, ":", &low));
    SLUICE_TRY(next_value(entry, trial, &text, ":", &high));
    SLUICE_TRY(parse_integer("the count", text, 2, most, &varied->count));
    if (!isfinite(high - low) || low == high)
        return REFUSAL("give a range between two finite values that differ");
    JOB_ALLOCATE(run, varied->values, varied->count);
    int64_t last = varied->count - 1;
    varied->values[0] = low;
    varied->values[last] = high;
    for (int64_t i = 1; i < last; i++) {
        varied->values[i] =
            tidied(low + (high - low) * (double)i / (double)last, fmax(fabs(low), fabs(high)));
        SLUICE_TRY(sluice_parameters_set(trial, entry->name, varied->values[i]));
    }
    return SLUICE_OK;
}

sluice_status parse_variation(job *run, const char *option, const char *text, int64_t most,
                              sluice_parameters *trial, variation *varied) {
    const sluice_parameter_table *table = sluice_parameters_table(trial);
    const char *key = NULL, *given = NULL, *subject = NULL;
    char *values = NULL;
    int index;
    SLUICE_TRY(split_setting(run, option, text, &key, &given));
    SLUICE_TRY(explain(option, sluice_parameters_find(table, key, &index)));
    SLUICE_TRY(job_format(run, &subject, "%s %.80s", option, text));
    JOB_ALLOCATE(run, values, (int64_t)strlen(given) + 1);
    memcpy(values, given, strlen(given) + 1);
    *varied = (variation){.entry = &table->entries[index]};
    return explain(subject, strchr(values, ':') ? parse_range(run, values, most, trial, varied)
                                                : parse_list(run, values, most, trial, varied));
}
