#include "csv.h"

#include "slabs/slabs.h"

#include <inttypes.h>
#include <sizes.h>
#include <stdlib.h>
#include <string.h>

enum { SLABS_IN_ROOM = 4, ENTRIES_AT_ONCE = 1 << 17 };

/* `names` has a space after each. */
static void put_headings(sluice_table_writer *table, const char *prefix, const char *names) {
    for (const char *end; (end = strchr(names, ' ')); names = end + 1) {
        char heading[32];
        snprintf(heading, sizeof heading, "%s%.*s", prefix, (int)(end - names), names);
        sluice_table_put_text(table, heading);
    }
}

static void put_numbered(sluice_table_writer *table, const char *word, int64_t number) {
    char text[128];
    snprintf(text, sizeof text, "%.100s_%" PRId64, word, number);
    sluice_table_put_text(table, text);
}

static void put_place_headings(sluice_table_writer *table, const sluice_space_info *where,
                               const char *prefix) {
    put_headings(table, prefix, where->labels ? "label " : "");
    put_headings(table, prefix, where->names ? "name " : "");
    put_headings(table, prefix, where->vertices ? "structure vertex " : "");
    put_headings(table, prefix, where->voxels ? "i j k " : "");
}

static void put_place(sluice_table_writer *table, const sluice_space *space, int64_t row) {
    const sluice_space_info *where = sluice_space_describe(space);
    if (where->labels)
        sluice_table_put_integer(table, where->labels[row]);
    if (where->names)
        sluice_table_put_text(table, where->names[row]);
    if (where->vertices) {
        sluice_table_put_text(table, sluice_space_structure(space, row));
        sluice_table_put_integer(table, where->vertices[row]);
    }
    for (int d = 0; where->voxels && d < 3; d++)
        sluice_table_put_integer(table, where->voxels[3 * row + d]);
}

static bool has_millimetres(const sluice_space_info *where) {
    return where->kind == SLUICE_SPACE_GRID && where->has_affine;
}

static void put_millimetres(sluice_table_writer *table, const sluice_space_info *where,
                            int64_t row) {
    const int32_t *v = where->voxels + 3 * row;
    for (int d = 0; d < 3; d++) {
        const double *m = where->affine[d];
        sluice_table_put_f32(table, (float)(m[0] * v[0] + m[1] * v[1] + m[2] * v[2] + m[3]));
    }
}

/* A header of bare numbers would read back as a frame. */
static void put_region(sluice_table_writer *table, const sluice_space_info *where, int64_t row,
                       table_shape shape) {
    const char *name = where->names ? where->names[row] : "";
    char *end = NULL, text[128];
    strtod(name, &end);
    if (*name && !*end && shape == TABLE_OF_SERIES) {
        snprintf(text, sizeof text, "region_%s", name);
        name = text;
    }
    if (*name)
        sluice_table_put_text(table, name);
    else if (shape == TABLE_OF_SERIES)
        put_numbered(table, "region", where->labels[row]);
    else
        sluice_table_put_integer(table, where->labels[row]);
}

static void put_dense_headings(sluice_table_writer *table, const sluice_image_layout *layout,
                               table_shape shape, const sluice_extent *extent) {
    const sluice_space_info *where = sluice_space_describe(layout->space);
    if (shape != TABLE_OF_MAPS) {
        if (shape == TABLE_OF_MATRICES)
            put_headings(table, "", extent->rank == 3 ? "matrix region " : "region ");
        for (int64_t row = 0; row < where->rows; row++)
            put_region(table, where, row, shape);
        return;
    }
    put_headings(table, "", "row ");
    put_place_headings(table, where, "");
    put_headings(table, "", has_millimetres(where) ? "x y z " : "");
    int64_t frames = extent->rank == 2 ? extent->shape[1] : 1;
    for (int64_t t = 0; t < frames; t++)
        if (layout->frame_names || frames == 1)
            sluice_table_put_text(table,
                                  layout->frame_names ? layout->frame_names[t] : layout->title);
        else
            put_numbered(table, layout->title, t);
}

static sluice_status put_values(sluice_table_writer *table, const sluice_tile *slab, int64_t offset,
                                int axis) {
    int64_t count = axis < slab->rank ? slab->shape[axis] : 1;
    for (int64_t i = 0; i < count; i++, offset += slab->strides[axis])
        if (slab->type == SLUICE_F32)
            sluice_table_put_f32(table, ((const float *)slab->data)[offset]);
        else
            sluice_table_put_f64(table, ((const double *)slab->data)[offset]);
    return sluice_table_end_row(table);
}

