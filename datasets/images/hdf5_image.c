/* A dataset as an image, and an image's description beside a dataset. */
#include "boxes.h"
#include "image.h"
#include "results/reader.h"

#include <patterns.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRAME_NAMES "/space/frame_names"
#define LABEL_KEYS "/space/label_keys"
#define LABEL_NAMES "/space/label_names"
#define MINC_ROOT "/minc-2.0/"
#define REPETITION_TIME "repetition_time"

/* These describe an image, its parcels or a phantom's truth, and are never the image itself. */
static bool is_description(const char *path) {
    return strcmp(path, "/affine") == 0 || strcmp(path, "/voxels") == 0 ||
           strcmp(path, "/target_affine") == 0 || strcmp(path, "/target_voxels") == 0 ||
           strncmp(path, "/space/", strlen("/space/")) == 0 ||
           strncmp(path, "/parcels/", strlen("/parcels/")) == 0 ||
           strncmp(path, "/truth/", strlen("/truth/")) == 0;
}

/* Their rows are no places, even if there are as many. */
static bool is_placeless(const char *path) {
    return matches("/affine|/windows/run|/windows/start|/windows/frames|/states/windows|"
                   "/frames/latency|/frames/dropped",
                   path);
}

static int64_t count_candidates(const sluice_dataset_list *list, int rank, const char **path) {
    int64_t count = 0;
    for (int64_t i = 0; i < list->count; i++) {
        const sluice_dataset_info *entry = &list->datasets[i];
        if (entry->content == SLUICE_CONTENT_UNKNOWN ||
            (entry->content == SLUICE_CONTENT_NUMBERS && entry->rank == rank && !entry->is_alias &&
             !is_description(entry->path))) {
            *path = entry->path;
            count++;
        }
    }
    return count;
}

static sluice_status choose_dataset(sluice_image *image, sluice_input *input,
                                    sluice_image_role role, const sluice_input_options *options) {
    static const int ranks[][5] = {
        [SLUICE_IMAGE_SERIES] = {4, 2}, [SLUICE_IMAGE_OVERLAY] = {3, 1, 4, 2}};
    const char *path = sluice_input_path(input);
    if (sluice_input_find(input, path) != SLUICE_OBJECT_GROUP)
        return sluice_input_describe(input, path, SLUICE_ANY_RANK, &image->dataset);
    sluice_dataset_list list;
    SLUICE_TRY(sluice_dataset_list_read(image->name, options, &list));
    const int *rank = ranks[role];
    int64_t count = 0;
    while (*rank && (count = count_candidates(&list, *rank, &path)) == 0)
        rank++;
    /* With none or several, that call fails and lists them. */
    sluice_status status =
        sluice_input_describe(input, count == 1 ? path : sluice_input_path(input),
                              count ? *rank : ranks[role][0], &image->dataset);
    sluice_dataset_list_free(&list);
    return status;
}

static bool fits_f32(const sluice_dataset_info *dataset) {
    static const char *const narrow[] = {"i8", "u8", "i16", "u16", "bool"};
    for (size_t i = 0; i < sizeof narrow / sizeof narrow[0]; i++)
        if (strncmp(dataset->stored_type, narrow[i], strlen(narrow[i])) == 0)
            return !dataset->note[0];
    return dataset->type == SLUICE_F32;
}

static sluice_status read_repetition_time(sluice_image *image, sluice_input *input) {
    const char *path = image->dataset.path;
    if (!sluice_input_has_attribute(input, path, REPETITION_TIME))
        path = "/";
    double seconds = 0;
    if (sluice_input_has_attribute(input, path, REPETITION_TIME))
        SLUICE_TRY(sluice_input_get_reals(input, path, REPETITION_TIME, &seconds, 1));
    image_set_repetition_time(image, seconds);
    return SLUICE_OK;
}

