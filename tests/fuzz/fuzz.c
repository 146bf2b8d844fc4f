#include "fuzz.h"

#include <dirent.h>
#include <limits.h>
#include <nifti2_io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_VALUES = 1 << 12, KEPT_PATHS = 4 };

static char folder[PATH_MAX / 2];

bool fuzz_copy(const void *data, size_t count) {
    char *bytes = calloc(count + 1, 1);
    REQUIRE(bytes);
    bool is_accepted = fuzz(memcpy(bytes, data, count), count);
    free(bytes);
    return is_accepted;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t count) {
    fuzz_copy(data, count);
    return 0;
}

void report_finding(const char *what, const char *file, int line) {
    fprintf(stderr, "%s:%d: %s does not hold; the last error is: %s\n", file, line, what,
            sluice_last_error());
    abort();
}

bool accepted(sluice_status status) {
    REQUIRE(status == SLUICE_OK || (status == SLUICE_ERROR_INPUT && sluice_last_error()[0]));
    return status == SLUICE_OK;
}

static void remove_folder(void) {
    DIR *listing = opendir(folder);
    REQUIRE(listing);
    for (const struct dirent *entry; (entry = readdir(listing));)
        unlinkat(dirfd(listing), entry->d_name, 0);
    closedir(listing);
    rmdir(folder);
}

const char *scratch_path(const char *name) {
    static char paths[KEPT_PATHS][PATH_MAX];
    static unsigned next;
    if (!folder[0]) {
        const char *parent = getenv("TMPDIR");
        snprintf(folder, sizeof folder, "%s/sluice-fuzz-XXXXXX", parent ? parent : "/tmp");
        REQUIRE(mkdtemp(folder) && atexit(remove_folder) == 0);
    }
    char *path = paths[next++ % KEPT_PATHS];
    snprintf(path, PATH_MAX, "%s/%s", folder, name);
    return path;
}

const char *saved(const char *name, const void *bytes, size_t count) {
    const char *path = scratch_path(name);
    unlink(path); /* ext4 syncs a file that is truncated and written again */
    FILE *file = fopen(path, "we");
    REQUIRE(file && fwrite(bytes, 1, count, file) == count && fclose(file) == 0);
    return path;
}

char *next_part(char **rest, const char *separator) {
    char *part = *rest, *end = strstr(part, separator);
    *rest = end ? end + strlen(separator) : part + strlen(part);
    if (end)
        *end = '\0';
    return part;
}

sluice_context *fuzz_context(void) {
    static sluice_context *context;
    sluice_settings settings = sluice_settings_default();
    settings.devices = "cpu";
    settings.threads = 1;
    settings.host_memory = 256 << 20;
    REQUIRE(context || sluice_context_create(&settings, &context) == SLUICE_OK);
    return context;
}

static bool is_small(int rank, const int64_t *shape) {
    double count = 1;
    for (int d = 0; d < rank; d++)
        count *= (double)shape[d];
    return count > 0 && count <= MOST_VALUES;
}

bool read_array(sluice_array *array) {
    const sluice_extent *extent = sluice_array_extent(array);
    sluice_box box = {0};
    memcpy(box.hi, extent->shape, sizeof box.hi);
    sluice_tile tile;
    sluice_hold *hold = NULL;
    bool is_read = is_small(extent->rank, extent->shape) &&
                   accepted(sluice_array_acquire(array, &box, SLUICE_READ, &tile, &hold));
    if (is_read)
        sluice_array_release(hold);
    return accepted(sluice_array_destroy(array)) && is_read;
}

static bool read_values(const sluice_image *image) {
    sluice_context *context = fuzz_context();
    sluice_array *array = NULL;
    sluice_space *space = NULL;
    sluice_atlas atlas;
    bool is_read = accepted(sluice_image_read(context, image, &array)) && read_array(array);
    REQUIRE(sluice_space_create(image, &space) == SLUICE_OK);
    if (accepted(sluice_atlas_read(context, space, image, true, &atlas)))
        sluice_atlas_free(&atlas);
    if (accepted(sluice_image_read_rows(context, &image, 1, space, &array)))
        read_array(array);
    accepted(sluice_space_mask(context, space, image, true));
    sluice_space_destroy(space);
    return is_read;
}

bool read_image(const char *name) {
    bool is_read = false;
    for (int role = SLUICE_IMAGE_SERIES; role <= SLUICE_IMAGE_OVERLAY && !is_read; role++) {
        sluice_image *image = NULL;
        if (!accepted(sluice_image_open(name, role, NULL, &image)))
            continue;
        const sluice_image_info *info = sluice_image_describe(image);
        is_read = is_small(info->rank, info->shape) && read_values(image);
        sluice_image_close(image);
    }
    return is_read;
}

const sluice_image *sample_image(void) {
    static sluice_image *image;
    static const struct {
        nifti_1_header header;
        char rest[4 + 4 * 4 * 4 * 4];
    } file = {.header = {.sizeof_hdr = sizeof file.header,
                         .dim = {4, 4, 4, 4, 4},
                         .datatype = DT_UINT8,
                         .pixdim = {1, 1, 1, 1},
                         .magic = "n+1"}};
    REQUIRE(image || sluice_image_open(saved("sample.nii", &file, sizeof file), SLUICE_IMAGE_SERIES,
                                       NULL, &image) == SLUICE_OK);
    return image;
}
