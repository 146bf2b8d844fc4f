#include "commands.h"
#include "generate/dwi_files.h"

static sluice_status generate(job *run, const void *arguments) {
    const sluice_dwi_phantom *phantom = &((const dwi_arguments *)arguments)->phantom;
    const dwi_plan *plan = NULL;
    SLUICE_TRY(plan_dwi(run, arguments, &plan));
    SLUICE_TRY(job_start(run, phantom->seed));
    job_summarise_result(run, "/dwi", 4, plan->extent.shape, type_name(plan->extent.type));
    SLUICE_TRY(add_gradient_files(run, plan));
    summarise_phantom(job_summary(run), plan, phantom);
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, subject_bytes(plan, phantom)));
    return save_subject(job_context(run), plan, phantom, job_output(run));
}

sluice_status run_generate_dwi(int argc, char **argv) {
    static const struct argp_option none[] = {{0}}; /* without it, argp hands on no input */
    static const struct argp parser = {
        .options = none,
        .children = dwi_options,
        .doc = "Write a diffusion phantom of any size: /dwi, the /mask of its bundles, an /atlas "
               "of their ends, and what is planted under /truth. Beside it go FSL's .bvals and "
               ".bvecs, and MRtrix's table as .b. Other seeds are other subjects.\v"
               "Example:\n"
               "  sluice generate dwi -o p.h5\n"
               "  sluice fibres p.h5 --bvals p.bvals --bvecs p.bvecs --mask p.h5:/mask -o f.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, generate};
    dwi_arguments asked = {0};
    return job_main(&kind, &asked, argc, argv);
}
