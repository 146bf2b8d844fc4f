#include "dwi_files.h"

#include "job/beside.h"
#include "program.h"
#include "text.h"

#include <inttypes.h>
#include <string.h>

static const char *const map_names[] = {[SLUICE_DWI_MASK] = "/mask",
                                        [SLUICE_DWI_ATLAS] = "/atlas",
                                        [SLUICE_DWI_DIRECTIONS] = "/truth/directions",
                                        [SLUICE_DWI_FRACTIONS] = "/truth/fractions",
                                        [SLUICE_DWI_BUNDLES] = "/truth/bundles"};

static sluice_status free_gradients(void *gradients) {
    sluice_gradients_free(gradients);
    return SLUICE_OK;
}

sluice_status plan_dwi(job *run, const dwi_arguments *asked, const dwi_plan **plan) {
    dwi_plan *made = NULL;
    JOB_ALLOCATE(run, made, 1);
    *plan = made;
    SLUICE_TRY(job_defer(run, free_gradients, &made->gradients));
    SLUICE_TRY(sluice_gradients_create(asked->shells, asked->shell_count, asked->directions,
                                       &made->gradients));
    made->extent = (sluice_extent){SLUICE_F32, 4, {[3] = made->gradients.count}};
    memcpy(made->extent.shape, asked->phantom.shape, sizeof asked->phantom.shape);
    return sluice_dwi_phantom_describe(&asked->phantom, &made->truth);
}

sluice_status add_gradient_files(job *run, const dwi_plan *plan) {
    static const struct {
        const char *role, *ending;
    } files[] = {[SLUICE_FSL_BVALS] = {"bvals", ".bvals"},
                 [SLUICE_FSL_BVECS] = {"bvecs", ".bvecs"},
                 [SLUICE_MRTRIX_TABLE] = {"grad", ".b"}};
    for (size_t form = 0; form < COUNT_OF(files); form++) {
        const char *path = NULL;
        sluice_new_file *file = NULL;
        SLUICE_TRY(job_name_beside(run, files[form].ending, &path));
        SLUICE_TRY(job_add_file(run, files[form].role, path, &file));
        SLUICE_TRY(sluice_gradients_write(&plan->gradients, form,
                                          (const double *)plan->truth.affine, file, path));
        summary_line(job_summary(run), files[form].role, "%s", path);
        summary_field(job_summary(run), files[form].role, json_text(path));
    }
    return SLUICE_OK;
}

static sluice_status save_connections(const sluice_dwi_truth *truth, sluice_output *output) {
    const char *names[SLUICE_MAX_BUNDLES];
    int64_t ends[2 * SLUICE_MAX_BUNDLES];
    for (int end = 0; end < 2 * truth->bundle_count; end++) {
        names[end / 2] = truth->names[end / 2];
        ends[end] = end + 1;
    }
    SLUICE_TRY(sluice_output_write_strings(output, "/truth/names", names, truth->bundle_count));
    return sluice_output_write(output, "/truth/connections",
                               &(sluice_extent){SLUICE_I64, 2, {truth->bundle_count, 2}}, ends);
}

sluice_status save_subject(sluice_context *context, const dwi_plan *plan,
                           const sluice_dwi_phantom *phantom, sluice_output *output) {
    SLUICE_TRY(sluice_output_write(output, "/affine", &(sluice_extent){SLUICE_F64, 2, {4, 4}},
                                   plan->truth.affine));
    SLUICE_TRY(save_connections(&plan->truth, output));
    sluice_array *array = NULL;
    SLUICE_TRY(sluice_output_add(output, context, "/dwi", &plan->extent, &array));
    SLUICE_TRY(
        destroy_after(sluice_generate_dwi(context, array, phantom, &plan->gradients), array));
    for (size_t map = 0; map < COUNT_OF(map_names); map++) {
        const sluice_extent extent = sluice_dwi_map_extent(phantom, map);
        SLUICE_TRY(sluice_output_add(output, context, map_names[map], &extent, &array));
        SLUICE_TRY(destroy_after(sluice_generate_dwi_map(context, array, phantom, map), array));
    }
    return SLUICE_OK;
}

double subject_bytes(const dwi_plan *plan, const sluice_dwi_phantom *phantom) {
    double bytes = extent_bytes(&plan->extent);
    for (size_t map = 0; map < COUNT_OF(map_names); map++) {
        const sluice_extent extent = sluice_dwi_map_extent(phantom, map);
        bytes += extent_bytes(&extent);
    }
    return bytes;
}

static void summarise_change(summary *said, const sluice_dwi_truth *truth, const char *label,
                             const char *name, double share) {
    for (int b = 0; name && b < truth->bundle_count; b++)
        if (strcmp(truth->names[b], name) == 0) {
            summary_line(said, label, "%s, between labels %d and %d, to %g", name, 2 * b + 1,
                         2 * b + 2, share);
            summary_field(said, label,
                          json_pack("{s:s, s:[i, i], s:f}", "bundle", name, "labels", 2 * b + 1,
                                    2 * b + 2, "share", share));
        }
}

void summarise_phantom(summary *said, const dwi_plan *plan, const sluice_dwi_phantom *phantom) {
    const sluice_dwi_truth *truth = &plan->truth;
    char names[sizeof truth->names] = "";
    for (int b = 0; b < truth->bundle_count; b++) {
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "%s%s", b ? ", " : "", truth->names[b]);
        summary_append(said, "bundles", json_string(truth->names[b]));
    }
    summary_line(said, "bundles", "%s", names);
    summarise_change(said, truth, "weakened", phantom->weakened, phantom->strength);
    summarise_change(said, truth, "thinned", phantom->thinned, phantom->thickness);
    summary_line(said, "values", "SNR %g%s, seed %" PRIu64, phantom->snr,
                 phantom->snr > 0 ? "" : " (no noise)", phantom->seed);
    summary_field(said, "snr", json_real(phantom->snr));
    summary_field(said, "seed", json_integer((json_int_t)phantom->seed));
}
