#include "image_input.h"

#include "program.h"

void take_only_input(const struct argp_state *state, const char *text, const char **name) {
    if (*name)
        REFUSE_ARGUMENTS(state, "'%s' is a second input; name the output with -o", text);
    *name = text;
}

static sluice_status close_image(void *image) {
    sluice_image_close(image);
    return SLUICE_OK;
}

sluice_status destroy_space(void *space) {
    sluice_space_destroy(space);
    return SLUICE_OK;
}

sluice_status job_open_image(job *run, const char *role, const char *name, sluice_image_role kind,
                             const sluice_image **image) {
    sluice_image *opened = NULL;
    SLUICE_TRY(sluice_image_open(name, kind, &job_options(run)->input, &opened));
    SLUICE_TRY(job_defer(run, close_image, opened));
    *image = opened;
    return job_note_image(run, role, opened);
}

sluice_status job_note_image(job *run, const char *role, const sluice_image *image) {
    const sluice_image_info *info = sluice_image_describe(image);
    job_summarise_input(
        run, role,
        &(file_content){info->name, NULL, info->rank, info->shape, info->stored_type, info->note});
    return sluice_image_visit_files(image, job_spare_visited, run);
}

sluice_status job_open_overlay(job *run, const char *role, const char *name,
                               const sluice_space *space, bool resample,
                               const sluice_image **image) {
    if (!name)
        return SLUICE_OK;
    SLUICE_TRY(explain(role, job_open_image(run, role, name, SLUICE_IMAGE_OVERLAY, image)));
    return explain(role, sluice_space_check_overlay(space, *image, resample));
}
