/* A matrix's first entries wait in memory, and a matrix that ends there is stored contiguously.
 * Among ranks, all of them wait in spools, and are laid out as one piece at a flush or the end. */
#include "csr_writer.h"

#include "attributes.h"
#include "boxes.h"
#include "objects.h"
#include "text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_WAITING = 256 << 10 }; /* entries */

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
    bool can_wait = !writer->chunk && writer->count + writer->piece <= MAX_WAITING;
    if (!can_wait && !output_is_shared(writer->output))
        SLUICE_TRY(csr_reserve_piece(writer));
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

static sluice_status fail_output_with(const sluice_csr_writer *writer, sluice_status status) {
    if (status != SLUICE_OK)
        writer->output->failed = true;
    return status;
}

sluice_status sluice_csr_writer_flush(sluice_csr_writer *writer) {
    if (output_is_shared(writer->output))
        return fail_output_with(writer, csr_join_spools(writer, 0, NULL));
    if (writer->chunk || writer->count == 0)
        return SLUICE_OK;
    writer->piece = 0;
    return fail_output_with(writer, csr_reserve_piece(writer));
}

sluice_status sluice_csr_writer_skip(sluice_csr_writer *writer, int64_t count) {
    if (!output_is_edited_here(writer->output) || writer->count + writer->placed > 0 || count < 1 ||
        count > MAX_ELEMENTS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s:%s cannot skip %" PRId64 " entries; only rank 0 can, and only first",
                           writer->output->path, writer->group, count);
    writer->piece = count;
    SLUICE_TRY(fail_output_with(writer, csr_reserve_piece(writer)));
    *(output_is_shared(writer->output) ? &writer->placed : &writer->count) = count;
    return SLUICE_OK;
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

sluice_status csr_lay_out_spooled(sluice_csr_writer *writer, int64_t spooled, bool is_last) {
    writer->count = writer->placed;
    writer->piece = spooled;
    if (spooled > 0 && (writer->chunk || !is_last || spooled > MAX_WAITING))
        SLUICE_TRY(csr_reserve_piece(writer));
    writer->count = writer->placed += spooled;
    return is_last ? write_rest(writer) : SLUICE_OK;
}

static sluice_status check_rows(const sluice_csr_writer *writer, int64_t rows,
                                const int64_t *indptr) {
    int64_t entries = writer->placed + writer->count;
    if (rows < 0 || !indptr_rises(indptr, rows, entries))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the indptr of %s:%s does not rise from 0 to its %" PRId64 " entries",
                           writer->output->path, writer->group, entries);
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
    sluice_status status = fail_output_with(writer, finish(writer, rows, indptr));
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
