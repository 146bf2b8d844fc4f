/* bedpostx's means as a fibres file. Its dispersion, 1 less the largest eigenvalue of the samples'
 * mean dyad, is their mean squared sine. */
#include "boxes.h"
#include "budget.h"
#include "fsl_axes.h"
#include "fsl_files.h"
#include "images/gather.h"
#include "images/values.h"

enum { DYADS, FRACTION, DISPERSION, PARTS };
static const char *const names[PARTS][2] = {
    {"dyads", ""}, {"mean_f", "samples"}, {"dyads", "_dispersion"}};

static const double rounding = 0.01;

static sluice_status add_image(sluice_bedpostx *results, const char *folder, const char *name,
                               int frames) {
    sluice_image **image = &results->images[results->image_count++];
    SLUICE_TRY(fsl_image_open(image, "%s/%s", folder, name));
    if (!*image)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has no %s.nii.gz; copy it there, or let bedpostx finish", folder,
                           name);
    const sluice_image *mask = results->images[0];
    if (!(*image)->space->whole_grid || (*image)->info.frames != frames)
        return sluice_fail(
            SLUICE_ERROR_INPUT,
            "%s is not an image of %d volume%s; copy it again from bedpostx's results",
            (*image)->name, frames, frames > 1 ? "s" : "");
    if (!grids_agree(mask->space, (*image)->space))
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is not on the grid of its mask; take all files from one run of "
                           "bedpostx\n  mask:  %s\n  image: %s",
                           (*image)->name, space_in_words(mask->space).text,
                           space_in_words((*image)->space).text);
    return SLUICE_OK;
}

/* The last that has any of its files, so that one which is missing does not pass unseen. */
static sluice_status count_fibres(const char *folder, int *count) {
    for (int i = 0; i < (SLUICE_FIBRE_SLOTS + 1) * PARTS; i++) {
        sluice_image *image = NULL;
        const char *const *name = names[i % PARTS];
        SLUICE_TRY(fsl_image_open(&image, "%s/%s%d%s", folder, name[0], i / PARTS + 1, name[1]));
        *count = image ? i / PARTS + 1 : *count;
        sluice_image_close(image);
    }
    if (*count > SLUICE_FIBRE_SLOTS)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has more than %d fibres in a voxel; run bedpostx with -n %d", folder,
                           SLUICE_FIBRE_SLOTS, SLUICE_FIBRE_SLOTS);
    return SLUICE_OK;
}

static sluice_status open_images(const char *given, sluice_bedpostx *results) {
    char folder[PATH_MAX];
    SLUICE_TRY(find_bedpostx_folder(given, &folder));
    SLUICE_TRY(count_fibres(folder, &results->fibre_count));
    SLUICE_TRY(add_image(results, folder, "nodif_brain_mask", 1));
    for (int i = 0; i < results->fibre_count * PARTS; i++) {
        char name[32] = "";
        APPEND(name, "%s%d%s", names[i % PARTS][0], i / PARTS + 1, names[i % PARTS][1]);
        SLUICE_TRY(add_image(results, folder, name, i % PARTS == DYADS ? 3 : 1));
    }
    return SLUICE_OK;
}

sluice_status sluice_bedpostx_open(const char *folder, sluice_bedpostx *results) {
    *results = (sluice_bedpostx){0};
    sluice_status status = open_images(folder, results);
    if (status != SLUICE_OK)
        sluice_bedpostx_close(results);
    return status;
}

void sluice_bedpostx_close(sluice_bedpostx *results) {
    for (int i = 0; i < results->image_count; i++)
        sluice_image_close(results->images[i]);
    *results = (sluice_bedpostx){0};
}

/* Into one slot of each row. */
static sluice_status read_slot(sluice_context *context, const sluice_image *image,
                               sluice_space *space, float *first) {
    sluice_array *rows = NULL;
    SLUICE_TRY(sluice_image_read_rows(context, &image, 1, space, &rows));
    sluice_tile tile;
    sluice_hold *hold = NULL;
    sluice_status status = sluice_array_acquire(rows, NULL, SLUICE_READ, &tile, &hold);
    int64_t width = image->info.frames;
    for (int64_t row = 0; status == SLUICE_OK && row < space->info.rows; row++)
        for (int64_t d = 0; d < width; d++)
            first[row * SLUICE_FIBRE_SLOTS * width + d] =
                (float)cells_value(&(cells){.data = tile.data, .type = tile.type},
                                   row * tile.strides[0] + d * tile.strides[1]);
    sluice_array_release(hold);
    array_drop(rows);
    return status;
}

