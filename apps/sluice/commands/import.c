#include "commands.h"
#include "exchange/fsl.h"
#include "exchange/image_input.h"
#include "parse.h"
#include "program.h"

#include <sluice/tables.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    const char *name, *reference;
    sluice_header header;
} import_arguments;

enum { OPTION_HEADER = FIRST_OPTION, OPTION_REFERENCE };

static error_t parse_option(int key, char *text, struct argp_state *state) {
    static const char *const headers[] = {[SLUICE_HEADER_YES] = "yes", [SLUICE_HEADER_NO] = "no"};
    import_arguments *asked = state->input;
    int choice = 0;
    switch (key) {
    case OPTION_HEADER:
        require_argument(state,
                         parse_choice("--header", text, headers, COUNT_OF(headers), &choice));
        asked->header = choice;
        return 0;
    case OPTION_REFERENCE:
        asked->reference = text;
        return 0;
    case ARGP_KEY_ARG:
        take_only_input(state, text, &asked->name);
        return 0;
    case ARGP_KEY_END:
        if (!asked->name)
            REFUSE_ARGUMENTS(state,
                             "give the image, table, bedpostx folder or .dot file to import");
        else if (asked->reference && !sluice_is_dot_name(asked->name))
            REFUSE_ARGUMENTS(state, "--reference is for .dot files; leave it out");
        return 0;
    default:
        return ARGP_ERR_UNKNOWN;
    }
}

static sluice_status free_table(void *table) {
    sluice_region_table_free(table);
    return SLUICE_OK;
}

static sluice_status import_table(job *run, const import_arguments *asked) {
    sluice_region_table *table = NULL;
    JOB_ALLOCATE(run, table, 1);
    SLUICE_TRY(job_defer(run, free_table, table));
    SLUICE_TRY(sluice_region_table_read(asked->name, asked->header, table));
    const int64_t as_written[] = {table->frames, table->regions};
    job_summarise_input(run, "table",
                        &(file_content){asked->name, NULL, 2, as_written, "text", NULL});
    SLUICE_TRY(job_spare_file(run, asked->name));
    SLUICE_TRY(job_start(run, 0));

    int64_t *labels = NULL;
    JOB_ALLOCATE(run, labels, table->regions);
    for (int64_t region = 0; region < table->regions; region++)
        labels[region] = region + 1;
    sluice_output *output = job_output(run);
    const sluice_extent series = {SLUICE_F64, 2, {table->regions, table->frames}};
    job_summarise_result(run, "/series", 2, series.shape, type_name(series.type));
    SLUICE_TRY(sluice_output_write(output, "/series", &series, table->values));
    if (table->names)
        SLUICE_TRY(sluice_output_write_strings(output, "/names", (const char *const *)table->names,
                                               table->regions));
    return sluice_output_write_list(output, "/labels", SLUICE_I64, table->regions, labels);
}

static sluice_status import_image(job *run, const char *name) {
    const sluice_image *image = NULL;
    SLUICE_TRY(job_open_image(run, "image", name, SLUICE_IMAGE_SERIES, &image));
    const sluice_image_info *info = sluice_image_describe(image);
    if (strcmp(info->format, "HDF5") == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is HDF5 already; give it to a command, or to sluice export", name);
    SLUICE_TRY(job_start(run, 0));
    const char *dataset = strstr(info->format, "series") ? "/series"
                          : strstr(info->format, "conn") ? "/matrix"
                                                         : "/image";
    sluice_extent extent = {.type = info->type, .rank = info->rank};
    memcpy(extent.shape, info->shape, sizeof info->shape);
    sluice_array *to = NULL;
    SLUICE_TRY(job_add_result(run, dataset, &extent, &to));
    SLUICE_TRY(sluice_image_save_description(image, job_output(run), dataset));
    SLUICE_TRY(job_show_progress(run, PROGRESS_BYTES_WRITTEN, extent_bytes(&extent)));
    return sluice_image_copy(job_context(run), image, to);
}

static sluice_status import(job *run, const void *arguments) {
    const import_arguments *asked = arguments;
    if (sluice_is_table_name(asked->name) && !sluice_image_is_likely(asked->name))
        return import_table(run, asked);
    if (asked->header != SLUICE_HEADER_AUTO)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "--header is for tables, and %s is none; leave it out", asked->name);
    struct stat found;
    if (stat(asked->name, &found) == 0 && S_ISDIR(found.st_mode))
        return import_bedpostx(run, asked->name);
    return sluice_is_dot_name(asked->name) ? import_dot(run, asked->name, asked->reference)
                                           : import_image(run, asked->name);
}

sluice_status run_import(int argc, char **argv) {
    static const struct argp_option options[] = {
        {"header", OPTION_HEADER, "yes|no", 0, "Whether a table's first row names its columns", 0},
        {"reference", OPTION_REFERENCE, "IMAGE", 0,
         "The grid of a .dot file's seeds, such as their mask", 0},
        {0}};
    static const struct argp parser = {
        .options = options,
        .parser = parse_option,
        .args_doc = "INPUT -o FILE",
        .doc = "Write a NIfTI image, a CIFTI file or a table of region time series as HDF5, with "
               "its geometry, names and TR. Commands treat the result as they do the original. A "
               "bedpostx folder becomes a fibres file, and a .dot file of probtrackx2 a sparse "
               "matrix.\v"
               "Example:\n"
               "  sluice generate bold --shape 12,12,8 -o phantom.h5\n"
               "  sluice export phantom.h5:/bold -o bold.nii.gz    # or your own scan\n"
               "  sluice import bold.nii.gz -o bold.h5"};
    static const job_kind kind = {&parser, WRITES_FILE, import};
    import_arguments asked = {0};
    return job_main(&kind, &asked, argc, argv);
}
