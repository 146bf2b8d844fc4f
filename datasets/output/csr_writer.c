/* A matrix's first entries wait in memory, and a matrix that ends there is stored contiguously.
 * A larger one grows by chunks that HDF5 gives out and does not fill; its pieces are arrays over
 * their addresses. */
#include "csr_writer.h"

#include "attributes.h"
#include "boxes.h"
#include "objects.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* In entries. Chunks are as long as they can be while the last wastes little, because HDF5 finds
 * a chunk's address by walking all of those before it. */
enum { MAX_WAITING = 256 << 10, MIN_CHUNK = 64 << 10, MAX_CHUNK = 4 << 20, CHUNKS_AT_FIRST = 8 };

enum { INDEX_BYTES_PER_CHUNK = 256 };
static const char *const part_names[PARTS] = {"indices", "data"};

static void free_writer(sluice_csr_writer *writer) {
    for (int i = 0; i < PARTS; i++) {
        free(writer->parts[i].waiting);
        free(writer->parts[i].stretches);
        if (writer->parts[i].spool >= 0)
            close(writer->parts[i].spool);
    }
    output_release(writer->output);
    free(writer->group);
    free(writer);
}

static sluice_status add_group(sluice_output *output, hid_t file, void *data) {
    const sluice_csr_writer *writer = data;
    const sluice_csr_form *form = &writer->form;
    const int64_t shape[] = {form->rows, form->columns};
    SCOPED_ID group = H5I_INVALID_HID;
    SLUICE_TRY(create_group(output, file, writer->group, &group));
    bool written = attribute_write(group, "shape", H5T_NATIVE_INT64, 2, shape) &&
                   attribute_write_text(group, "triangle", form->upper ? "upper" : "full");
    return written ? SLUICE_OK : output_fail_in_hdf5(output);
}

static bool is_valid(const sluice_csr_form *form) {
    bool has_type = form->type == SLUICE_F32 || form->type == SLUICE_F64 ||
                    form->type == SLUICE_I32 || form->type == SLUICE_I64;
    return has_type && form->rows >= 0 && form->rows < MAX_ELEMENTS && form->columns >= 0 &&
           form->columns <= INT32_MAX && (!form->upper || form->rows == form->columns);
}

static sluice_status start_writer(sluice_output *output, const char *group,
                                  const sluice_csr_form *form, sluice_csr_writer **writer) {
    if (!is_valid(form))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s needs a type of f32, f64, i32 or i64, fewer than 2^31 columns, "
                           "and as many rows if it is a triangle",
                           output->path, group);
    sluice_csr_writer *made = malloc(sizeof *made);
    if (!made)
        return out_of_memory();
    *made = (sluice_csr_writer){
        .output = output,
        .group = strdup(group),
        .form = *form,
        .parts = {{.type = SLUICE_I32, .spool = -1}, {.type = form->type, .spool = -1}}};
    output->holders++;
    *writer = made;
    bool complete = made->group;
    for (int i = 0; i < PARTS && !output_is_shared(output); i++) {
        made->parts[i].waiting = malloc(MAX_WAITING * sluice_type_size(made->parts[i].type));
        complete &= made->parts[i].waiting != NULL;
    }
    return complete ? output_edit(output, 0, add_group, made) : out_of_memory();
}

sluice_status sluice_csr_writer_create(sluice_output *output, const char *group,
                                       const sluice_csr_form *form, sluice_csr_writer **writer) {
    *writer = NULL;
    sluice_status status =
        sluice_ranks_agree(output->ranks, start_writer(output, group, form, writer));
    if (status != SLUICE_OK && *writer) {
        free_writer(*writer);
        *writer = NULL;
    }
    return status;
}

static int64_t entry_bytes(const sluice_csr_writer *writer) {
    return sluice_type_size(SLUICE_I32) + sluice_type_size(writer->form.type);
}

typedef struct {
    const sluice_csr_writer *writer;
    hid_t dataset;
    part *of;
} chunk_search;

/* Where the piece's entry 0 would be if all chunks lay as this one does. */
static bool find_origin(const chunk_search *search, int64_t chunk, int64_t *origin) {
    hsize_t corner = chunk * search->writer->chunk, bytes = 0;
    haddr_t address = HADDR_UNDEF;
    unsigned skipped = 0;
    H5Dget_chunk_info_by_coord(search->dataset, &corner, &skipped, &address, &bytes);
    *origin = (int64_t)address +
              (search->writer->count - (int64_t)corner) * sluice_type_size(search->of->type);
    return address != HADDR_UNDEF;
}

/* Adds chunks `first` to `last` as stretches. Nothing as large as a chunk is ever freed, so each
 * comes from the end of the file, and two that agree on the origin have no gap between them. */
