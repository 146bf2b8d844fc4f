/* Tables that fMRIPrep and R wrote, from SLUICE_SAMPLE_DATA. */
#include "texts.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { FRAMES = 30 };

static const char *const confound_files[] = {"nilearn/test_desc-confounds_regressors.tsv",
                                             "nilearn/test-v21_desc-confounds_timeseries.tsv"};

static const char *sample(const char *name) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", getenv("SLUICE_SAMPLE_DATA"), name);
    return path;
}

static sluice_confounds read_confounds(const char *path, sluice_confound_choice choice) {
    sluice_confounds confounds;
    ASSERT_OK(sluice_confounds_read(path, FRAMES, &choice, &confounds));
    return confounds;
}

static void region_series_match_a_plain_scan(void) {
    const char *path = sample("nitime/fmri_timeseries.csv");
    sluice_region_table series;
    ASSERT_OK(sluice_region_table_read(path, SLUICE_HEADER_AUTO, &series));
    CU_ASSERT_FATAL(series.regions == 31 && series.frames == 250);
    CU_ASSERT_STRING_EQUAL(series.names[30], "RPrec");
    FILE *file = fopen(path, "r");
    char line[1024];
    for (int frame = -1; fgets(line, sizeof line, file); frame++) {
        char *next = line;
        for (int region = 0; frame >= 0 && region < 31; region++, next++)
            CU_ASSERT_EQUAL(series.values[region * 250 + frame], strtod(next, &next));
    }
    fclose(file);
    sluice_region_table_free(&series);
}

static void save_columns(const char *path, const sluice_confounds *confounds) {
    FILE *file = fopen(path, "w");
    for (int64_t i = -confounds->count; i < FRAMES * confounds->count; i++) {
        if (i < 0)
            fputs(confounds->names[i + confounds->count], file);
        else
            fprintf(file, "%.17g", confounds->values[i]);
        fputc((i + 1) % confounds->count ? ',' : '\n', file);
    }
    fclose(file);
}

static void expansions_that_are_worked_out_match_those_of_fmriprep(void) {
    for (size_t i = 0; i < COUNT(confound_files); i++) {
        const char *path = sample(confound_files[i]);
        sluice_confounds nine = read_confounds(path, (sluice_confound_choice){.columns = "9p"});
        save_columns("nine.csv", &nine);
        const sluice_confound_choice all = {.columns = "36p"};
        sluice_confounds stored = read_confounds(path, all), made = read_confounds("nine.csv", all);
        CU_ASSERT_FATAL(stored.count == 36 && made.count == 36);
        for (int n = 0; n < FRAMES * 36; n++) {
            CU_ASSERT_STRING_EQUAL(made.names[n % 36], stored.names[n % 36]);
            if (i == 0 && n / 36 == 1)
                continue; /* that file's first motions are zeros, unlike what its derivatives say */
            CU_ASSERT_DOUBLE_EQUAL(made.values[n], stored.values[n],
                                   1e-9 + 1e-6 * fabs(stored.values[n]));
        }
        sluice_confounds_free(&nine);
        sluice_confounds_free(&stored);
        sluice_confounds_free(&made);
    }
}

static void presets_and_flags_find_their_columns(void) {
    static const struct {
        int file;
        const char *columns;
        int64_t count, unsteady;
    } cases[] = {{0, "all", 189, 1},    {1, "all", 84, 3},   {0, "acompcor,cosine", 10, 1},
                 {1, "acompcor", 5, 3}, {0, "aroma", 13, 1}, {1, "spikes", 23, 3}};
    for (size_t i = 0; i < COUNT(cases); i++) {
        const sluice_confound_choice choice = {cases[i].columns, .non_steady_state = true};
        sluice_confounds confounds = read_confounds(sample(confound_files[cases[i].file]), choice);
        CU_ASSERT_EQUAL(confounds.count, cases[i].count);
        CU_ASSERT_EQUAL(confounds.unsteady_frames, cases[i].unsteady);
        sluice_confounds_free(&confounds);
    }
}

int main(void) {
    static const test_case cases[] = {
        TEST_CASE(region_series_match_a_plain_scan),
        TEST_CASE(expansions_that_are_worked_out_match_those_of_fmriprep),
        TEST_CASE(presets_and_flags_find_their_columns),
    };
    enter_temporary_folder();
    if (!getenv("SLUICE_SAMPLE_DATA") || file_size(sample(confound_files[0])) < 0)
        skip_tests("SLUICE_SAMPLE_DATA does not name a folder of sample files");
    return RUN_TESTS(cases);
}
