#include "maps.h"

#include "window_map.h"

#include <sluice/regions.h>

enum { DEGREE, STRENGTH, CENTRALITY, FIRST_SEED };

struct row_maps {
    const analysis *study;
    double *centrality;
    sluice_array *seed_map;
    window_map *by_window; /* without arrays for what was not asked for */
    float *window_values;  /* of one map */
    sluice_array *window_seeds;
};

static sluice_status create_window_maps(row_maps *maps) {
    static const char *const names[] = {"degree", "strength", "centrality", "seed"};
    static const uint64_t options[] = {ONLY(DEGREE), ONLY(DEGREE), ONLY(CENTRALITY), SEEDS};
    const analysis *study = maps->study;
    int seeds = study->asked->seed_count;
    JOB_ALLOCATE(study->run, maps->by_window, FIRST_SEED + seeds);
    JOB_ALLOCATE(study->run, maps->window_values, study->rows);
    for (int i = 0; i < FIRST_SEED + seeds; i++) {
        int kind = i < FIRST_SEED ? i : FIRST_SEED;
        if (is_given(study->asked, options[kind]))
            SLUICE_TRY(window_map_create(study, names[kind], i - FIRST_SEED, &maps->by_window[i]));
    }
    return seeds > 0 ? create_row_stack(study, SLUICE_F32, seeds, &maps->window_seeds) : SLUICE_OK;
}

/* One seed's map has one axis. */
static sluice_status create_seed_map(row_maps *maps) {
    const analysis *study = maps->study;
    int seeds = study->asked->seed_count;
    const sluice_extent extent = {SLUICE_F32, seeds > 1 ? 2 : 1, {study->rows, seeds}};
    SLUICE_TRY(job_add_result(study->run, "/maps/seed", &extent, &maps->seed_map));
    SLUICE_TRY(describe_values(study, "/maps/seed"));
    if (seeds > 1)
        return SLUICE_OK;
    SLUICE_TRY(sluice_array_fold(maps->seed_map, 0, study->rows, 1, &maps->seed_map));
    return job_own_array(study->run, maps->seed_map);
}

sluice_status maps_create(const analysis *study, row_maps **maps) {
    JOB_ALLOCATE(study->run, *maps, 1);
    (*maps)->study = study;
    if (is_given(study->asked, ONLY(CENTRALITY)))
        JOB_ALLOCATE(study->run, (*maps)->centrality, study->rows);
    if (study->asked->seed_count > 0)
        SLUICE_TRY(create_seed_map(*maps));
    return study->window_count > 0 ? create_window_maps(*maps) : SLUICE_OK;
}

static sluice_status write_map(const analysis *study, const char *path, sluice_type type,
                               const void *values) {
    return job_write_result(study->run, path, &(sluice_extent){type, 1, {study->rows}}, values);
}

static sluice_status correlate_across(const analysis *study, sluice_series *rows,
                                      sluice_series *columns, sluice_array *matrix) {
    const sluice_pairs pairs = {
        .rows = rows, .columns = columns, .fisher_z = is_given(study->asked, ONLY(FISHER_Z))};
    return sluice_correlate_dense(&pairs, matrix);
}

sluice_status maps_write_whole(const row_maps *maps, const sluice_edges *edges) {
    const analysis *study = maps->study;
    if (edges->degree) {
        SLUICE_TRY(write_map(study, "/maps/degree", SLUICE_I64, edges->degree));
        SLUICE_TRY(write_map(study, "/maps/strength", SLUICE_F64, edges->strength));
    }
    if (maps->centrality) {
        SLUICE_TRY(sluice_centrality(study->row_series, maps->centrality));
        SLUICE_TRY(write_map(study, "/maps/centrality", SLUICE_F64, maps->centrality));
    }
    return maps->seed_map
               ? correlate_across(study, study->row_series, study->seed_series, maps->seed_map)
               : SLUICE_OK;
}

/* Destroys `row`. */
static sluice_status gather_row(const row_maps *maps, int map, int64_t number, sluice_array *row) {
    sluice_array *place = NULL;
    sluice_status status = view_rows(maps->by_window[map].gathered, number, number + 1, &place);
    if (status == SLUICE_OK)
        status = sluice_dataset_copy(job_context(maps->study->run), row, place);
    return destroy_after(destroy_after(status, place), row);
}

/* From `counts` or from `reals`. */
static sluice_status gather_values(const row_maps *maps, int map, int64_t number,
                                   const int64_t *counts, const double *reals) {
    const analysis *study = maps->study;
    for (int64_t i = 0; i < study->rows; i++)
        maps->window_values[i] = counts ? (float)counts[i] : (float)reals[i];
    sluice_array *row = NULL;
    SLUICE_TRY(sluice_array_wrap(job_context(study->run),
                                 &(sluice_extent){SLUICE_F32, 2, {1, study->rows}},
                                 maps->window_values, NULL, SLUICE_READ, &row));
    return gather_row(maps, map, number, row);
}

static sluice_status gather_seeds(const row_maps *maps, int64_t number, sluice_series *part) {
    const analysis *study = maps->study;
    sluice_series *seeds = NULL;
    SLUICE_TRY(sluice_series_window(study->seed_series, &study->asked->windows,
                                    &study->windows[number], &seeds));
    sluice_status status = correlate_across(study, seeds, part, maps->window_seeds);
    sluice_series_destroy(seeds);
    SLUICE_TRY(status);
    for (int i = 0; i < study->asked->seed_count; i++) {
        sluice_array *row = NULL;
        SLUICE_TRY(view_rows(maps->window_seeds, i, i + 1, &row));
        SLUICE_TRY(gather_row(maps, FIRST_SEED + i, number, row));
    }
    return SLUICE_OK;
}

sluice_status maps_add_window(const row_maps *maps, int64_t number, sluice_series *part,
                              const sluice_edges *edges) {
    if (edges->degree) {
        SLUICE_TRY(gather_values(maps, DEGREE, number, edges->degree, NULL));
        SLUICE_TRY(gather_values(maps, STRENGTH, number, NULL, edges->strength));
    }
    if (maps->centrality) {
        SLUICE_TRY(sluice_centrality(part, maps->centrality));
        SLUICE_TRY(gather_values(maps, CENTRALITY, number, NULL, maps->centrality));
    }
    return maps->window_seeds ? gather_seeds(maps, number, part) : SLUICE_OK;
}

sluice_status maps_write_windows(const row_maps *maps) {
    const analysis *study = maps->study;
    for (int i = 0; i < FIRST_SEED + study->asked->seed_count; i++)
        if (maps->by_window[i].stored)
            SLUICE_TRY(window_map_write(study, &maps->by_window[i]));
    return SLUICE_OK;
}
