#include "window_map.h"

sluice_status create_row_stack(const analysis *study, sluice_type type, int64_t count,
                               sluice_array **array) {
    const sluice_extent extent = {type, 2, {count, study->rows}};
    SLUICE_TRY(sluice_array_scratch(job_context(study->run), &extent, array));
    return job_own_array(study->run, *array);
}

sluice_status window_map_create(const analysis *study, const char *name, int seed,
                                window_map *map) {
    const sluice_extent extent = {SLUICE_F32, 2, {study->rows, study->window_count}};
    if (seed >= 0 && study->asked->seed_count > 1)
        snprintf(map->path, sizeof map->path, "/maps/window_%s_%d", name, seed);
    else
        snprintf(map->path, sizeof map->path, "/maps/window_%s", name);
    SLUICE_TRY(job_add_result(study->run, map->path, &extent, &map->stored));
    return create_row_stack(study, SLUICE_F32, study->window_count, &map->gathered);
}

sluice_status window_map_write(const analysis *study, const window_map *map) {
    return copy_turned(study, map->gathered, map->stored);
}
