#include "seeds.h"

#include "cleaning.h"
#include "text.h"

#include <inttypes.h>
#include <math.h>
#include <out_of_memory.h>
#include <sluice/regions.h>
#include <stdlib.h>

enum { OUTSIDE = -1, INSIDE = 0 }; /* as the one region of sluice_region_means() */

static sluice_status mark_mask(const analysis *study, const sluice_image *mask, int32_t *marks) {
    double *values = calloc(study->rows, sizeof *values);
    if (!values)
        return out_of_memory();
    sluice_status status = sluice_space_sample(job_context(study->run), study->space, mask,
                                               is_given(study->asked, ONLY(RESAMPLE)), values);
    for (int64_t row = 0; row < study->rows; row++)
        if (values[row] != 0 && !isnan(values[row]))
            marks[row] = INSIDE;
    free(values);
    return status;
}

static sluice_status mark_label(const analysis *study, const char *label, int32_t *marks) {
    const correlate_arguments *asked = study->asked;
    const region_list *regions = &study->regions;
    int64_t region = regions_find(regions, label);
    if (region < 0)
        return REFUSAL("no single region of %s has that name or label; its labels run from %" PRId64
                       " to %" PRId64,
                       asked->atlas ? asked->atlas : asked->runs[0], regions->labels[0],
                       regions->labels[regions->count - 1]);
    for (int64_t row = 0; row < study->rows; row++)
        if ((asked->atlas ? study->atlas.regions[row] : row) == region)
            marks[row] = INSIDE;
    return SLUICE_OK;
}

static sluice_status mark_sphere(const analysis *study, const sluice_sphere *sphere,
                                 int32_t *marks) {
    int64_t *rows = NULL, count = 0;
    SLUICE_TRY(sluice_space_find(study->space, sphere, &rows, &count));
    for (int64_t i = 0; i < count; i++)
        marks[rows[i]] = INSIDE;
    free(rows);
    return SLUICE_OK;
}

static sluice_status mark_rows(const analysis *study, int number, int32_t *marks) {
    const seed_choice *seed = &study->asked->seeds[number];
    for (int64_t row = 0; row < study->rows; row++)
        marks[row] = OUTSIDE;
    if (seed->option == OPTION_SEED_MASK)
        return mark_mask(study, study->seed_masks[number], marks);
    return seed->option == OPTION_SEED_LABEL ? mark_label(study, seed->text, marks)
                                             : mark_sphere(study, &seed->sphere, marks);
}

static sluice_status mark_seed(const analysis *study, int number, int32_t *marks, int64_t *count) {
    SLUICE_TRY(mark_rows(study, number, marks));
    *count = 0;
    for (int64_t row = 0; row < study->rows; row++)
        *count += marks[row] == INSIDE;
    if (*count == 0)
        return REFUSAL("it has no voxel that is kept; check that it lies within the mask, or "
                       "where the image is not 0");
    return SLUICE_OK;
}

/* One at a time, since seeds may overlap, and over only the rows that the seed spans. */
static sluice_status average_seed(const analysis *study, int number, const int32_t *marks,
                                  sluice_array *const *means, int64_t *count) {
    int64_t first = 0, end = study->rows;
    while (first < end && marks[first] == OUTSIDE)
        first++;
    while (first < end && marks[end - 1] == OUTSIDE)
        end--;
    sluice_status status = SLUICE_OK;
    for (int i = 0; status == SLUICE_OK && i < study->asked->run_count; i++) {
        sluice_array *rows = NULL, *mean = NULL;
        SLUICE_TRY(view_rows(study->bold[i], first, end, &rows));
        status = view_rows(means[i], number, number + 1, &mean);
        if (status == SLUICE_OK)
            status = sluice_region_means(job_context(study->run), rows, marks + first, mean, count);
        status = destroy_after(destroy_after(status, mean), rows);
    }
    return status;
}

static sluice_status name_seed(const analysis *study, int number, const char **name) {
    const seed_choice *seed = &study->asked->seeds[number];
    char *text = NULL;
    if (asprintf(&text, "%s %s", option_name((uint64_t)1 << seed->option), seed->text) < 0)
        return out_of_memory();
    *name = text;
    return job_own_memory(study->run, text);
}

static sluice_status blame_seed(const char *name, sluice_status status) {
    return status == SLUICE_OK ? status
                               : sluice_fail(status, "--%s: %s", name, sluice_last_error());
}

/* `spread` is that of its whole series, or NULL. */
static void summarise_seed(summary *said, const char *name, int64_t voxels, const double *spread) {
    bool is_live = !spread || *spread > 0;
    summary_line(said, "seed", "%s, %" PRId64 " voxel%s%s", name, voxels, voxels == 1 ? "" : "s",
                 is_live ? "" : "; it is constant or not finite, so its map is 0");
    summary_append(said, "seeds",
                   json_pack("{so sI so*}", "name", json_text(name), "voxels", (json_int_t)voxels,
                             "constant", spread ? json_boolean(!is_live) : NULL));
}

sluice_status prepare_seeds(analysis *study) {
    int count = study->asked->seed_count;
    if (count == 0)
        return SLUICE_OK;
    const char **names = NULL;
    int32_t *marks = NULL;
    int64_t *voxels = NULL;
    sluice_array **means = NULL;
    JOB_ALLOCATE(study->run, names, count);
    JOB_ALLOCATE(study->run, marks, study->rows);
    JOB_ALLOCATE(study->run, voxels, count);
    SLUICE_TRY(create_means(study, count, &means));
    for (int i = 0; i < count; i++) {
        SLUICE_TRY(name_seed(study, i, &names[i]));
        sluice_status status = mark_seed(study, i, marks, &voxels[i]);
        if (status == SLUICE_OK)
            status = average_seed(study, i, marks, means, &voxels[i]);
        SLUICE_TRY(blame_seed(names[i], status));
    }
    SLUICE_TRY(clean_series(study, means, &study->seed_series));
    const double *spreads = sluice_series_describe(study->seed_series)->spreads;
    for (int i = 0; i < count; i++)
        summarise_seed(job_summary(study->run), names[i], voxels[i], &spreads[i]);
    return sluice_output_write_strings(job_output(study->run), "/seeds", names, count);
}

sluice_status list_seeds(const analysis *study, sluice_live_seed *seeds, const char **names) {
    int32_t *marks = NULL;
    JOB_ALLOCATE(study->run, marks, study->rows);
    for (int i = 0; i < study->asked->seed_count; i++) {
        int64_t *rows = NULL, count = 0;
        SLUICE_TRY(name_seed(study, i, &names[i]));
        SLUICE_TRY(blame_seed(names[i], mark_seed(study, i, marks, &count)));
        JOB_ALLOCATE(study->run, rows, count);
        seeds[i] = (sluice_live_seed){rows, count};
        for (int64_t row = 0; row < study->rows; row++)
            if (marks[row] == INSIDE)
                *rows++ = row;
        summarise_seed(job_summary(study->run), names[i], count, NULL);
    }
    return sluice_output_write_strings(job_output(study->run), "/seeds", names,
                                       study->asked->seed_count);
}
