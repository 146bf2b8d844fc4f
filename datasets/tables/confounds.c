/* The values of the chosen confounds, and the frames to censor. */
#include "confound_columns.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

/* These compare a frame with the one before, so fMRIPrep has n/a for the first. */
static bool is_difference(const char *name) {
    static const char *const words[] = {"derivative", "dvars", "displacement", "rmsd"};
    for (size_t i = 0; i < sizeof words / sizeof words[0]; i++)
        if (strcasestr(name, words[i]))
            return true;
    return false;
}

static sluice_status read_value(const sluice_table *table, int64_t row, int64_t column,
                                double *value) {
    if (row == 0 && table->names && is_difference(table->names[column]) &&
        cell_read(table->cells[column], value) == CELL_MISSING) {
        *value = 0;
        return SLUICE_OK;
    }
    return sluice_table_number(table, row, column, value);
}

static sluice_status read_regressor(const sluice_table *table, regressor which, int64_t stride,
                                    double *values) {
    double before = 0;
    for (int64_t row = 0; row < table->rows; row++) {
        double read = 0;
        SLUICE_TRY(read_value(table, row, which.column, &read));
        bool differs = which.expansion == DERIVATIVE || which.expansion == DERIVATIVE_SQUARE;
        double value = differs ? read - (row ? before : read) : read;
        values[row * stride] = which.expansion >= SQUARE ? value * value : value;
        if (!isfinite(values[row * stride]))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s, line %d: %g is too large for its square or its derivative to "
                               "be a number; mend it",
                               table->source->path, sluice_table_line(table, row), read);
        before = read;
    }
    return SLUICE_OK;
}

static char **name_regressors(const sluice_table *table, const regressors *chosen) {
    enum { MAX_NAME = 128 };
    char(*texts)[MAX_NAME] = calloc(chosen->count + 1, sizeof *texts);
    const char **names = calloc(chosen->count + 1, sizeof *names);
    for (int64_t i = 0; texts && names && i < chosen->count; i++) {
        const regressor *which = &chosen->list[i];
        if (table->names)
            APPEND(texts[i], "%s", table->names[which->column]);
        else
            APPEND(texts[i], "%" PRId64, which->column + 1);
        APPEND(texts[i], "%s", expansion_endings[which->expansion]);
        names[i] = texts[i];
    }
    char **copies = texts && names ? strings_copy(names, chosen->count) : NULL;
    free(texts);
    free(names);
    return copies;
}

static sluice_status read_regressors(const sluice_table *table, const regressors *chosen,
                                     sluice_confounds *confounds) {
    confounds->count = chosen->count;
    confounds->values = calloc(table->rows * chosen->count + 1, sizeof(double));
    confounds->names = name_regressors(table, chosen);
    if (!confounds->values || !confounds->names)
        return out_of_memory();
    for (int64_t i = 0; i < chosen->count; i++)
        SLUICE_TRY(read_regressor(table, chosen->list[i], chosen->count, confounds->values + i));
    return SLUICE_OK;
}

static sluice_status censor_moved(const sluice_table *table, const sluice_confound_choice *choice,
                                  sluice_confounds *confounds) {
    int64_t column = 0, done = 0;
    SLUICE_TRY(sluice_table_find(table, "framewise_displacement", &column));
    for (int64_t row = 0; row < table->rows; row++) {
        double displacement = 0;
        SLUICE_TRY(read_value(table, row, column, &displacement));
        if (displacement <= choice->displacement_limit)
            continue;
        int64_t last = row + least(choice->frames_after, table->rows - 1 - row);
        for (done = most(done, row - choice->frames_before); done <= last; done++) {
            confounds->censored[done] = true;
            confounds->moved_frames++;
        }
    }
    return SLUICE_OK;
}

static sluice_status censor_unsteady(const sluice_table *table, sluice_confounds *confounds) {
    for (int64_t row = 0; table->names && row < table->rows; row++) {
        bool flagged = false;
        for (int64_t column = 0; column < table->columns; column++) {
            double flag = 0;
            if (is_numbered(table->names[column], "non_steady_state_outlier"))
                SLUICE_TRY(sluice_table_number(table, row, column, &flag));
            flagged |= flag != 0;
        }
        confounds->censored[row] |= flagged;
        confounds->unsteady_frames += flagged;
    }
    return SLUICE_OK;
}

static const char *names_to_choose(const sluice_table *table,
                                   const sluice_confound_choice *choice) {
    if (choice->columns)
        return choice->columns;
    if (!table->names)
        return "all";
    return choice->displacement_limit > 0 || choice->non_steady_state ? "none" : "";
}

static sluice_status take_confounds(const sluice_table *table, int64_t frames,
                                    const sluice_confound_choice *choice,
                                    sluice_confounds *confounds) {
    if (table->rows != frames)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %" PRId64 " rows%s, but its run has %" PRId64
                           " frames; give the table of that run, with a row for each frame",
                           table->source->path, table->rows,
                           table->names ? " below its header" : " and no header", frames);
    regressors chosen;
    sluice_status status = choose_regressors(table, names_to_choose(table, choice), &chosen);
    if (status == SLUICE_OK)
        status = read_regressors(table, &chosen, confounds);
    free(chosen.list);
    SLUICE_TRY(status);
    confounds->censored = calloc(frames, sizeof(bool));
    if (!confounds->censored)
        return out_of_memory();
    if (choice->displacement_limit > 0)
        SLUICE_TRY(censor_moved(table, choice, confounds));
    return choice->non_steady_state ? censor_unsteady(table, confounds) : SLUICE_OK;
}

sluice_status sluice_confounds_read(const char *path, int64_t frames,
                                    const sluice_confound_choice *choice,
                                    sluice_confounds *confounds) {
    *confounds = (sluice_confounds){0};
    if (isnan(choice->displacement_limit) || choice->displacement_limit < 0 ||
        choice->frames_before < 0 || choice->frames_after < 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "a limit on displacement, and the frames around it, must be 0 or more");
    sluice_table table;
    SLUICE_TRY(sluice_table_read(path, choice->header, &table));
    sluice_status status = take_confounds(&table, frames, choice, confounds);
    sluice_table_free(&table);
    if (status != SLUICE_OK)
        sluice_confounds_free(confounds);
    return status;
}

void sluice_confounds_free(sluice_confounds *confounds) {
    free(confounds->values);
    free(confounds->names);
    free(confounds->censored);
    *confounds = (sluice_confounds){0};
}