typedef struct {
    double direction[3], fraction, dispersion;
} fibre;

static sluice_status check_fibre(sluice_image *const *images, const int32_t *voxel,
                                 const fibre *found) {
    static const char *const wanted[PARTS] = {"a length of 1", "0 to 1", "0 to 1"};
    const double values[PARTS] = {length_of(found->direction), found->fraction, found->dispersion};
    for (int part = 0; part < PARTS; part++)
        if (values[part] < (part == DYADS) - rounding || values[part] > 1 + rounding)
            return sluice_fail(SLUICE_ERROR_INPUT,
                               "%s has %g at voxel (%d, %d, %d), where bedpostx writes %s; take "
                               "its own results, unscaled and not resampled",
                               sluice_image_describe(images[part])->name, values[part], voxel[0],
                               voxel[1], voxel[2], wanted[part]);
    return SLUICE_OK;
}

/* Turns a row's fibres into world axes, and sorts them. */
static sluice_status settle_row(sluice_bedpostx *results, const nifti_dmat33 *axes,
                                const int32_t *voxel, float *const *row) {
    fibre sorted[SLUICE_FIBRE_SLOTS] = {0};
    int count = 0;
    for (int64_t slot = 0; slot < results->fibre_count; slot++) {
        const float *dyad = row[DYADS] + 3 * slot;
        fibre next = {{dyad[0], dyad[1], dyad[2]}, row[FRACTION][slot], row[DISPERSION][slot]};
        double length = length_of(next.direction);
        bool is_lost = isnan(length + next.fraction + next.dispersion) || length == 0;
        results->left_out += is_lost && next.fraction != 0;
        if (is_lost || next.fraction == 0)
            continue;
        SLUICE_TRY(check_fibre(results->images + 1 + PARTS * slot, voxel, &next));
        turn_direction(axes, next.direction);
        int place = count;
        for (; place > 0 && sorted[place - 1].fraction < next.fraction; place--)
            sorted[place] = sorted[place - 1];
        if (next.fraction > 0)
            sorted[place] = next;
        count += next.fraction > 0;
    }
    results->voxels += count > 0;
    for (int slot = 0; slot < SLUICE_FIBRE_SLOTS; slot++) {
        for (int d = 0; d < 3; d++)
            row[DYADS][3 * slot + d] = (float)sorted[slot].direction[d];
        row[FRACTION][slot] = (float)sorted[slot].fraction;
        row[DISPERSION][slot] = (float)fmin(1, fmax(0, sorted[slot].dispersion));
    }
    return SLUICE_OK;
}

static sluice_status import(sluice_context *context, sluice_bedpostx *results, sluice_space *space,
                            host_room *room, sluice_output *output) {
    SLUICE_TRY(sluice_space_mask(context, space, results->images[0], false));
    int64_t slots = space->info.rows * SLUICE_FIBRE_SLOTS;
    /* The rows of one image, and a volume of it before and after its conversion. */
    int64_t spare = (3 * space->info.rows + 2 * space->places) * (int64_t)sizeof(double);
    float *parts[PARTS];
    SLUICE_TRY(take_fibre_room(context, slots, spare, results->images[0]->name, room, parts));
    for (int i = 0; i < results->fibre_count * PARTS; i++) {
        const sluice_image *image = results->images[1 + i];
        SLUICE_TRY(
            read_slot(context, image, space, parts[i % PARTS] + i / PARTS * image->info.frames));
    }
    const nifti_dmat33 axes = fsl_axes_of_grid(space);
    results->voxels = results->left_out = 0;
    for (int64_t row = 0, at = 0; at < slots; row++, at += SLUICE_FIBRE_SLOTS)
        SLUICE_TRY(settle_row(
            results, &axes, space->voxels + 3 * row,
            (float *[]){parts[DYADS] + 3 * at, parts[FRACTION] + at, parts[DISPERSION] + at}));
    if (results->voxels == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "no voxel within %s has a fibre; check bedpostx's logs",
                           results->images[0]->name);
    return sluice_fibre_rows_save(
        context, space, &(sluice_fibre_rows){parts[DYADS], parts[FRACTION], parts[DISPERSION]},
        output);
}

sluice_status sluice_bedpostx_import(sluice_context *context, sluice_bedpostx *results,
                                     sluice_output *output) {
    sluice_space *space = NULL;
    SLUICE_TRY(sluice_space_create(results->images[0], &space));
    host_room room = {0};
    sluice_status status = import(context, results, space, &room, output);
    host_room_give_back(&room);
    sluice_space_destroy(space);
    return status;
}
