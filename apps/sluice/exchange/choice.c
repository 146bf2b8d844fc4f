#include "choice.h"

#include "program.h"
#include "units.h"

#include <limits.h>
#include <patterns.h>
#include <string.h>

enum { MAX_LISTED = 12 };

sluice_status choose_kind(const char *output, const export_kind **kind) {
    static const export_kind kinds[] = {
        {"*.dscalar.nii", SLUICE_CIFTI_SCALARS, false, false, false},
        {"*.dtseries.nii", SLUICE_CIFTI_SERIES, false, false, false},
        {"*.dconn.nii", SLUICE_CIFTI_CONNECTIVITY, false, false, false},
        {"*.pscalar.nii", SLUICE_CIFTI_SCALARS, true, false, false},
        {"*.ptseries.nii", SLUICE_CIFTI_SERIES, true, false, false},
        {"*.pconn.nii", SLUICE_CIFTI_CONNECTIVITY, true, false, false},
        {"*.nii", SLUICE_NIFTI, false, false, false},
        {"*.nii.gz", SLUICE_NIFTI_GZIP, false, false, false},
        {"*.[ct]sv", .is_table = true},
        {"*.dot", .is_dot = true}};
    /* Other programs would take these for CIFTI. */
    bool misleads = matches_with("*.[dp]label.nii|*.dpconn.nii|*.pdconn.nii|*.[dp]label.nii.gz|"
                                 "*.[dp]scalar.nii.gz|*.[dp]tseries.nii.gz|*.[dp]conn.nii.gz",
                                 output, FNM_CASEFOLD);
    for (*kind = kinds; !misleads && *kind < kinds + COUNT_OF(kinds); ++*kind)
        if (fnmatch((*kind)->ending, output, FNM_CASEFOLD) == 0)
            return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_INPUT,
                       "-o %s names no format that can be written; end it in .nii, .nii.gz, "
                       ".dscalar.nii, .dtseries.nii, .dconn.nii, .pscalar.nii, .ptseries.nii, "
                       ".pconn.nii, .csv, .tsv or .dot",
                       output);
}

bool is_sparse_matrix(sluice_input *input, const char *path) {
    char indptr[PATH_MAX];
    snprintf(indptr, sizeof indptr, "%s/indptr", path[1] ? path : "");
    return sluice_input_find(input, path) == SLUICE_OBJECT_GROUP &&
           sluice_input_find(input, indptr) == SLUICE_OBJECT_DATASET;
}

static bool wants_matrix(const export_kind *kind) {
    return kind->is_dot || (!kind->is_table && kind->format == SLUICE_CIFTI_CONNECTIVITY);
}

/* Cuts the path of a sparse matrix's `indptr` down to its group, which it then stands for. */
static bool fits(sluice_input *input, sluice_dataset_info *entry, const export_kind *kind) {
    if (entry->content == SLUICE_CONTENT_OTHER || entry->is_alias ||
        matches("/affine|/voxels|/target_affine|/target_voxels|/labels|/space/*|/truth/*|"
                "/frames/latency|/frames/dropped|/windows/run|/windows/start|/windows/frames",
                entry->path))
        return false;
    char *leaf = strrchr(entry->path, '/');
    *leaf = '\0';
    if (entry->path[0] && is_sparse_matrix(input, entry->path)) {
        entry->rank = 0;
        return strcmp(leaf + 1, "indptr") == 0 && (kind->is_table || wants_matrix(kind));
    }
    *leaf = '/';
    if (wants_matrix(kind))
        return entry->rank == 2 && entry->shape[0] == entry->shape[1];
    if (matches("/series", entry->path) &&
        sluice_input_find(input, "/labels") != SLUICE_OBJECT_NONE)
        return kind->is_table || kind->of_parcels;
    return kind->is_table || !matches("/matrix|/variability|/windows/*|/states/*", entry->path);
}

static sluice_status choose_among(job *run, sluice_input *input, const export_kind *kind,
                                  const sluice_dataset_list *list, const char **path) {
    char listing[MAX_MESSAGE / 4] = "";
    int64_t count = 0;
    bool is_main_result = false;
    for (sluice_dataset_info *entry = list->datasets;
         entry < list->datasets + list->count && !is_main_result; entry++) {
        if (!fits(input, entry, kind))
            continue;
        is_main_result = strcmp(entry->path, "/matrix") == 0;
        if (count++ == 0 || is_main_result)
            *path = entry->path;
        size_t used = strlen(listing);
        if (count <= MAX_LISTED)
            snprintf(listing + used, sizeof listing - used, "\n  %s  %s", entry->path,
                     entry->rank ? format_shape(entry->rank, entry->shape).text : "sparse");
    }
    const char *file = sluice_input_file(input), *output = job_options(run)->output;
    if (count == 0)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has nothing that %s can hold; see sluice info %s. A matrix goes "
                           "into .dconn.nii or .csv, and a map into .nii, .dscalar.nii or .csv",
                           file, output, file);
    if (count > 1 && !is_main_result)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s has %lld datasets that %s could hold; name one, as %s:%s%s%s", file,
                           (long long)count, output, file, *path, listing,
                           count > MAX_LISTED ? "\n  and more: see sluice info" : "");
    char *kept = NULL;
    JOB_ALLOCATE(run, kept, (int64_t)strlen(*path) + 1);
    *path = memcpy(kept, *path, strlen(*path));
    return SLUICE_OK;
}

sluice_status choose_part(job *run, sluice_input *input, const char *name, const export_kind *kind,
                          const char **path) {
    *path = sluice_input_path(input);
    if (sluice_input_find(input, *path) != SLUICE_OBJECT_GROUP || is_sparse_matrix(input, *path))
        return sluice_input_check(input);
    if (!(*path)[1] && sluice_input_find(input, "/parcels") == SLUICE_OBJECT_GROUP) {
        *path = "/labels";
        return SLUICE_OK;
    }
    sluice_dataset_list list;
    SLUICE_TRY(sluice_dataset_list_read(name, &job_options(run)->input, &list));
    sluice_status status = choose_among(run, input, kind, &list, path);
    sluice_dataset_list_free(&list);
    SLUICE_TRY(sluice_input_check(input));
    return status;
}
