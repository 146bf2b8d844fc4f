#include "commands.h"
#include "exchange/image_input.h"
#include "fibres/account.h"
#include "fibres/arguments.h"
#include "fibres/volumes.h"
#include "job/cards.h"
#include "program.h"
#include "report/fibre_planes.h"

#include <inttypes.h>

typedef struct {
    const sluice_image *dwi, *mask;
    sluice_space *space;
    sluice_gradients gradients;
    sluice_fibre_model model;
    sluice_fibre_summary fit;
} diffusion_scan;

static sluice_status free_gradients(void *gradients) {
    sluice_gradients_free(gradients);
    return SLUICE_OK;
}

static sluice_status read_gradients(job *run, const fibres_arguments *asked, diffusion_scan *scan) {
    sluice_gradients *table = &scan->gradients;
    const char *directions = asked->grad ? asked->grad : asked->bvecs;
    SLUICE_TRY(asked->grad
                   ? sluice_gradients_read_mrtrix(asked->grad, scan->dwi, table)
                   : sluice_gradients_read_fsl(asked->bvals, asked->bvecs, scan->dwi, table));
    SLUICE_TRY(job_defer(run, free_gradients, table));
    job_summarise_input(run, "gradients",
                        &(file_content){directions, NULL, 1, &table->count, "text", table->note});
    SLUICE_TRY(job_spare_file(run, directions));
    if (asked->bvals)
        SLUICE_TRY(job_spare_file(run, asked->bvals));
    scan->model = (sluice_fibre_model){table->b_values, table->directions, (int)asked->most_fibres,
                                       .skips_noise = !asked->mask};
    return explain(directions, sluice_plan_fibres(&scan->model, table->count, &scan->fit));
}

static sluice_status describe_scan(job *run, const fibres_arguments *asked, diffusion_scan *scan) {
    SLUICE_TRY(job_open_image(run, "DWI", asked->dwi, SLUICE_IMAGE_SERIES, &scan->dwi));
    const sluice_image_info *info = sluice_image_describe(scan->dwi);
    if (info->rank != 4)
        return REFUSAL("%s has %d axes; give the 4-D image with a volume for each gradient",
                       info->name, info->rank);
    SLUICE_TRY(read_gradients(run, asked, scan));
    SLUICE_TRY(sluice_space_create(scan->dwi, &scan->space));
    SLUICE_TRY(job_defer(run, destroy_space, scan->space));
    return job_open_overlay(run, "mask", asked->mask, scan->space, asked->resample, &scan->mask);
}

static double flops_of(const diffusion_scan *scan) {
    return (double)sluice_space_describe(scan->space)->rows * scan->fit.voxel_flops;
}

static sluice_status fit_scan(job *run, diffusion_scan *scan, sluice_array *signal,
                              sluice_array **fits) {
    const sluice_extent extent = {
        SLUICE_F32, 2, {sluice_space_describe(scan->space)->rows, SLUICE_FIT_COLUMNS}};
    SLUICE_TRY(sluice_array_scratch(job_context(run), &extent, fits));
    SLUICE_TRY(job_own_array(run, *fits));
    job_end_phase(run, "read");
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, flops_of(scan)));
    return sluice_fit_fibres(job_context(run), signal, &scan->model, *fits, &scan->fit);
}

static sluice_status work(job *run, const void *arguments) {
    const fibres_arguments *asked = arguments;
    diffusion_scan *scan = NULL;
    JOB_ALLOCATE(run, scan, 1);
    SLUICE_TRY(describe_scan(run, asked, scan));
    SLUICE_TRY(job_start(run, 0));
    job_draw_with(run, fibre_planes_plot);
    SLUICE_TRY(job_show_progress(run, PROGRESS_FLOPS, 0));
    if (scan->mask)
        SLUICE_TRY(sluice_space_mask(job_context(run), scan->space, scan->mask, asked->resample));
    SLUICE_TRY(open_cards_meanwhile(run, flops_of(scan)));
    sluice_array *signal = NULL, *fits = NULL;
    SLUICE_TRY(sluice_image_read_rows(job_context(run), &scan->dwi, 1, scan->space, &signal));
    SLUICE_TRY(destroy_after(fit_scan(run, scan, signal, &fits), signal));
    job_end_phase(run, "fit");
    const int64_t *outcomes = scan->fit.outcomes;
    if (outcomes[SLUICE_VOXEL_FITTED] + outcomes[SLUICE_VOXEL_MENDED] == 0)
        return REFUSAL("no voxel of %s can be fitted: %" PRId64 " are noise, and %" PRId64
                       " have too few positive values; check that the b-values are in the order of "
                       "its volumes, and %s",
                       asked->dwi, outcomes[SLUICE_VOXEL_NOISE], outcomes[SLUICE_VOXEL_UNUSABLE],
                       scan->mask ? "that the mask is on the brain" : "give --mask");
    summarise_fit(job_summary(run), &scan->gradients, sluice_space_describe(scan->space),
                  scan->model.most_fibres, &scan->fit);
    SLUICE_TRY(save_fits(run, sluice_space_describe(scan->space), fits));
    SLUICE_TRY(sluice_space_save(sluice_image_space(scan->dwi), job_output(run)));
    job_end_phase(run, "write");
    return SLUICE_OK;
}

sluice_status run_fibres(int argc, char **argv) {
    static const job_kind kind = {&fibres_argp, READS_FILES | WRITES_FILE, work};
    fibres_arguments asked = {.most_fibres = SLUICE_MAX_FIBRES};
    return job_main(&kind, &asked, argc, argv);
}
