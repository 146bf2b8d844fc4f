#include "inputs.h"

#include "exchange/image_input.h"
#include "voxels.h"

#include <string.h>
#include <sys/stat.h>

static const double mrtrix_reach = 4; /* millimetres, or voxels if those are smaller */
static const double most_reach = 10;  /* voxels */

static sluice_status release_study(void *object) {
    track_study *study = object;
    sluice_atlas_free(&study->atlas);
    sluice_space_destroy(study->grid);
    sluice_fibre_volumes_close(&study->fibres);
    return SLUICE_OK;
}

static sluice_status open_overlay(track_study *study, const char *role, const char *name,
                                  overlay *opened) {
    opened->role = role;
    return job_open_overlay(study->run, role, name, study->grid, study->asked->resample,
                            &opened->image);
}

static double given_or(double given, double usual) {
    return isnan(given) ? usual : given;
}

static sluice_status settle_limits(track_study *study) {
    const track_arguments *asked = study->asked;
    const sluice_track_limits *given = &asked->limits;
    const sluice_track_limits usual = sluice_track_limits_default(&study->tracking.field);
    sluice_track_limits *limits = &study->tracking.limits;
    *limits = (sluice_track_limits){given_or(given->step, usual.step),
                                    given_or(given->max_angle, usual.max_angle),
                                    given_or(given->min_length, usual.min_length),
                                    given_or(given->max_length, usual.max_length),
                                    given_or(given->min_fraction, usual.min_fraction)};
    double edge = shortest_edge(*study->fibres.affine);
    study->reach =
        given_or(asked->reach, asked->rule == SLUICE_BY_ENDS ? mrtrix_reach * fmin(1, edge) : 0);
    if (study->reach > most_reach * edge)
        return REFUSAL("--reach is %g mm; give at most %g voxels of %s, which is %g mm",
                       study->reach, most_reach, asked->fibres, most_reach * edge);
    return SLUICE_OK;
}

static sluice_status open_fibres(track_study *study) {
    sluice_fibre_volumes *fibres = &study->fibres;
    sluice_fibre_field *field = &study->tracking.field;
    struct stat kind;
    if (stat(study->asked->fibres, &kind) == 0 && S_ISDIR(kind.st_mode))
        return REFUSAL("%s is a folder; if it is bedpostx's, make a fibres file of it with sluice "
                       "import",
                       study->asked->fibres);
    SLUICE_TRY(
        sluice_fibre_volumes_open(study->asked->fibres, &job_options(study->run)->input, fibres));
    SLUICE_TRY(job_note_image(study->run, "fibres", fibres->image));
    memcpy(field->shape, fibres->shape, sizeof field->shape);
    memcpy(field->affine, fibres->affine, sizeof field->affine);
    field->fibre_count = fibres->fibre_count;
    study->cells = field->shape[0] * field->shape[1] * field->shape[2];
    return sluice_space_create(fibres->image, &study->grid);
}

sluice_status open_study(job *run, const track_arguments *asked, track_study **study) {
    track_study *made = NULL;
    JOB_ALLOCATE(run, made, 1);
    *made = (track_study){.run = run,
                          .asked = asked,
                          .tracking = {.samples = asked->samples,
                                       .random_seed = asked->seed,
                                       .waypoints = made->waypoint_masks,
                                       .waypoint_count = asked->waypoint_count}};
    *study = made;
    SLUICE_TRY(job_defer(run, release_study, made));
    SLUICE_TRY(open_fibres(made));
    SLUICE_TRY(settle_limits(made));
    SLUICE_TRY(open_overlay(made, "seed mask", asked->seeds, &made->seeds));
    SLUICE_TRY(open_overlay(made, "target mask", asked->targets, &made->targets));
    SLUICE_TRY(open_overlay(made, "stop mask", asked->stop, &made->stop));
    SLUICE_TRY(open_overlay(made, "exclusion", asked->exclude, &made->exclude));
    for (int i = 0; i < asked->waypoint_count; i++)
        SLUICE_TRY(open_overlay(made, "waypoint", asked->waypoints[i], &made->waypoints[i]));
    return open_overlay(made, "atlas", asked->atlas, &made->labels);
}

