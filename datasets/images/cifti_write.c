/* After its XML, a CIFTI file is a dense array of rows x frames. */
#include "boxes.h"
#include "cifti.h"
#include "values.h"
#include "writing.h"

static sluice_status write_described(const destination *to, const cifti_description *cifti,
                                     sluice_flat_file *data) {
    int64_t rows = data->extent.shape[0], frames = data->extent.shape[1];
    int64_t xml_bytes = (int64_t)strlen(cifti->xml);
    int32_t size_and_code[] = {(int32_t)round_up(xml_bytes + 8, 16), NIFTI_ECODE_CIFTI};
    nifti_image *described = NULL;
    SLUICE_TRY(header_new((int64_t[]){6, 1, 1, 1, 1, frames, rows}, data->extent.type, &described));
    described->intent_code = cifti->intent;
    APPEND(described->intent_name, "%s", cifti->intent_name);
    packed_header header;
    sluice_status status = header_pack(described, 2, size_and_code[0], &header);
    nifti_image_free(described);
    SLUICE_TRY(status);
    data->offset = header.count + size_and_code[0];
    SLUICE_TRY(check_room(to, data->offset + rows * frames * sluice_type_size(data->extent.type)));
    SLUICE_TRY(write_bytes(to, 0, header.bytes, header.count));
    SLUICE_TRY(write_bytes(to, header.count, size_and_code, sizeof size_and_code));
    return write_bytes(to, header.count + 8, cifti->xml, xml_bytes);
}

/* Writes all but the values, and says where those go. */
static sluice_status start_file(const destination *to, sluice_type type, int64_t frames,
                                sluice_flat_file *data) {
    *data = (sluice_flat_file){.descriptor = sluice_new_file_descriptor(to->file),
                               .extent = {type, 2, {to->layout->space->info.rows, frames}},
                               .name = to->layout->path};
    cifti_description cifti;
    sluice_status status = cifti_describe(to->layout, frames, &cifti);
    if (status == SLUICE_OK)
        status = write_described(to, &cifti, data);
    free(cifti.xml);
    return status;
}

static sluice_status read_data(void *self, const sluice_store_request *request) {
    return sluice_flat_file_read(self, request);
}

static sluice_status write_data(void *self, const sluice_store_request *request) {
    return sluice_flat_file_write(self, request);
}

sluice_status cifti_write(const destination *to, sluice_array *values) {
    const sluice_extent *extent = sluice_array_extent(values);
    sluice_flat_file data;
    SLUICE_TRY(start_file(to, extent->type, extent->rank == 2 ? extent->shape[1] : 1, &data));
    data.extent = *extent;
    sluice_store store = {.self = &data, .read = read_data, .write = write_data};
    shape_fit(extent->rank, extent->shape, SEEK_BYTES / sluice_type_size(extent->type),
              store.granule);
    sluice_array *array = NULL;
    SLUICE_TRY(sluice_array_from_store(to->context, extent, &store, &array));
    sluice_status status = sluice_dataset_copy(to->context, values, array);
    array_drop(array);
    return status;
}

typedef struct {
    const sluice_csr *matrix;
    int64_t capacity; /* at least a whole row */
    int32_t *indices;
    float *data;
} entry_buffer;

/* Sets the entries of the rows from `first` to `end` that fall in the dense rows from `top` on. */
static sluice_status spread_rows(const entry_buffer *entries, int64_t first, int64_t end,
                                 float *dense, int64_t top, int64_t bottom) {
    const sluice_csr *matrix = entries->matrix;
    int64_t order = matrix->form.columns, base = matrix->indptr[first];
    SLUICE_TRY(sluice_csr_read(matrix, first, end, entries->indices, SLUICE_F32, entries->data));
    for (int64_t row = first; row < end; row++)
        for (int64_t e = matrix->indptr[row] - base; e < matrix->indptr[row + 1] - base; e++) {
            int64_t column = entries->indices[e];
            if (row >= top)
                dense[(row - top) * order + column] = entries->data[e];
            if (matrix->form.upper && column >= top && column < bottom)
                dense[(column - top) * order + row] = entries->data[e];
        }
    return SLUICE_OK;
}

/* A triangle's mirror image comes from all the rows above, so each block reads those again. */
static sluice_status write_blocks(const destination *to, const entry_buffer *entries,
                                  int64_t offset, float *dense, int64_t block_rows) {
    const sluice_csr *matrix = entries->matrix;
    int64_t order = matrix->form.rows, row_bytes = order * (int64_t)sizeof *dense;
    for (int64_t top = 0; top < order; top += block_rows) {
        int64_t bottom = least(top + block_rows, order);
        memset(dense, 0, (bottom - top) * row_bytes);
        for (int64_t first = matrix->form.upper ? 0 : top, end; first < bottom; first = end) {
            end = first + 1;
            while (end < bottom &&
                   matrix->indptr[end + 1] - matrix->indptr[first] <= entries->capacity)
                end++;
            SLUICE_TRY(spread_rows(entries, first, end, dense, top, bottom));
        }
        SLUICE_TRY(write_bytes(to, offset + top * row_bytes, dense, (bottom - top) * row_bytes));
    }
    return SLUICE_OK;
}

sluice_status sluice_image_write_sparse(sluice_context *context, sluice_new_file *file,
                                        const sluice_image_layout *layout,
                                        const sluice_csr *matrix) {
    int64_t order = matrix->form.rows;
    if (layout->format != SLUICE_CIFTI_CONNECTIVITY || order != layout->space->info.rows)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s cannot hold this sparse matrix; write a .dconn.nii or a .csv file",
                           layout->path);
    const destination to = {context, file, layout};
    sluice_flat_file data;
    SLUICE_TRY(start_file(&to, SLUICE_F32, matrix->form.columns, &data));
    int64_t floats = least(4 * batch_room(context, 1), GIB) / (int64_t)sizeof(float);
    int64_t block_rows = most(1, least(order, floats / order));
    entry_buffer entries = {matrix, most(order, least(floats / 8, MIB)), NULL, NULL};
    host_room room;
    sluice_status status = host_room_take(
        context, (block_rows * order + 2 * entries.capacity) * (int64_t)sizeof(float), &room);
    if (status == SLUICE_OK) {
        entries.indices = room.data;
        entries.data = (float *)room.data + entries.capacity;
        status =
            write_blocks(&to, &entries, data.offset, entries.data + entries.capacity, block_rows);
    }
    host_room_give_back(&room);
    return status;
}
