#include "scan.h"

#include "correlate/regions.h"
#include "exchange/choice.h"
#include "program.h"

#include <inttypes.h>
#include <out_of_memory.h>
#include <patterns.h>
#include <stdlib.h>
#include <string.h>

static sluice_status choose_path(scan *opened, const char *dataset) {
    sluice_input *input = opened->input;
    const char *file = sluice_input_file(input), *path = sluice_input_path(input);
    if (!path[1] && dataset)
        path = dataset;
    else if (!path[1] && sluice_input_find(input, "/matrix") != SLUICE_OBJECT_NONE)
        path = "/matrix";
    opened->path = path;
    if (matches("/states|/states/*", path))
        return REFUSAL("the states of %s were not fitted together with the other scans', so "
                       "their numbers mean other things; run sluice states on all the scans, list "
                       "those scans in the table, and give its output as --states",
                       file);
    if (matches("/series|/windows/*|/maps/window_*", path))
        return REFUSAL("%s:%s runs over time, which does not match between scans; compare "
                       "/variability, or states with --states",
                       file, path);
    if (asprintf(&opened->name, "%s%s%s", file, path[1] ? ":" : "", path[1] ? path : "") >= 0)
        return SLUICE_OK;
    opened->name = NULL;
    return out_of_memory();
}

static sluice_status open_sparse(scan *opened) {
    SLUICE_TRY(sluice_csr_open(opened->input, opened->path, &opened->sparse));
    const sluice_csr_form *stored = &opened->sparse.form;
    SLUICE_TRY(sluice_space_load(opened->input, stored->rows, &opened->sparse_space));
    sluice_type type = stored->type == SLUICE_F64 ? SLUICE_F64 : SLUICE_F32;
    opened->form = (scan_form){.extent = {type, 2, {stored->rows, stored->columns}},
                               .rows = stored->rows,
                               .columns = stored->columns,
                               .is_matrix = true,
                               .is_sparse = true,
                               .is_symmetric = stored->upper,
                               .space = opened->sparse_space};
    return SLUICE_OK;
}

static sluice_status open_dense(scan *opened, const sluice_input_options *options) {
    SLUICE_TRY(sluice_image_open(opened->name, SLUICE_IMAGE_OVERLAY, options, &opened->image));
    const sluice_image_info *info = sluice_image_describe(opened->image);
    scan_form *form = &opened->form;
    *form = (scan_form){.extent = {info->type, info->rank},
                        .columns = info->frames,
                        .is_matrix = info->rank == 2 && info->frames > 1 && !info->frame_names &&
                                     !matches("/maps/*", opened->path),
                        .space = sluice_image_space(opened->image)};
    memcpy(form->extent.shape, info->shape, sizeof info->shape);
    form->rows = sluice_space_describe(form->space)->rows;
    return SLUICE_OK;
}

static sluice_status read_targets(scan *opened) {
    scan_form *form = &opened->form;
    if (!form->is_matrix ||
        sluice_input_find(opened->input, "/target_voxels") == SLUICE_OBJECT_NONE)
        return SLUICE_OK;
    return sluice_space_load_targets(opened->input, form->space, form->columns, &form->targets);
}

/* Sluice's own maps are told apart by their paths. */
static sluice_status read_measure(scan *opened) {
    const char *path = opened->path;
    char *measure = NULL;
    int64_t fisher_z = 0;
    if (sluice_input_has_attribute(opened->input, path, "fisher_z"))
        SLUICE_TRY(sluice_input_get_integers(opened->input, path, "fisher_z", &fisher_z, 1));
    if (sluice_input_has_attribute(opened->input, path, "measure"))
        SLUICE_TRY(sluice_input_get_text(opened->input, path, "measure", &measure));
    bool is_named = matches("/maps/*|/variability|/fa|/md|/ad|/rd|/visits", path);
    snprintf(opened->measure, sizeof opened->measure, "%.40s%s%.30s%s", is_named ? path + 1 : "",
             is_named && measure ? " of " : "", measure ? measure : "",
             fisher_z ? " as Fisher z" : "");
    if (measure && !opened->form.is_sparse && joins_own_rows(&opened->form))
        opened->form.is_symmetric = matches("pearson|spearman|partial|covariance", measure);
    opened->is_correlation = measure && matches("pearson|spearman|partial", measure) &&
                             strcmp(path, "/variability") != 0;
    opened->is_fisher_z = fisher_z != 0;
    free(measure);
    return SLUICE_OK;
}