static bool find_stretches(const chunk_search *search, int64_t first, int64_t origin, int64_t last,
                           int64_t last_origin) {
    if (origin != last_origin) {
        int64_t middle = (first + last) / 2, before = origin, after = last_origin;
        return (middle == first || find_origin(search, middle, &before)) &&
               (middle + 1 == last || find_origin(search, middle + 1, &after)) &&
               find_stretches(search, first, origin, middle, before) &&
               find_stretches(search, middle + 1, after, last, last_origin);
    }
    const sluice_csr_writer *writer = search->writer;
    part *of = search->of;
    if (of->stretch_count == 0 || of->stretches[of->stretch_count - 1].origin != origin)
        of->stretches[of->stretch_count++] =
            (file_stretch){.first = first * writer->chunk - writer->count, .origin = origin};
    of->stretches[of->stretch_count - 1].end = (last + 1) * writer->chunk - writer->count;
    return true;
}

static sluice_status grow_part(sluice_csr_writer *writer, hid_t group, int which) {
    SCOPED_ID dataset = H5Dopen2(group, part_names[which], H5P_DEFAULT);
    hsize_t length = writer->count + writer->piece;
    const chunk_search search = {writer, dataset, &writer->parts[which]};
    int64_t first = writer->count / writer->chunk, last = ((int64_t)length - 1) / writer->chunk;
    free(search.of->stretches);
    search.of->stretches = malloc((last - first + 1) * sizeof(file_stretch));
    search.of->stretch_count = 0;
    if (!search.of->stretches)
        return out_of_memory();
    int64_t origin = 0, last_origin = 0;
    bool found = H5Dset_extent(dataset, &length) >= 0 && find_origin(&search, first, &origin) &&
                 find_origin(&search, last, &last_origin) &&
                 find_stretches(&search, first, origin, last, last_origin);
    return found ? SLUICE_OK : output_fail_in_hdf5(writer->output);
}

static sluice_status start_chunks(sluice_csr_writer *writer, hid_t group, int which) {
    part *of = &writer->parts[which];
    SCOPED_ID type = hdf5_type_of(of->type);
    SCOPED_ID dataset = H5I_INVALID_HID;
    SLUICE_TRY(create_dataset(writer->output, group, part_names[which], type,
                              &(sluice_extent){of->type, 1, {writer->count}}, writer->chunk,
                              &dataset));
    bool written = H5Dwrite(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, of->waiting) >= 0 &&
                   H5Dflush(dataset) >= 0;
    free(of->waiting);
    of->waiting = NULL;
    return written ? SLUICE_OK : output_fail_in_hdf5(writer->output);
}

static sluice_status lay_out_piece(sluice_output *output, hid_t file, void *data) {
    (void)output;
    sluice_csr_writer *writer = data;
    SCOPED_ID group = H5Gopen2(file, writer->group, H5P_DEFAULT);
    for (int i = 0; i < PARTS; i++) {
        if (!writer->parts[i].stretches)
            SLUICE_TRY(start_chunks(writer, group, i));
        SLUICE_TRY(grow_part(writer, group, i));
    }
    return SLUICE_OK;
}

static sluice_status reserve_piece(sluice_csr_writer *writer) {
    int64_t total = writer->count + writer->piece;
    int64_t chunks_before = writer->chunk ? divide_up(writer->count, writer->chunk) : 0;
    if (!writer->chunk)
        writer->chunk = least(round_up(total / CHUNKS_AT_FIRST, MIN_CHUNK), MAX_CHUNK);
    int64_t chunks = divide_up(total, writer->chunk) - chunks_before;
    int64_t chunk_bytes = writer->chunk * entry_bytes(writer) + INDEX_BYTES_PER_CHUNK;
    return output_edit(writer->output, chunks * chunk_bytes, lay_out_piece, writer);
}

static sluice_status open_piece(const sluice_csr_writer *writer, sluice_context *context, part *of,
                                sluice_array **array) {
    const sluice_extent extent = {of->type, 1, {writer->piece}};
    if (output_is_shared(writer->output))
        return csr_spool_piece(writer, context, of, array);
    if (writer->chunk)
        return output_open_array(writer->output, context,
                                 sluice_new_file_descriptor(writer->output->file), &extent,
                                 of->stretches, of->stretch_count, array);
    return sluice_array_wrap(context, &extent,
                             of->waiting + writer->count * sluice_type_size(of->type), NULL,
                             SLUICE_READ_WRITE, array);
}

