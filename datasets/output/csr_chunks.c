/* A large matrix grows by chunks that HDF5 gives out and does not fill; its pieces are arrays over
 * their addresses. */
#include "boxes.h"
#include "csr_writer.h"
#include "objects.h"
#include "text.h"

#include <stdlib.h>

/* In entries. Chunks are as long as they can be while the last wastes little, because HDF5 finds
 * a chunk's address by walking all of those before it. */
enum { MIN_CHUNK = 64 << 10, MAX_CHUNK = 4 << 20, CHUNKS_AT_FIRST = 8 };

enum { INDEX_BYTES_PER_CHUNK = 256 };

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
        if (H5Lexists(group, part_names[i], H5P_DEFAULT) <= 0)
            SLUICE_TRY(start_chunks(writer, group, i));
        if (writer->piece > 0)
            SLUICE_TRY(grow_part(writer, group, i));
    }
    return SLUICE_OK;
}

sluice_status csr_reserve_piece(sluice_csr_writer *writer) {
    int64_t total = writer->count + writer->piece;
    int64_t chunks_before = writer->chunk ? divide_up(writer->count, writer->chunk) : 0;
    if (!writer->chunk)
        writer->chunk = least(round_up(most(total / CHUNKS_AT_FIRST, 1), MIN_CHUNK), MAX_CHUNK);
    int64_t chunks = divide_up(total, writer->chunk) - chunks_before;
    int64_t chunk_bytes = writer->chunk * entry_bytes(writer) + INDEX_BYTES_PER_CHUNK;
    return output_edit(writer->output, chunks * chunk_bytes, lay_out_piece, writer);
}
