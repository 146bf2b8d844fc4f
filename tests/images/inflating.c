/* The team of inflaters, against what zlib was given. */
#include "byte_stream.h"
#include "cases.h"
#include "volumes.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

enum { BYTES = 9 << 20, THREADS = 5 };

/* Stretches of zeros, of noise in some of the bits, and of copies from up to a window back. */
static uint8_t *make_data(uint64_t seed) {
    uint8_t *data = calloc(BYTES, 1);
    for (int64_t at = 0; at < BYTES;) {
        int64_t kind = random_below(&seed, 4), back = 1 + random_below(&seed, WINDOW_BYTES);
        for (int64_t left = random_below(&seed, 3000); left > 0 && at < BYTES; left--, at++)
            data[at] = kind == 0                ? 0
                       : kind == 1 && at > back ? data[at - back]
                                                : (uint8_t)random_below(&seed, at % 2 ? 5 : 256);
    }
    return data;
}

static void save_gzip(const uint8_t *data, const char *mode, int flush, int64_t flush_bytes) {
    gzFile file = gzopen("a.gz", mode);
    for (int64_t at = 0; at < BYTES; at += flush_bytes) {
        gzwrite(file, data + at, (unsigned)(at + flush_bytes < BYTES ? flush_bytes : BYTES - at));
        gzflush(file, at + flush_bytes < BYTES ? flush : Z_NO_FLUSH);
    }
    gzclose(file);
}

/* `lead` is how far into the file the first byte took it, as a share of the whole. */
static sluice_status inflate_by_team(uint8_t *data, double *lead) {
    int64_t bytes = team_memory(THREADS, 7 << 20, BYTES);
    void *memory = malloc(bytes);
    byte_stream stream;
    ASSERT_OK(byte_stream_open("a.gz", &stream));
    stream.team = team_create(memory, bytes, THREADS, BYTES / (double)stream.file_bytes);
    sluice_status status = byte_stream_read(&stream, data, 1);
    *lead = (double)stream.inflater->offset / (double)stream.file_bytes;
    if (status == SLUICE_OK)
        status = byte_stream_read(&stream, data + 1, BYTES - 1);
    if (status == SLUICE_OK)
        status = byte_stream_verify(&stream);
    byte_stream_close(&stream);
    free(memory);
    return status;
}

void a_team_inflates_every_kind_of_gzip_stream(void) {
    static const struct {
        const char *mode;
        int flush, flush_bytes;
        bool is_shared;
    } kinds[] = {{"wb1", Z_NO_FLUSH, BYTES, true},   {"wb4", Z_SYNC_FLUSH, 128 << 10, true},
                 {"wb1R", Z_FINISH, 4 << 20, true},  {"wb1", Z_FINISH, 60000, false},
                 {"wb1F", Z_NO_FLUSH, BYTES, false}, {"wb0", Z_NO_FLUSH, BYTES, false}};
    uint8_t *data = make_data(9), *again = malloc(BYTES);
    for (size_t n = 0; n < COUNT(kinds); n++) {
        save_gzip(data, kinds[n].mode, kinds[n].flush, kinds[n].flush_bytes);
        double lead = 0;
        memset(again, 1, BYTES);
        ASSERT_OK(inflate_by_team(again, &lead));
        CU_ASSERT_EQUAL(memcmp(data, again, BYTES), 0);
        CU_ASSERT_EQUAL(lead > 0.12, kinds[n].is_shared);
    }
    free(data);
    free(again);
}

void a_team_notices_damage_anywhere(void) {
    uint8_t *data = make_data(10);
    save_gzip(data, "wb1", Z_NO_FLUSH, BYTES);
    uint64_t seed = 11;
    double lead = 0;
    for (int64_t at = file_size("a.gz"); at > 400000;) {
        at -= 1 + random_below(&seed, 400000);
        write_bytes("a.gz", at, "\x55\xaa\x33", 3);
        ASSERT_FAILS(inflate_by_team(data, &lead), SLUICE_ERROR_INPUT, "a.gz is ");
    }
    save_gzip(data, "wb1", Z_NO_FLUSH, BYTES);
    CU_ASSERT_EQUAL(truncate("a.gz", file_size("a.gz") / 2), 0);
    ASSERT_FAILS(inflate_by_team(data, &lead), SLUICE_ERROR_INPUT, "truncated");
    free(data);
}

void many_threads_give_the_same_rows(void) {
    sluice_context *usual = context;
    context = open_context(devices, "threads", "4", "host-memory", "40M", NULL);
    volume image = volume_new(30, 31, 32, 70);
    volume_randomise(&image, 12);
    memset(image.values, 0, sizeof *image.values * 70 * 1000);
    image.gzip_members = 1;
    volume_save(&image, "a.nii.gz");
    CU_ASSERT_EQUAL(check_rows(&image, "a.nii.gz", NULL), 30 * 31 * 32 - 1000);
    free(image.values);
    ASSERT_OK(sluice_context_destroy(context));
    context = usual;
}