/* The lines for index `i` of the slab on `axis`. */
static sluice_status put_lines(sluice_table_writer *table, const sluice_space *space,
                               table_shape shape, const sluice_tile *slab, int axis, int64_t i) {
    const sluice_space_info *where = sluice_space_describe(space);
    int64_t index = slab->origin[axis] + i, offset = i * slab->strides[axis];
    if (slab->rank == 3) {
        for (int64_t row = 0; row < where->rows; row++) {
            sluice_table_put_integer(table, index);
            put_region(table, where, row, shape);
            SLUICE_TRY(put_values(table, slab, offset + row * slab->strides[1], 2));
        }
        return SLUICE_OK;
    }
    if (shape == TABLE_OF_MATRICES)
        put_region(table, where, index, shape);
    if (shape == TABLE_OF_MAPS) {
        sluice_table_put_integer(table, index);
        put_place(table, space, index);
        if (has_millimetres(where))
            put_millimetres(table, where, index);
    }
    return put_values(table, slab, offset, 1 - axis);
}

typedef struct {
    const sluice_space *space;
    table_shape shape;
    const sluice_tile *slab;
    int axis;
} dense_slab;

static sluice_status put_slab(sluice_table_writer *table, const void *data, int64_t first,
                              int64_t end) {
    const dense_slab *held = data;
    for (int64_t i = first; i < end; i++)
        SLUICE_TRY(put_lines(table, held->space, held->shape, held->slab, held->axis, i));
    return SLUICE_OK;
}

sluice_status write_dense_table(sluice_table_writer *table, const sluice_image_layout *layout,
                                table_shape shape, sluice_context *context, sluice_array *values) {
    const sluice_extent *extent = sluice_array_extent(values);
    put_dense_headings(table, layout, shape, extent);
    SLUICE_TRY(sluice_table_end_row(table));
    int axis = shape == TABLE_OF_SERIES;
    int64_t length = extent->shape[axis];
    int64_t step = slab_planes(context, SLABS_IN_ROOM, (int64_t)extent_bytes(extent) / length);
    sluice_status status = SLUICE_OK;
    for (int64_t first = 0; status == SLUICE_OK && first < length; first += step) {
        sluice_tile slab;
        sluice_hold *hold = NULL;
        SLUICE_TRY(acquire_slab(values, axis, first, first + step, SLUICE_READ, &slab, &hold));
        status = sluice_table_put_rows(table, context, slab.shape[axis], put_slab,
                                       &(dense_slab){layout->space, shape, &slab, axis});
        sluice_array_release(hold);
    }
    return status;
}

/* The entries of a run of rows. */
typedef struct {
    const sluice_space *space, *targets;
    const sluice_csr *matrix;
    int64_t first_row;
    int32_t *columns;
    double *values;
} edge_run;

static sluice_status put_edges(sluice_table_writer *table, const void *data, int64_t first,
                               int64_t end) {
    const edge_run *edges = data;
    const int64_t *indptr = edges->matrix->indptr;
    for (int64_t e = first, row = edges->first_row; e < end; e++) {
        while (indptr[row + 1] <= indptr[edges->first_row] + e)
            row++;
        sluice_table_put_integer(table, row);
        sluice_table_put_integer(table, edges->columns[e]);
        if (edges->matrix->form.type == SLUICE_F32)
            sluice_table_put_f32(table, (float)edges->values[e]);
        else
            sluice_table_put_f64(table, edges->values[e]);
        put_place(table, edges->space, row);
        put_place(table, edges->targets, edges->columns[e]);
        SLUICE_TRY(sluice_table_end_row(table));
    }
    return SLUICE_OK;
}

sluice_status write_edge_table(job *run, sluice_table_writer *table, const sluice_space *space,
                               const sluice_space *targets, const sluice_csr *matrix) {
    const sluice_csr_form *form = &matrix->form;
    const int64_t *indptr = matrix->indptr;
    put_headings(table, "", "source target weight ");
    put_place_headings(table, sluice_space_describe(space), "source_");
    put_place_headings(table, sluice_space_describe(targets), "target_");
    SLUICE_TRY(sluice_table_end_row(table));
    int64_t capacity = ENTRIES_AT_ONCE;
    for (int64_t row = 0; row < form->rows; row++)
        capacity = most(capacity, indptr[row + 1] - indptr[row]);
    edge_run edges = {.space = space, .targets = targets, .matrix = matrix};
    JOB_ALLOCATE(run, edges.columns, capacity);
    JOB_ALLOCATE(run, edges.values, capacity);
    for (int64_t end = 0; end < form->rows; edges.first_row = end) {
        while (end < form->rows && indptr[end + 1] - indptr[edges.first_row] <= capacity)
            end++;
        SLUICE_TRY(
            sluice_csr_read(matrix, edges.first_row, end, edges.columns, SLUICE_F64, edges.values));
        SLUICE_TRY(sluice_table_put_rows(table, job_context(run),
                                         indptr[end] - indptr[edges.first_row], put_edges, &edges));
    }
    return SLUICE_OK;
}