static sluice_status read_names(sluice_image *image, sluice_input *input) {
    int64_t count = image->info.frames;
    bool by_seed = count > 1 && strcmp(image->dataset.path, "/maps/seed") == 0;
    const char *names = by_seed ? "/seeds" : FRAME_NAMES;
    if (sluice_input_find(input, names) != SLUICE_OBJECT_NONE)
        SLUICE_TRY(sluice_input_read_strings(input, names, &image->frame_names, &count));
    if (count != image->info.frames) {
        free(image->frame_names);
        image->frame_names = NULL;
    }
    sluice_extent keys = {0};
    if (sluice_input_find(input, LABEL_KEYS) != SLUICE_OBJECT_NONE) {
        SLUICE_TRY(sluice_input_read(input, LABEL_KEYS, 1, SLUICE_I64, &keys,
                                     (void **)&image->label_keys));
        SLUICE_TRY(sluice_input_read_strings(input, LABEL_NAMES, &image->label_names,
                                             &image->label_count));
    }
    if (keys.shape[0] != image->label_count)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "the names under /space do not fit %s; import the file again",
                           image->name);
    return SLUICE_OK;
}

static sluice_status read_description(sluice_image *image, sluice_input *input) {
    const sluice_dataset_info *dataset = &image->dataset;
    sluice_image_info *info = &image->info;
    free(image->name);
    if (asprintf(&image->name, "%s:%s", dataset->file, dataset->path) < 0) {
        image->name = NULL;
        return out_of_memory();
    }
    /* Its time comes first, and each slice has a scale of its own. */
    if (strncmp(dataset->path, MINC_ROOT, strlen(MINC_ROOT)) == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is a MINC image; convert it to NIfTI, as with mnc2nii or nibabel",
                           dataset->file);
    int axes = dataset->rank >= 3 ? 3 : 1;
    if (dataset->rank < 1 || dataset->rank > 4 ||
        shape_elements(dataset->rank, dataset->shape) < 1 ||
        shape_elements(axes, dataset->shape) > MAX_PLACES)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is no image; give a dataset of 1 to 4 axes that is not empty and "
                           "has at most 2^28 voxels or rows",
                           image->name);
    SLUICE_TRY(check_size_is_stored(input, dataset->path));
    info->format = "HDF5";
    info->rank = dataset->rank;
    memcpy(info->shape, dataset->shape, dataset->rank * sizeof info->shape[0]);
    info->frames = dataset->rank > axes ? dataset->shape[axes] : 1;
    info->type = fits_f32(dataset) ? SLUICE_F32 : SLUICE_F64;
    APPEND(info->stored_type, "%s", dataset->stored_type);
    APPEND(info->note, "%s", dataset->note);
    SLUICE_TRY(axes == 1 && is_placeless(dataset->path)
                   ? space_new(SLUICE_SPACE_ROWS, dataset->shape[0], &image->space)
                   : space_read(input, axes, dataset->shape, &image->space));
    SLUICE_TRY(read_repetition_time(image, input));
    return read_names(image, input);
}

sluice_status hdf5_image_open(sluice_image *image, sluice_image_role role,
                              const sluice_input_options *options) {
    sluice_input *input = NULL;
    SLUICE_TRY(sluice_input_open(image->name, options, &input));
    sluice_status status = choose_dataset(image, input, role, options);
    if (status == SLUICE_OK)
        status = read_description(image, input);
    sluice_input_close(input);
    return status;
}

sluice_status sluice_image_save_description(const sluice_image *image, sluice_output *output,
                                            const char *dataset) {
    const sluice_space_info *space = &image->space->info;
    SLUICE_TRY(sluice_space_save(image->space, output));
    if (space->labels)
        SLUICE_TRY(
            sluice_output_write_list(output, "/labels", SLUICE_I64, space->rows, space->labels));
    if (space->names)
        SLUICE_TRY(sluice_output_write_strings(output, "/names", space->names, space->rows));
    if (image->frame_names)
        SLUICE_TRY(sluice_output_write_strings(output, FRAME_NAMES, image->info.frame_names,
                                               image->info.frames));
    if (image->label_keys) {
        SLUICE_TRY(sluice_output_write_list(output, LABEL_KEYS, SLUICE_I64, image->label_count,
                                            image->label_keys));
        SLUICE_TRY(sluice_output_write_strings(
            output, LABEL_NAMES, (const char *const *)image->label_names, image->label_count));
    }
    if (image->info.repetition_time == 0)
        return SLUICE_OK;
    return sluice_output_set_real(output, dataset, REPETITION_TIME, image->info.repetition_time);
}
