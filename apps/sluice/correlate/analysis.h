/* What the steps of `sluice correlate` share. There are two levels, and a run may have both: by
 * row, in f32, for the input's own voxels; and by region, in f64. */
#ifndef APPS_CORRELATE_ANALYSIS_H
#define APPS_CORRELATE_ANALYSIS_H

#include "arguments.h"
#include "job/job.h"
#include "program.h"
#include "regions.h"

/* One run of the scanner. */
typedef struct {
    const sluice_image *image; /* NULL for a table */
    sluice_region_table table;
    sluice_confounds confounds;
    int64_t frames;
    sluice_cleaning cleaning;
} scan;

typedef struct {
    job *run;
    const correlate_arguments *asked;
    bool rows_are_regions, by_row, by_region;

    scan *scans;
    sluice_array **bold;    /* of each scan, rows x frames, until the series are made */
    double repetition_time; /* 0 unless it is known and all scans have it */
    sluice_space *space;    /* NULL for tables */
    int64_t rows;
    const sluice_image *mask, *atlas_image, **seed_masks;
    sluice_atlas atlas;
    int64_t averaged_rows; /* into the atlas's regions, in the run that has the fewest */
    region_list regions;   /* the atlas's, the rows', or none */

    sluice_series *row_series, *seed_series, *region_series;
    sluice_window *windows;
    int64_t window_count;
} analysis;

/* Ranks share out the pairs of rows. The first does the little else: seeds, maps and counts. */
static inline bool is_first_rank(const analysis *study) {
    return sluice_ranks_index(job_ranks(study->run)) == 0;
}

/* The job owns it, and whatever it comes to hold. */
sluice_status analysis_create(job *run, const correlate_arguments *asked, analysis **study);

/* Destroys the arrays of `bold`, and returns the first failure. */
sluice_status analysis_close_scans(sluice_status status, analysis *study);

/* Where the rows are, and the labels and names of the regions. */
sluice_status analysis_save_places(const analysis *study);

sluice_status view_rows(sluice_array *matrix, int64_t first, int64_t end, sluice_array **view);

/* Copies the transpose of a matrix. */
sluice_status copy_turned(const analysis *study, sluice_array *from, sluice_array *to);

/* Gives the object at `path` its `repetition_time`, if that is known. */
sluice_status describe_time(const analysis *study, const char *path);

/* Gives the object at `path` its `measure` and `fisher_z`. */
sluice_status describe_values(const analysis *study, const char *path);

#endif
