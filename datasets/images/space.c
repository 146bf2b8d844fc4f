#include "grid.h"
#include "image.h"
#include "text.h"

#include <inttypes.h>

sluice_status space_new(sluice_space_kind kind, int64_t rows, sluice_space **space) {
    if (!(*space = calloc(1, sizeof **space)))
        return out_of_memory();
    (*space)->info = (sluice_space_info){.kind = kind, .rows = rows};
    (*space)->places = rows;
    (*space)->header = (header_geometry){.qform = {.spacing = {1, 1, 1}, .handedness = 1}};
    for (int d = 0; d < 4; d++)
        (*space)->info.affine[d][d] = 1;
    return SLUICE_OK;
}

sluice_status space_on_grid(const sluice_space *grid, int64_t rows, sluice_space **space) {
    SLUICE_TRY(space_new(SLUICE_SPACE_GRID, rows, space));
    sluice_space_info *info = &(*space)->info;
    memcpy(info->shape, grid->info.shape, sizeof info->shape);
    memcpy(info->affine, grid->info.affine, sizeof info->affine);
    info->has_affine = grid->info.has_affine;
    (*space)->header = grid->header;
    return SLUICE_OK;
}

void space_publish(sluice_space *space) {
    space->info.voxels = space->voxels;
    space->info.vertices = space->vertices;
    space->info.labels = space->labels;
    space->info.names = (const char *const *)space->names;
}

void sluice_space_destroy(sluice_space *space) {
    if (!space)
        return;
    free(space->sources);
    free(space->voxels);
    free(space->row_models);
    free(space->vertices);
    free(space->labels);
    free(space->names);
    free(space->parcels);
    free(space);
}

const sluice_space_info *sluice_space_describe(const sluice_space *space) {
    return &space->info;
}

bool space_has_vertices(const sluice_space *space) {
    for (int m = 0; m < space->model_count; m++)
        if (space->models[m].surface_vertices > 0)
            return true;
    return false;
}

static bool row_is_sound(const sluice_space *space, int64_t row) {
    if (space->row_models) {
        int32_t model = space->row_models[row], vertex = space->vertices[row];
        if (model < 0 || model >= space->model_count)
            return false;
        if (space->models[model].surface_vertices > 0)
            return vertex >= 0 && vertex < space->models[model].surface_vertices &&
                   !row_is_voxel(space, row);
    }
    for (int d = 0; d < 3; d++)
        if (!space->voxels || space->voxels[3 * row + d] < 0 ||
            space->voxels[3 * row + d] >= space->info.shape[d])
            return false;
    return true;
}

sluice_status space_check_lists(const sluice_space *space, const char *name) {
    for (int64_t row = 0; row < space->info.rows; row++)
        if (!row_is_sound(space, row))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s is damaged: its row %" PRId64 " lies outside its grid or its "
                               "surface; write it again, with indices from 0",
                               name, row);
    return SLUICE_OK;
}

static void *duplicate(const void *from, size_t bytes, bool *failed) {
    void *copy = from ? malloc(bytes) : NULL;
    *failed |= from && !copy;
    return copy ? memcpy(copy, from, bytes) : NULL;
}

static void list_whole_grid(sluice_space *space) {
    int32_t *voxel = space->voxels;
    for (int32_t i = 0; i < space->info.shape[0]; i++)
        for (int32_t j = 0; j < space->info.shape[1]; j++)
            for (int32_t k = 0; k < space->info.shape[2]; k++, voxel += 3)
                memcpy(voxel, (int32_t[]){i, j, k}, 3 * sizeof *voxel);
}

