/* A text header, and then points, with NaNs after each streamline and infinities at the end. */
#include "file_stream.h"
#include "text.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <sluice/diffusion.h>
#include <stdlib.h>

enum { HEADER_BYTES = 256, POINT_BYTES = 3 * sizeof(float), BUFFER_BYTES = 1 << 18 };

struct sluice_tck_writer {
    file_stream to;
    double step;
    int64_t count; /* for the header */
    bool is_first, is_last;
    char buffer[BUFFER_BYTES];
};

static void put_header(sluice_tck_writer *writer) {
    char header[HEADER_BYTES] = "";
    locale_t callers = uselocale(plain_locale());
    APPEND(header,
           "mrtrix tracks\nstep_size: %.9g\ndatatype: Float32%s\ncount: %" PRId64
           "\nfile: . %d\nEND\n",
           writer->step, __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? "LE" : "BE", writer->count,
           HEADER_BYTES);
    uselocale(callers);
    fwrite(header, sizeof header, 1, writer->to.stream);
}

static void put_mark(sluice_tck_writer *writer, float mark) {
    fwrite((float[]){mark, mark, mark}, POINT_BYTES, 1, writer->to.stream);
}

static sluice_status open_part(sluice_tck_writer *writer, sluice_new_file *file, const char *path,
                               const sluice_tck_part *part) {
    int own = sluice_ranks_index(part->ranks);
    writer->is_first = own == 0;
    writer->is_last = own == sluice_ranks_count(part->ranks) - 1;
    writer->count = writer->is_first ? 0 : part->streamlines;
    SLUICE_TRY(sluice_ranks_reduce(part->ranks, SLUICE_SUM, SLUICE_I64, &writer->count, 1));
    int64_t bytes = (writer->is_first ? HEADER_BYTES : 0) +
                    POINT_BYTES * (part->points + part->streamlines + writer->is_last);
    return file_stream_open_part(file, path, part->ranks, bytes, &writer->to);
}

sluice_status sluice_tck_writer_create_part(sluice_new_file *file, const char *path, double step,
                                            const sluice_tck_part *part,
                                            sluice_tck_writer **writer) {
    *writer = NULL;
    sluice_tck_writer *made = calloc(1, sizeof *made);
    if (!made)
        return sluice_ranks_agree(part->ranks, out_of_memory());
    sluice_status status = sluice_ranks_agree(part->ranks, SLUICE_OK);
    if (status == SLUICE_OK)
        status = open_part(made, file, path, part);
    if (status != SLUICE_OK) {
        free(made);
        return status;
    }
    setvbuf(made->to.stream, made->buffer, _IOFBF, sizeof made->buffer);
    made->step = step;
    if (made->is_first)
        put_header(made);
    *writer = made;
    return SLUICE_OK;
}

sluice_status sluice_tck_writer_create(sluice_new_file *file, const char *path, double step,
                                       sluice_tck_writer **writer) {
    return sluice_tck_writer_create_part(file, path, step, &(sluice_tck_part){0}, writer);
}

sluice_status sluice_tck_writer_add(const float *points, int64_t count, void *writer) {
    sluice_tck_writer *tck = writer;
    if (count < 1)
        return sluice_fail(SLUICE_ERROR_INPUT, "a streamline of %s has no point", tck->to.path);
    fwrite(points, POINT_BYTES, count, tck->to.stream);
    put_mark(tck, NAN);
    tck->count++;
    return file_stream_check(&tck->to);
}

static bool rewrite_header(sluice_tck_writer *writer) {
    off_t end = ftello(writer->to.stream);
    if (fseeko(writer->to.stream, 0, SEEK_SET) != 0)
        return false;
    put_header(writer);
    return fseeko(writer->to.stream, end, SEEK_SET) == 0;
}

sluice_status sluice_tck_writer_finish(sluice_tck_writer *writer) {
    if (!writer)
        return SLUICE_OK;
    if (writer->is_last)
        put_mark(writer, INFINITY);
    if (writer->is_first && !rewrite_header(writer))
        writer->to.error = errno;
    sluice_status status = file_stream_close(&writer->to);
    free(writer);
    return status;
}
