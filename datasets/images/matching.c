#include "matching.h"

#include "grid.h"

#include <inttypes.h>
#include <order.h>

/* Rows that are nowhere in particular go by their number. */
static bool goes_by_number(const sluice_space *space, const sluice_space *other) {
    return !other->whole_grid &&
           (space->info.kind == SLUICE_SPACE_ROWS || space->info.kind == SLUICE_SPACE_REGIONS ||
            other->info.kind == SLUICE_SPACE_ROWS);
}

/* The model of `other` for the same surface, or -1. */
static int same_surface(const brain_model *model, const sluice_space *other) {
    for (int m = 0; model->surface_vertices > 0 && m < other->model_count; m++)
        if (other->models[m].surface_vertices > 0 &&
            strcmp(other->models[m].structure, model->structure) == 0)
            return m;
    return -1;
}

static sluice_status check_surfaces(const sluice_space *space, const sluice_image *overlay) {
    for (const brain_model *model = space->models; model < space->models + space->model_count;
         model++) {
        int m = same_surface(model, overlay->space);
        if (m >= 0 && overlay->space->models[m].surface_vertices != model->surface_vertices)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s has %" PRId64 " vertices in %s, but the series have %" PRId64
                               "; bring it onto their mesh with wb_command -cifti-resample",
                               overlay->name, overlay->space->models[m].surface_vertices,
                               model->structure, model->surface_vertices);
    }
    return SLUICE_OK;
}

static const char *cure_for_misfit(const sluice_space *space, const sluice_space *other,
                                   bool resample) {
    if (goes_by_number(space, other))
        return space->places == other->places ? NULL : "give a value for each row";
    if (space_has_vertices(space) && other->info.kind != SLUICE_SPACE_MODELS)
        return "surfaces need a CIFTI dlabel or dscalar file";
    if (!space_has_vertices(space) && !(space_has_grid(space) && space_has_grid(other)))
        return space_has_grid(space) ? "give a volume" : "give a value for each row";
    if (!space_has_grid(space) || !space_has_grid(other) || grids_agree(space, other))
        return NULL;
    if (!space->info.has_affine || !other->info.has_affine)
        return "without both affines it cannot be resampled, so give one of the same shape";
    return resample ? NULL : "if both are in one space, give --resample; else register it first";
}

sluice_status sluice_space_check_overlay(const sluice_space *space, const sluice_image *overlay,
                                         bool resample) {
    if (!space->sources)
        return sluice_fail(SLUICE_ERROR_INPUT, "an overlay needs a space created from an image");
    if (overlay->info.frames > 1 && !overlay->label_keys)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %" PRId64 " frames, but a mask or an atlas has one; give one "
                           "volume, with a whole number for each region if it is an atlas",
                           overlay->name, overlay->info.frames);
    const char *cure = cure_for_misfit(space, overlay->space, resample);
    if (cure)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is not on the grid of the series; %s\n  the series: %s\n"
                           "  this file:  %s",
                           overlay->name, cure, space_in_words(space).text,
                           space_in_words(overlay->space).text);
    return check_surfaces(space, overlay);
}

/* A voxel's key is its number in C order, and a vertex's is negative. */
typedef struct {
    int64_t key;
    int32_t place;
} keyed_place;

static int64_t voxel_key(const int64_t *shape, int64_t i, int64_t j, int64_t k) {
    return (i * shape[1] + j) * shape[2] + k;
}

static int64_t vertex_key(int model, int32_t vertex) {
    return -1 - ((int64_t)vertex * MAX_MODELS + model);
}

static keyed_place *sort_places(const sluice_space *other) {
    keyed_place *sorted = malloc(other->places * sizeof *sorted);
    if (!sorted)
        return NULL;
    for (int32_t place = 0; place < other->places; place++) {
        const int32_t *v = row_is_voxel(other, place) ? other->voxels + 3 * (int64_t)place : NULL;
        sorted[place] =
            (keyed_place){v ? voxel_key(other->info.shape, v[0], v[1], v[2])
                            : vertex_key(other->row_models[place], other->vertices[place]),
                          place};
    }
    qsort(sorted, other->places, sizeof *sorted, by_rising_integer);
    return sorted;
}

/* `to_other` takes one grid's indices to the other's, and is NULL if they agree. */
static bool find_key(const sluice_space *space, int64_t row, const sluice_space *other,
                     const nifti_dmat44 *to_other, int64_t *key) {
    if (!row_is_voxel(space, row)) {
        int model = same_surface(&space->models[space->row_models[row]], other);
        *key = vertex_key(model, space->vertices[row]);
        return model >= 0;
    }
    const int32_t *v = space->voxels + 3 * row;
    double own[3] = {v[0], v[1], v[2]}, moved[3];
    if (to_other)
        affine_apply(to_other, own, moved);
    int64_t voxel[3];
    if (!nearest_voxel(other->info.shape, to_other ? moved : own, voxel))
        return false;
    *key = voxel_key(other->info.shape, voxel[0], voxel[1], voxel[2]);
    return true;
}

sluice_status match_rows(const sluice_space *space, const sluice_image *overlay, bool resample,
                         int32_t **places) {
    SLUICE_TRY(sluice_space_check_overlay(space, overlay, resample));
    const sluice_space *other = overlay->space;
    if (!(*places = malloc(space->info.rows * sizeof **places)))
        return out_of_memory();
    if (goes_by_number(space, other)) {
        memcpy(*places, space->sources, space->info.rows * sizeof **places);
        return SLUICE_OK;
    }
    keyed_place *sorted = other->whole_grid ? NULL : sort_places(other);
    if (!sorted && !other->whole_grid)
        return out_of_memory();
    nifti_dmat44 to_other =
        nifti_dmat44_mul(nifti_dmat44_inverse(grid_affine(other)), grid_affine(space));
    bool same_grid = grids_agree(space, other);
    for (int64_t row = 0; row < space->info.rows; row++) {
        keyed_place wanted = {0}, *found = &wanted;
        if (!find_key(space, row, other, same_grid ? NULL : &to_other, &wanted.key))
            found = NULL;
        else if (sorted)
            found = bsearch(&wanted, sorted, other->places, sizeof *sorted, by_rising_integer);
        else
            wanted.place = (int32_t)wanted.key;
        (*places)[row] = found ? found->place : -1;
    }
    free(sorted);
    return SLUICE_OK;
}
