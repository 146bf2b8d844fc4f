/* Tells the formats apart. */
#include "image.h"

#include "hdf5_access.h"
#include "input_file.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

void image_set_repetition_time(sluice_image *image, double seconds) {
    if (seconds >= 0.01 && seconds < 100)
        image->info.repetition_time = round(seconds * 1e6) / 1e6; /* 1.35, not what f32 makes it */
    else if (seconds > 0)
        NOTE(image, "its TR of %g s is not used, since its unit must be wrong", seconds);
}

/* STEM.`ending`[.gz] if it exists and `name` is STEM.`own`[.gz]. A pair and its gzipped namesake
 * may hold different images, so the partner that is packed as `name` is comes first. */
static char *partner_of(const char *name, const char *own, const char *ending) {
    bool gzipped = has_ending(name, ".gz");
    int stem = (int)strlen(name) - (gzipped ? 7 : 4);
    if (stem < 0 || strncasecmp(name + stem, own, 4) != 0)
        return NULL;
    const char *packings[] = {name + stem + 4, gzipped ? "" : ".gz"};
    for (int p = 0; p < 2; p++) {
        char *partner = NULL;
        if (asprintf(&partner, "%.*s%s%s", stem, name, ending, packings[p]) < 0)
            return NULL;
        for (int i = stem + 1; i < stem + 4; i++)
            partner[i] = (char)(isupper(name[i]) ? toupper(partner[i]) : partner[i]);
        if (access(partner, F_OK) == 0)
            return partner;
        free(partner);
    }
    return NULL;
}

typedef enum { CONTENT_NIFTI, CONTENT_GZIPPED_OTHER, CONTENT_OTHER } content;

static sluice_status read_content(const char *name, content *found) {
    byte_stream stream;
    int32_t start = 0;
    int64_t got = 0;
    sluice_status status = byte_stream_open(name, &stream);
    if (status == SLUICE_OK)
        status = byte_stream_read_some(&stream, &start, sizeof start, &got);
    *found = nifti_version_of(&start) ? CONTENT_NIFTI
             : stream.inflater        ? CONTENT_GZIPPED_OTHER
                                      : CONTENT_OTHER;
    byte_stream_close(&stream);
    return status;
}

/* Negative if it cannot be read. */
static htri_t is_hdf5(const char *name) {
    hdf5_lock();
    htri_t found = H5Fis_hdf5(name);
    hdf5_unlock();
    return found;
}

bool sluice_image_is_likely(const char *name) {
    char *header = partner_of(name, ".img", ".hdr");
    content found = CONTENT_OTHER;
    sluice_status status = header ? SLUICE_OK : read_content(name, &found);
    bool likely = header || status == SLUICE_ERROR_INPUT || found == CONTENT_NIFTI ||
                  (status == SLUICE_OK && is_hdf5(name) > 0);
    free(header);
    return likely;
}

static sluice_status open_nifti(sluice_image *image) {
    byte_stream header;
    sluice_status status = byte_stream_open(image->header_file, &header);
    if (status == SLUICE_OK)
        status = nifti_open(image, &header);
    byte_stream_close(&header);
    return status;
}

static sluice_status open_file(sluice_image *image, const char *file, const char *path,
                               sluice_image_role role, const sluice_input_options *options) {
    char *header = partner_of(file, ".img", ".hdr"), *named = strdup(file);
    image->header_file = header ? header : named;
    image->data_file = header ? named : partner_of(file, ".hdr", ".img");
    if (!named)
        return out_of_memory();
    content found = CONTENT_OTHER;
    SLUICE_TRY(read_content(image->header_file, &found));
    if (found == CONTENT_NIFTI && path[1])
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is a NIfTI or CIFTI file, which has no datasets; leave out :%s",
                           file, path);
    if (found == CONTENT_NIFTI)
        return open_nifti(image);
    if (found == CONTENT_GZIPPED_OTHER)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is gzipped, but holds no NIfTI header; unpack it with gunzip", file);
    if (!is_hdf5(file))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s does not start as a NIfTI, CIFTI or HDF5 file does; convert it to "
                           "one of those, or copy it again if it was one",
                           file);
    return hdf5_image_open(image, role, options);
}

sluice_status sluice_image_open(const char *name, sluice_image_role role,
                                const sluice_input_options *options, sluice_image **image) {
    *image = NULL;
    sluice_image *made = calloc(1, sizeof *made);
    if (!made || !(made->name = strdup(name))) {
        free(made);
        return out_of_memory();
    }
    char *file = NULL, *path = NULL;
    sluice_status status = input_name_split(name, &file, &path);
    if (status == SLUICE_OK)
        status = open_file(made, file, path, role, options);
    free(file);
    free(path);
    if (status != SLUICE_OK) {
        sluice_image_close(made);
        return status;
    }
    if (made->label_keys && made->info.frames > 1)
        NOTE(made, "as an atlas or a mask, the first of its %d maps counts",
             (int)made->info.frames);
    made->info.name = made->name;
    made->info.frame_names = (const char *const *)made->frame_names;
    space_publish(made->space);
    *image = made;
    return SLUICE_OK;
}

void sluice_image_close(sluice_image *image) {
    if (!image)
        return;
    sluice_space_destroy(image->space);
    sluice_dataset_info_free(&image->dataset);
    free(image->name);
    free(image->frame_names);
    free(image->label_keys);
    free(image->label_names);
    free(image->header_file);
    free(image->data_file);
    free(image);
}

const sluice_image_info *sluice_image_describe(const sluice_image *image) {
    return &image->info;
}

const sluice_space *sluice_image_space(const sluice_image *image) {
    return image->space;
}

sluice_status sluice_image_visit_files(const sluice_image *image, sluice_file_visitor *visit,
                                       void *data) {
    if (image->dataset.file)
        return sluice_dataset_visit_files(&image->dataset, visit, data);
    SLUICE_TRY(visit(image->header_file, data));
    return visit(image->data_file, data);
}
