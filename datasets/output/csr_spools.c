/* A rank learns where its entries go only when those before it have counted theirs. Until then they
 * wait in spools beside the output, which have no name and so cannot be left behind. */
#include "boxes.h"
#include "claims.h"
#include "csr_writer.h"
#include "text.h"

#include <fcntl.h>
#include <meetings.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BUFFER_BYTES MIB

static sluice_status create_spool(sluice_output *output, int *spool) {
    const char *beside = sluice_output_temporary(output);
    char path[TEMPORARY_BYTES] = "";
    APPEND(path, "%.*s.sluice-XXXXXX", (int)(basename(beside) - beside), beside);
    *spool = mkostemp(path, O_CLOEXEC);
    return *spool >= 0 && unlink(path) == 0 ? SLUICE_OK : output_fail_to_write(output);
}

sluice_status csr_spool_piece(const sluice_csr_writer *writer, sluice_context *context, part *of,
                              sluice_array **array) {
    if (of->spool < 0)
        SLUICE_TRY(create_spool(writer->output, &of->spool));
    const sluice_extent extent = {of->type, 1, {writer->piece}};
    const file_stretch piece = {0, writer->piece, writer->count * sluice_type_size(of->type)};
    SLUICE_TRY(output_take_room(writer->output, of->spool, piece.origin, stored_bytes(&extent)));
    return output_open_array(writer->output, context, of->spool, &extent, &piece, 1, array);
}

typedef struct {
    int64_t rows, entries; /* those in the spools */
    int64_t placed;
} counts;

typedef struct {
    sluice_csr_writer *writer;
    counts own, before;
    int64_t total; /* of entries */
    void *buffer;
} joining;

static sluice_status count_all(joining *join) {
    meetings among = {.ranks = join->writer->output->ranks};
    SLUICE_TRY(meet(&among, join->buffer ? SLUICE_OK : out_of_memory()));
    SLUICE_TRY(meet_and_sum_earlier(&among, join->own.rows, &join->before.rows));
    SLUICE_TRY(meet_and_sum_earlier(&among, join->own.entries, &join->before.entries));
    SLUICE_TRY(meet_and_sum_earlier(&among, join->own.placed, &join->before.placed));
    join->total = join->own.entries;
    return sluice_ranks_reduce(among.ranks, SLUICE_SUM, SLUICE_I64, &join->total, 1);
}

static sluice_status share_stretches(const sluice_output *output, part *of) {
    sluice_ranks *ranks = output->ranks;
    SLUICE_TRY(sluice_ranks_broadcast(ranks, 0, &of->stretch_count, sizeof of->stretch_count));
    int64_t bytes = of->stretch_count * (int64_t)sizeof *of->stretches;
    if (!output_is_edited_here(output)) {
        free(of->stretches);
        of->stretches = malloc(bytes);
    }
    SLUICE_TRY(sluice_ranks_agree(ranks, of->stretches ? SLUICE_OK : out_of_memory()));
    return sluice_ranks_broadcast(ranks, 0, of->stretches, bytes);
}

static sluice_status share_layout(const joining *join, bool is_last) {
    sluice_csr_writer *writer = join->writer;
    const sluice_output *output = writer->output;
    SLUICE_TRY(
        sluice_ranks_agree(output->ranks, output_is_edited_here(output)
                                              ? csr_lay_out_spooled(writer, join->total, is_last)
                                              : SLUICE_OK));
    for (int i = 0; i < PARTS; i++)
        SLUICE_TRY(share_stretches(output, &writer->parts[i]));
    return sluice_ranks_broadcast(output->ranks, 0, &writer->indptr_origin,
                                  sizeof writer->indptr_origin);
}

/* As many of the indices from `first` to `end` as the buffer holds. */
static sluice_store_request next_run(const joining *join, sluice_type type, int64_t first,
                                     int64_t end) {
    int64_t last = least(end, first + BUFFER_BYTES / sluice_type_size(type));
    return (sluice_store_request){.box = {{first}, {last}}, .data = join->buffer, .strides = {1}};
}

static sluice_status move_stretch(const joining *join, const part *of,
                                  const file_stretch *stretch) {
    sluice_output *output = join->writer->output;
    const sluice_extent whole = {of->type, 1, {join->total}};
    int64_t before = join->before.entries, end = least(stretch->end, before + join->own.entries);
    const sluice_flat_file from = {of->spool, -before * sluice_type_size(of->type), whole,
                                   output->path},
                           to = {sluice_new_file_descriptor(output->file), stretch->origin, whole,
                                 output->path};
    for (int64_t first = most(stretch->first, before); first < end;) {
        sluice_store_request run = next_run(join, of->type, first, end);
        SLUICE_TRY(sluice_flat_file_read(&from, &run));
        SLUICE_TRY(output_write_box(output, &to, &run));
        first = run.box.hi[0];
    }
    return SLUICE_OK;
}

/* A rank writes the end of each of its rows, and rank 0 the first start too. */
static sluice_status write_indptr(const joining *join, const int64_t *indptr) {
    sluice_output *output = join->writer->output;
    const sluice_flat_file to = {sluice_new_file_descriptor(output->file),
                                 join->writer->indptr_origin +
                                     join->before.rows * (int64_t)sizeof *indptr,
                                 {SLUICE_I64, 1, {join->own.rows + 1}},
                                 output->path};
    for (int64_t row = !output_is_edited_here(output); row <= join->own.rows;) {
        sluice_store_request run = next_run(join, SLUICE_I64, row, join->own.rows + 1);
        for (int64_t *start = run.data; row < run.box.hi[0]; row++)
            *start++ = join->before.placed + join->before.entries + indptr[row];
        SLUICE_TRY(output_write_box(output, &to, &run));
    }
    return SLUICE_OK;
}

static sluice_status write_own_block(const joining *join, const int64_t *indptr) {
    for (const part *of = join->writer->parts; of < join->writer->parts + PARTS; of++)
        for (int64_t i = 0; i < of->stretch_count; i++)
            SLUICE_TRY(move_stretch(join, of, &of->stretches[i]));
    return indptr ? write_indptr(join, indptr) : SLUICE_OK;
}

sluice_status csr_join_spools(sluice_csr_writer *writer, int64_t rows, const int64_t *indptr) {
    joining join = {.writer = writer,
                    .own = {rows, writer->count, writer->placed},
                    .buffer = malloc(BUFFER_BYTES)};
    sluice_status status = count_all(&join);
    bool has_work = indptr || join.total > 0;
    if (status == SLUICE_OK && has_work)
        status = share_layout(&join, indptr);
    if (status == SLUICE_OK && has_work && join.buffer)
        status = sluice_ranks_agree(writer->output->ranks, write_own_block(&join, indptr));
    free(join.buffer);
    writer->count = 0; /* the spools are filled afresh */
    return status;
}