sluice_status sluice_space_create(const sluice_image *image, sluice_space **space) {
    const sluice_space *own = image->space;
    bool failed = false;
    sluice_space *made = *space = duplicate(own, sizeof *own, &failed);
    if (!made)
        return out_of_memory();
    size_t list_bytes = own->places * sizeof(int32_t);
    made->sources = malloc(list_bytes);
    made->voxels =
        own->whole_grid ? malloc(3 * list_bytes) : duplicate(own->voxels, 3 * list_bytes, &failed);
    made->row_models = duplicate(own->row_models, list_bytes, &failed);
    made->vertices = duplicate(own->vertices, list_bytes, &failed);
    made->labels = duplicate(own->labels, own->places * sizeof *own->labels, &failed);
    made->names = own->names ? strings_copy(own->info.names, own->places) : NULL;
    made->parcels = duplicate(own->parcels, own->parcels ? strlen(own->parcels) + 1 : 0, &failed);
    if (failed || !made->sources || (own->whole_grid && !made->voxels) ||
        (own->names && !made->names)) {
        sluice_space_destroy(made);
        *space = NULL;
        return out_of_memory();
    }
    for (int32_t row = 0; row < own->places; row++)
        made->sources[row] = row;
    if (own->whole_grid)
        list_whole_grid(made);
    space_publish(made);
    return SLUICE_OK;
}

static int64_t narrow_list(void *list, size_t size, const uint8_t *keep, int64_t rows) {
    int64_t kept = 0;
    for (int64_t row = 0; list && row < rows; row++)
        if (keep[row])
            memmove((char *)list + kept++ * size, (char *)list + row * size, size);
    return kept;
}

void space_narrow(sluice_space *space, const uint8_t *keep) {
    int64_t rows = space->info.rows;
    space->info.rows = narrow_list(space->sources, sizeof(int32_t), keep, rows);
    narrow_list(space->voxels, 3 * sizeof(int32_t), keep, rows);
    narrow_list(space->row_models, sizeof(int32_t), keep, rows);
    narrow_list(space->vertices, sizeof(int32_t), keep, rows);
    narrow_list(space->labels, sizeof(int64_t), keep, rows);
    narrow_list(space->names, sizeof(char *), keep, rows);
    space->whole_grid = false;
    if (space->info.rows < rows) {
        free(space->parcels);
        space->parcels = NULL;
    }
}

static bool same_place(const sluice_space *space, int64_t row, const sluice_space *own,
                       int64_t place) {
    if (space->row_models && (space->vertices[row] != own->vertices[place] ||
                              strcmp(space->models[space->row_models[row]].structure,
                                     own->models[own->row_models[place]].structure) != 0))
        return false;
    if (space->voxels && own->voxels)
        return memcmp(space->voxels + 3 * row, own->voxels + 3 * place, 3 * sizeof(int32_t)) == 0;
    if (space->names && own->names)
        return strcmp(space->names[row], own->names[place]) == 0;
    return !space->labels || !own->labels || space->labels[row] == own->labels[place];
}

sluice_status space_check_run(const sluice_space *space, const sluice_image *run) {
    const sluice_space *own = run->space;
    if (own->info.kind != space->info.kind || own->places != space->places ||
        !grids_agree(space, own))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s does not have the places of the first run; bring the runs into one "
                           "space first\n  first run: %s\n  this run:  %s",
                           run->name, space_in_words(space).text, space_in_words(own).text);
    for (int64_t row = 0; row < space->info.rows; row++)
        if (!same_place(space, row, own, space->sources[row]))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "row %d of %s is another place than in the first run; give runs "
                               "with the same rows in the same order",
                               (int)space->sources[row], run->name);
    return SLUICE_OK;
}

static space_text row_in_words(const sluice_space *space, int64_t row) {
    space_text words = {""};
    if (row_is_voxel(space, row))
        APPEND(words.text, "the voxel (%d, %d, %d)", space->voxels[3 * row],
               space->voxels[3 * row + 1], space->voxels[3 * row + 2]);
    else if (space->row_models)
        APPEND(words.text, "vertex %d of %s", space->vertices[row],
               space->models[space->row_models[row]].structure);
    else if (space->names)
        APPEND(words.text, "the region '%.100s'", space->names[row]);
    else
        APPEND(words.text, "the label %" PRId64, space->labels[row]);
    return words;
}

