#include "matrix.h"

#include "cleanup.h"
#include "shape.h"

enum { PIECE_ELEMENTS = 8 << 20, PIECE_COLUMNS = 16384, BUDGET_BYTES = 512 << 20 };

static sluice_status create_file_context(sluice_context **context) {
    sluice_settings settings = sluice_settings_default();
    settings.devices = "cpu";
    settings.host_memory = BUDGET_BYTES;
    return sluice_context_create(&settings, context);
}

static sluice_status visit_pieces(sluice_array *array, tile_visitor *visit, void *self) {
    const int64_t *shape = sluice_array_extent(array)->shape;
    int64_t columns = least(shape[1], PIECE_COLUMNS);
    int64_t rows = PIECE_ELEMENTS / columns;
    for (int64_t row = 0; row < shape[0]; row += rows)
        for (int64_t column = 0; column < shape[1]; column += columns) {
            const sluice_box box = {
                {row, column}, {least(row + rows, shape[0]), least(column + columns, shape[1])}};
            sluice_tile tile;
            sluice_hold *hold = NULL;
            SLUICE_TRY(sluice_array_acquire(array, &box, SLUICE_READ, &tile, &hold));
            visit(&tile, self);
            sluice_array_release(hold);
        }
    return SLUICE_OK;
}

sluice_status matrix_visit(const matrix *source, tile_visitor *visit, void *self) {
    const int64_t *shape = source->extent.shape;
    if (source->data)
        visit(&(sluice_tile){.data = source->data,
                             .type = SLUICE_F64,
                             .rank = 2,
                             .shape = {shape[0], shape[1]},
                             .strides = {shape[1], 1}},
              self);
    if (!source->dataset)
        return SLUICE_OK;
    sluice_context *context = NULL;
    sluice_array *array = NULL;
    SLUICE_TRY(create_file_context(&context));
    sluice_status status = sluice_dataset_open(context, source->dataset, SLUICE_F64, &array);
    if (status == SLUICE_OK)
        status = visit_pieces(array, visit, self);
    status = first_failure(status, sluice_array_destroy(array));
    return first_failure(status, sluice_context_destroy(context));
}

static sluice_status generate_dataset(sluice_output *output, const sluice_extent *extent,
                                      uint64_t seed) {
    sluice_context *context = NULL;
    sluice_array *array = NULL;
    SLUICE_TRY(create_file_context(&context));
    sluice_status status = sluice_output_add(output, context, "/matrix", extent, &array);
    if (status == SLUICE_OK)
        status = sluice_generate(context, array, SLUICE_UNIFORM, seed);
    status = first_failure(status, sluice_array_destroy(array));
    return first_failure(status, sluice_context_destroy(context));
}

sluice_status matrix_generate_file(const char *path, const sluice_extent *extent, uint64_t seed) {
    sluice_output *output = NULL;
    SLUICE_TRY(sluice_output_create(path, &(sluice_output_options){.seed = seed}, &output));
    return finish_output(output, generate_dataset(output, extent, seed));
}
