/* The voxels of a .dot matrix. FSL mirrors an image with a positive determinant while it works, but
 * turns these back, so that only their order shows it. */
#include "dot.h"
#include "fsl_files.h"
#include "images/image.h"
#include "tables/cells.h"

#include <inttypes.h>
#include <unistd.h>

typedef struct {
    int32_t voxel[3], row;
} listed_voxel;

static int compare_voxels(const void *first, const void *second) {
    const listed_voxel *a = first, *b = second;
    int d = a->voxel[0] != b->voxel[0] ? 0 : a->voxel[1] != b->voxel[1] ? 1 : 2;
    return a->voxel[d] - b->voxel[d];
}

static sluice_status read_voxel(const sluice_table *table, const sluice_image *grid,
                                listed_voxel *into) {
    double index[3];
    bool fits = true;
    for (int d = 0; d < 3; d++) {
        SLUICE_TRY(sluice_table_number(table, into->row, d, &index[d]));
        fits &= index[d] >= 0 && index[d] < (double)grid->space->info.shape[d] &&
                index[d] == floor(index[d]);
        into->voxel[d] = fits ? (int32_t)index[d] : 0;
    }
    if (fits)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "%s, line %d: (%g, %g, %g) is no voxel of %s, which has %s; give the image "
                       "that it was tracked in, from volumes and not from surfaces",
                       table->source->path, table->source->rows[into->row].line, index[0], index[1],
                       index[2], grid->name, space_in_words(grid->space).text);
}

static sluice_status rank_voxels(const sluice_table *table, const sluice_image *grid,
                                 listed_voxel *list, dot_side *side) {
    const struct sluice_table_source *source = table->source;
    if (table->columns < 3)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %" PRId64 " columns; give FSL's table, with i, j and k first",
                           source->path, table->columns);
    SLUICE_TRY(space_on_grid(grid->space, table->rows, &side->space));
    side->space->voxels = malloc(table->rows * sizeof list->voxel);
    side->ranks = malloc(table->rows * sizeof *side->ranks);
    if (!list || !side->space->voxels || !side->ranks)
        return out_of_memory();
    for (int32_t row = 0; row < table->rows; row++) {
        list[row].row = row;
        SLUICE_TRY(read_voxel(table, grid, &list[row]));
    }
    qsort(list, table->rows, sizeof *list, compare_voxels);
    for (int64_t rank = 0; rank < table->rows; rank++) {
        const listed_voxel *next = &list[rank];
        if (rank > 0 && compare_voxels(next - 1, next) == 0)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s lists the voxel (%d, %d, %d) on line %d and on line %d; track "
                               "from masks that do not overlap, and not from surfaces",
                               source->path, next->voxel[0], next->voxel[1], next->voxel[2],
                               source->rows[next[-1].row].line, source->rows[next->row].line);
        memcpy(side->space->voxels + 3 * rank, next->voxel, sizeof next->voxel);
        side->ranks[next->row] = (int32_t)rank;
    }
    space_publish(side->space);
    return SLUICE_OK;
}

static sluice_status read_side(const char *path, const sluice_image *grid, dot_side *side) {
    if (!space_has_grid(grid->space))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s has no grid of voxels; give a volume",
                           grid->name);
    if (access(path, F_OK) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is missing; copy it from probtrackx2's results, beside the matrix",
                           path);
    sluice_table table;
    SLUICE_TRY(sluice_table_read(path, SLUICE_HEADER_NO, &table));
    listed_voxel *list = malloc(table.rows * sizeof *list);
    sluice_status status = rank_voxels(&table, grid, list, side);
    free(list);
    sluice_table_free(&table);
    return status;
}

static sluice_status read_places(const char *path, const sluice_image *grid, sluice_dot *matrix) {
    struct sluice_dot_source *source = matrix->source;
    for (int part = 0; part < SLUICE_DOT_PARTS; part++)
        SLUICE_TRY(sluice_dot_path(path, part, &source->paths[part]));
    byte_stream entries;
    sluice_status status = byte_stream_open(path, &entries);
    byte_stream_close(&entries);
    SLUICE_TRY(status);
    if (!grid) {
        SLUICE_TRY(fsl_image_open(&source->seeds.image, "%.*sfdt_paths",
                                  (int)(basename(path) - path), path));
        grid = source->seeds.image;
    }
    if (!grid)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s does not say which grid its seeds are on, and no fdt_paths.nii.gz "
                           "is beside it; give the seed mask with --reference",
                           path);
    const char *lookup = source->paths[SLUICE_DOT_LOOKUP];
    SLUICE_TRY(fsl_image_open(&source->targets.image, "%.*s",
                              (int)(strlen(lookup) - strlen(".nii.gz")), lookup));
    SLUICE_TRY(read_side(source->paths[SLUICE_DOT_SEEDS], grid, &source->seeds));
    SLUICE_TRY(read_side(source->paths[SLUICE_DOT_TARGETS],
                         source->targets.image ? source->targets.image : grid, &source->targets));
    matrix->form = (sluice_csr_form){.rows = source->seeds.space->info.rows,
                                     .columns = source->targets.space->info.rows};
    return SLUICE_OK;
}

sluice_status sluice_dot_open(const char *path, const sluice_image *reference, sluice_dot *matrix) {
    *matrix = (sluice_dot){.source = calloc(1, sizeof *matrix->source)};
    sluice_status status = matrix->source ? read_places(path, reference, matrix) : out_of_memory();
    if (status != SLUICE_OK)
        sluice_dot_close(matrix);
    return status;
}

static void close_side(const dot_side *side) {
    sluice_image_close(side->image);
    sluice_space_destroy(side->space);
    free(side->ranks);
}

void sluice_dot_close(sluice_dot *matrix) {
    if (matrix->source) {
        for (int part = 0; part < SLUICE_DOT_PARTS; part++)
            free(matrix->source->paths[part]);
        close_side(&matrix->source->seeds);
        close_side(&matrix->source->targets);
    }
    free(matrix->source);
    *matrix = (sluice_dot){0};
}

sluice_status sluice_dot_visit_files(const sluice_dot *matrix, sluice_file_visitor *visit,
                                     void *data) {
    const struct sluice_dot_source *source = matrix->source;
    for (int part = 0; part < SLUICE_DOT_LOOKUP; part++)
        SLUICE_TRY(visit(source->paths[part], data));
    if (source->seeds.image)
        SLUICE_TRY(sluice_image_visit_files(source->seeds.image, visit, data));
    return source->targets.image ? sluice_image_visit_files(source->targets.image, visit, data)
                                 : SLUICE_OK;
}