sluice_status sluice_space_check_grid(const sluice_space *space, const char *name,
                                      const sluice_space *other, const char *other_name) {
    if (grids_agree(space, other))
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s is not on the grid of %s; register all to one grid\n  %s: %s\n  %s: %s",
                       name, other_name, name, space_in_words(space).text, other_name,
                       space_in_words(other).text);
}

sluice_status sluice_space_check_rows(const sluice_space *space, const char *name,
                                      const sluice_space *other, const char *other_name) {
    if (space->info.kind != other->info.kind || space->info.rows != other->info.rows ||
        !grids_agree(space, other))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s does not have the rows of %s; register all to one grid, and give "
                           "them one mask or atlas\n  %s: %s\n  %s: %s",
                           name, other_name, name, space_in_words(space).text, other_name,
                           space_in_words(other).text);
    for (int64_t row = 0; row < space->info.rows; row++)
        if (!same_place(space, row, other, row))
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "row %" PRId64 " is %s in %s, but %s in %s; give all one mask or "
                               "atlas",
                               row, row_in_words(space, row).text, name,
                               row_in_words(other, row).text, other_name);
    return SLUICE_OK;
}

static sluice_status fail_as_empty(const sluice_space *space, const sluice_sphere *sphere,
                                   bool on_grid) {
    const double *centre = sphere->centre;
    char around[64] = "";
    if (sphere->radius > 0)
        APPEND(around, "within %g mm of ", sphere->radius);
    return sluice_fail(SLUICE_ERROR_INPUT, "no row lies %s(%g, %g, %g)%s, which is %s%s; %s",
                       around[0] ? around : "at ", centre[0], centre[1], centre[2],
                       sphere->in_millimetres ? " mm" : "",
                       on_grid ? "background or outside the mask" : "outside ",
                       on_grid ? "" : space_in_words(space).text,
                       on_grid ? "move it or widen its radius" : "check its unit and its order");
}

sluice_status sluice_space_find(const sluice_space *space, const sluice_sphere *sphere,
                                int64_t **rows, int64_t *count) {
    *rows = NULL;
    *count = 0;
    if (!space->voxels ||
        (!space->info.has_affine && (sphere->in_millimetres || sphere->radius > 0)))
        return sluice_fail(SLUICE_ERROR_INPUT, "the input has %s, so %s cannot be found in it",
                           space_in_words(space).text, space->voxels ? "millimetres" : "voxels");
    nifti_dmat44 affine = grid_affine(space), inverse = nifti_dmat44_inverse(affine);
    double index[3], centre[3];
    memcpy(sphere->in_millimetres ? centre : index, sphere->centre, sizeof centre);
    affine_apply(sphere->in_millimetres ? &inverse : &affine, sphere->centre,
                 sphere->in_millimetres ? index : centre);
    int64_t holder[3] = {0};
    bool on_grid = nearest_voxel(space->info.shape, index, holder);
    int64_t *found = malloc(space->info.rows * sizeof *found);
    if (!found)
        return out_of_memory();
    for (int64_t row = 0; row < space->info.rows; row++) {
        const int32_t *v = space->voxels + 3 * row;
        double at[3], squares = 0;
        affine_apply(&affine, (double[]){v[0], v[1], v[2]}, at);
        for (int d = 0; d < 3; d++)
            squares += (at[d] - centre[d]) * (at[d] - centre[d]);
        bool holds = on_grid && v[0] == holder[0] && v[1] == holder[1] && v[2] == holder[2];
        if (holds || (v[0] >= 0 && sqrt(squares) <= sphere->radius * (1 + 1e-6)))
            found[(*count)++] = row;
    }
    if (*count == 0) {
        free(found);
        return fail_as_empty(space, sphere, on_grid);
    }
    *rows = found;
    return SLUICE_OK;
}

const char *sluice_space_structure(const sluice_space *space, int64_t row) {
    return space->row_models ? space->models[space->row_models[row]].structure : NULL;
}