static sluice_status add_piece(sluice_csr_writer *writer, sluice_context *context,
                               sluice_array **indices, sluice_array **data) {
    if (writer->output->failed)
        return sluice_fail(SLUICE_ERROR_IO, "an earlier write to %s has failed",
                           writer->output->path);
    if (writer->piece < 1 || writer->piece > MAX_ELEMENTS - writer->count)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s cannot grow by %" PRId64 " entries",
                           writer->output->path, writer->group, writer->piece);
    if (writer->count + writer->piece > MAX_WAITING && !output_is_shared(writer->output))
        SLUICE_TRY(reserve_piece(writer));
    SLUICE_TRY(open_piece(writer, context, &writer->parts[INDICES], indices));
    return open_piece(writer, context, &writer->parts[DATA], data);
}

sluice_status sluice_csr_writer_extend(void *self, sluice_context *context, int64_t count,
                                       sluice_array **indices, sluice_array **data) {
    sluice_csr_writer *writer = self;
    *indices = *data = NULL;
    writer->piece = count;
    sluice_status status = add_piece(writer, context, indices, data);
    if (status == SLUICE_OK) {
        writer->count += count;
        return SLUICE_OK;
    }
    writer->output->failed = true;
    sluice_array_destroy(*indices);
    *indices = NULL;
    return status;
}

/* Adds a part whole and contiguous, as its one stretch. */
static sluice_status add_small_part(sluice_csr_writer *writer, hid_t group, int which) {
    part *of = &writer->parts[which];
    new_dataset entries = {
        .path = part_names[which], .extent = {of->type, 1, {writer->count}}, .values = of->waiting};
    SLUICE_TRY(add_dataset(writer->output, group, &entries));
    of->stretches = malloc(sizeof *of->stretches);
    if (!of->stretches)
        return out_of_memory();
    of->stretches[of->stretch_count++] = (file_stretch){0, writer->count, entries.offset};
    return SLUICE_OK;
}

static sluice_status add_rest(sluice_output *output, hid_t file, void *data) {
    sluice_csr_writer *writer = data;
    SCOPED_ID group = H5Gopen2(file, writer->group, H5P_DEFAULT);
    for (int i = 0; i < PARTS && !writer->chunk; i++)
        SLUICE_TRY(add_small_part(writer, group, i));
    new_dataset indptr = {.path = "indptr",
                          .extent = {SLUICE_I64, 1, {writer->form.rows + 1}},
                          .values = writer->indptr};
    SLUICE_TRY(add_dataset(output, group, &indptr));
    writer->indptr_origin = indptr.offset;
    return SLUICE_OK;
}

static sluice_status write_rest(sluice_csr_writer *writer) {
    int64_t waiting_bytes = writer->chunk ? 0 : writer->count * entry_bytes(writer);
    return output_edit(writer->output,
                       (writer->form.rows + 1) * (int64_t)sizeof(int64_t) + waiting_bytes, add_rest,
                       writer);
}

sluice_status csr_lay_out_whole(sluice_csr_writer *writer, int64_t total) {
    writer->count = 0;
    writer->piece = total;
    if (total > MAX_WAITING)
        SLUICE_TRY(reserve_piece(writer));
    writer->count = total;
    return write_rest(writer);
}

static sluice_status check_rows(const sluice_csr_writer *writer, int64_t rows,
                                const int64_t *indptr) {
    if (rows < 0 || !indptr_rises(indptr, rows, writer->count))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the indptr of %s:%s does not rise from 0 to its %" PRId64 " entries",
                           writer->output->path, writer->group, writer->count);
    return SLUICE_OK;
}

static sluice_status finish(sluice_csr_writer *writer, int64_t rows, const int64_t *indptr) {
    sluice_ranks *ranks = writer->output->ranks;
    SLUICE_TRY(sluice_ranks_agree(ranks, check_rows(writer, rows, indptr)));
    int64_t all_rows = rows;
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_SUM, SLUICE_I64, &all_rows, 1));
    if (all_rows != writer->form.rows)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s has %" PRId64 " rows, but was given %" PRId64,
                           writer->output->path, writer->group, writer->form.rows, all_rows);
    if (output_is_shared(writer->output))
        return csr_join_spools(writer, rows, indptr);
    writer->indptr = indptr;
    return write_rest(writer);
}

sluice_status sluice_csr_writer_finish_rows(sluice_csr_writer *writer, int64_t rows,
                                            const int64_t *indptr) {
    sluice_status status = finish(writer, rows, indptr);
    if (status != SLUICE_OK)
        writer->output->failed = true;
    free_writer(writer);
    return status;
}

sluice_status sluice_csr_writer_finish(sluice_csr_writer *writer, const int64_t *indptr) {
    return sluice_csr_writer_finish_rows(writer, writer->form.rows, indptr);
}

void sluice_csr_writer_abandon(sluice_csr_writer *writer) {
    if (!writer)
        return;
    writer->output->failed = true;
    free_writer(writer);
}