/* Leaves `mask` alone if it is not given. `values` is room for a volume. */
static sluice_status read_mask(const track_study *study, const overlay *source, double *values,
                               const uint8_t **mask) {
    if (!source->image)
        return SLUICE_OK;
    uint8_t *inside = NULL;
    bool any = false, is_reached = false;
    JOB_ALLOCATE(study->run, inside, study->cells);
    SLUICE_TRY(sluice_space_sample(job_context(study->run), study->grid, source->image,
                                   study->asked->resample, values));
    for (int64_t voxel = 0; voxel < study->cells; voxel++) {
        any |= inside[voxel] = values[voxel] != 0 && !isnan(values[voxel]);
        is_reached |= inside[voxel] && has_fibre(study, voxel);
    }
    *mask = inside;
    const char *name = sluice_image_describe(source->image)->name;
    if (!any)
        return REFUSAL("%s: %s is zero or NaN throughout the grid of %s; check that they are in "
                       "the same space, or leave it out",
                       source->role, name, study->asked->fibres);
    if (is_reached)
        return SLUICE_OK;
    if (source != &study->stop && source != &study->exclude)
        return REFUSAL("%s: no voxel of %s has a fibre in %s, so the matrix would be empty; check "
                       "that they are in the same space, or fit the fibres in a wider mask",
                       source->role, name, study->asked->fibres);
    print_message("warning: %s: no voxel of %s has a fibre, so no streamline enters it",
                  source->role, name);
    return SLUICE_OK;
}

static sluice_status list_voxels(const track_study *study, const overlay *source, double *values,
                                 const int64_t **voxels, int64_t *count) {
    const uint8_t *mask = NULL;
    int64_t *list = NULL;
    SLUICE_TRY(read_mask(study, source, values, &mask));
    JOB_ALLOCATE(study->run, list, study->cells);
    for (int64_t voxel = 0; voxel < study->cells; voxel++)
        if (mask ? mask[voxel] : has_fibre(study, voxel))
            list[(*count)++] = voxel;
    *voxels = list;
    return SLUICE_OK;
}

static sluice_status read_masks(track_study *study) {
    sluice_tracking *tracking = &study->tracking;
    sluice_tracks *tracks = &study->tracks;
    double *values = NULL;
    JOB_ALLOCATE(study->run, values, study->cells);
    SLUICE_TRY(list_voxels(study, &study->seeds, values, &tracking->seeds, &tracking->seed_count));
    SLUICE_TRY(read_mask(study, &study->stop, values, &tracking->stop));
    SLUICE_TRY(read_mask(study, &study->exclude, values, &tracking->exclude));
    for (int i = 0; i < tracking->waypoint_count; i++)
        SLUICE_TRY(read_mask(study, &study->waypoints[i], values, &study->waypoint_masks[i]));
    if (!study->labels.image)
        return list_voxels(study, &study->targets, values, &tracks->targets, &tracks->target_count);
    return explain("atlas",
                   sluice_atlas_read(job_context(study->run), study->grid, study->labels.image,
                                     study->asked->resample, &study->atlas));
}

sluice_status read_study(track_study *study) {
    sluice_tracking *tracking = &study->tracking;
    SLUICE_TRY(sluice_fibre_volumes_read(job_context(study->run), &study->fibres,
                                         sluice_track_room(tracking)));
    tracking->field.directions = study->fibres.directions;
    tracking->field.fractions = study->fibres.fractions;
    tracking->field.dispersions = study->fibres.dispersions;
    SLUICE_TRY(read_masks(study));
    for (int64_t i = 0; i < tracking->seed_count; i++)
        study->live_seeds += has_fibre(study, tracking->seeds[i]);
    return SLUICE_OK;
}