/* Counts by another rule, or of another number of samples, would differ for that reason alone. */
static sluice_status read_counting(scan *opened) {
    static const char *const rules[] = {"by", "normalised"};
    char *end = strchr(opened->measure, '\0');
    bool is_raw = true;
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        char *rule = NULL;
        if (!sluice_input_has_attribute(opened->input, opened->path, rules[i]))
            continue;
        SLUICE_TRY(sluice_input_get_text(opened->input, opened->path, rules[i], &rule));
        end += sprintf(end, ", %s %.20s", rules[i], rule);
        is_raw = i == 0 || strcmp(rule, "none") == 0;
        free(rule);
    }
    if (!is_raw || !sluice_input_has_attribute(opened->input, opened->path, "samples"))
        return SLUICE_OK;
    int64_t samples = 0;
    SLUICE_TRY(sluice_input_get_integers(opened->input, opened->path, "samples", &samples, 1));
    sprintf(end, ", of %" PRId64 " samples", samples);
    return SLUICE_OK;
}

sluice_status scan_open(const char *name, const char *dataset, const sluice_input_options *options,
                        scan *opened) {
    *opened = (scan){.path = ""};
    sluice_status status = sluice_input_open(name, options, &opened->input);
    if (status == SLUICE_ERROR_INPUT)
        return (opened->name = strdup(name)) ? open_dense(opened, options) : out_of_memory();
    SLUICE_TRY(status);
    SLUICE_TRY(choose_path(opened, dataset));
    SLUICE_TRY(is_sparse_matrix(opened->input, opened->path) ? open_sparse(opened)
                                                             : open_dense(opened, options));
    SLUICE_TRY(read_targets(opened));
    SLUICE_TRY(read_measure(opened));
    return read_counting(opened);
}

void scan_close(scan *opened) {
    sluice_csr_close(&opened->sparse);
    sluice_space_destroy(opened->sparse_space);
    sluice_image_close(opened->image);
    sluice_input_close(opened->input);
    sluice_space_destroy(opened->form.targets);
    free(opened->name);
    *opened = (scan){0};
}

static short_text describe_form(const scan_form *form) {
    short_text words;
    snprintf(words.text, sizeof words.text, "%s of %.60s%s",
             !form->is_matrix     ? "a map"
             : !form->is_sparse   ? "a dense matrix"
             : form->is_symmetric ? "a sparse upper triangle"
                                  : "a sparse matrix",
             format_shape(form->extent.rank, form->extent.shape).text,
             form->targets ? " with target voxels" : "");
    return words;
}

static sluice_status compare_rows(const scan *own, const scan *first) {
    const sluice_space_info *rows = sluice_space_describe(own->form.space);
    const sluice_space_info *expected = sluice_space_describe(first->form.space);
    if (rows->kind != SLUICE_SPACE_REGIONS || expected->kind != SLUICE_SPACE_REGIONS)
        return sluice_space_check_rows(own->form.space, own->name, first->form.space, first->name);
    return regions_compare(&(region_list){rows->rows, rows->labels, rows->names}, own->name,
                           &(region_list){expected->rows, expected->labels, expected->names},
                           first->name);
}

sluice_status scan_compare(const scan *own, const scan *first) {
    if (strcmp(own->measure, first->measure) != 0)
        return REFUSAL("the measure is %s in %s, but %s in %s; make all with the same options",
                       own->measure[0] ? own->measure : "not stated", own->name,
                       first->measure[0] ? first->measure : "not stated", first->name);
    SLUICE_TRY(compare_rows(own, first));
    short_text form = describe_form(&own->form), expected = describe_form(&first->form);
    if (strcmp(form.text, expected.text) != 0)
        return REFUSAL("%s is %s, but %s is %s; make all with the same options", own->name,
                       form.text, first->name, expected.text);
    if (!own->form.targets)
        return SLUICE_OK;
    return explain(
        "the columns differ, which are the rows of /target_voxels",
        sluice_space_check_rows(own->form.targets, own->name, first->form.targets, first->name));
}

bool voxel_of_row(const sluice_space *space, int64_t row, int32_t voxel[3]) {
    const sluice_space_info *where = space ? sluice_space_describe(space) : NULL;
    if (!where || (!where->voxels && where->kind != SLUICE_SPACE_GRID))
        return false;
    for (int64_t d = 2, rest = row; d >= 0; rest /= where->shape[d--])
        voxel[d] = where->voxels ? where->voxels[3 * row + d] : (int32_t)(rest % where->shape[d]);
    return voxel[0] >= 0;
}
