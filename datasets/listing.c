#include "listing.h"

#include "text.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#if H5_VERSION_GE(1, 12, 0)
typedef H5L_info2_t link_info;
typedef H5O_info2_t object_info;
#define visit_links H5Lvisit2
#define get_object_info H5Oget_info3
#define OBJECT_ADDRESS(info) ((info).token)
#else
typedef H5L_info_t link_info;
typedef H5O_info_t object_info;
#define visit_links H5Lvisit
#define get_object_info H5Oget_info2
#define OBJECT_ADDRESS(info) ((info).addr)
#endif

void sluice_dataset_info_free(sluice_dataset_info *info) {
    free(info->file);
    free(info->path);
    *info = (sluice_dataset_info){0};
}

void sluice_dataset_list_free(sluice_dataset_list *list) {
    for (int64_t i = 0; i < list->count; i++)
        sluice_dataset_info_free(&list->datasets[i]);
    free(list->datasets);
    *list = (sluice_dataset_list){0};
}

sluice_status copy_info(const sluice_dataset_info *from, sluice_dataset_info *to) {
    *to = *from;
    to->file = strdup(from->file);
    to->path = strdup(from->path);
    if (to->file && to->path)
        return SLUICE_OK;
    sluice_dataset_info_free(to);
    return out_of_memory();
}

sluice_status list_add(sluice_dataset_list *list, const sluice_dataset_info *info) {
    bool full = (list->count & (list->count - 1)) == 0; /* capacities are powers of two */
    if (full) {
        size_t capacity = list->count ? 2 * list->count : 1;
        sluice_dataset_info *grown = realloc(list->datasets, capacity * sizeof *grown);
        if (!grown)
            return out_of_memory();
        list->datasets = grown;
    }
    SLUICE_TRY(copy_info(info, &list->datasets[list->count]));
    list->count++;
    return SLUICE_OK;
}

/* Not by HDF5's number for the file, which changes each time that a link opens it. */
typedef struct {
    uint64_t device, inode;
    unsigned char address[16];
} identity;

static int compare_identities(const void *a, const void *b) {
    return memcmp(a, b, sizeof(identity));
}

/* Adds the object to the tsearch() tree `met`, and says whether it was there. */
static sluice_status meet(void **met, const inspection *found, bool *met_before) {
    object_info object;
    hdf5_container container;
    struct stat file;
    if (get_object_info(found->object, &object, H5O_INFO_BASIC) < 0 ||
        !hdf5_container_of(found->object, &container) || fstat(container.descriptor, &file) != 0)
        return sluice_fail(SLUICE_ERROR_INPUT, "%s:%s " DAMAGED_OR_TOO_NEW, found->info.file,
                           found->info.path, hdf5_cause());
    identity *key = malloc(sizeof *key);
    if (!key)
        return out_of_memory();
    *key = (identity){.device = file.st_dev, .inode = file.st_ino};
    memcpy(key->address, &OBJECT_ADDRESS(object), sizeof OBJECT_ADDRESS(object));
    identity **kept = tsearch(key, met, compare_identities);
    *met_before = kept && *kept != key;
    if (!kept || *met_before)
        free(key);
    return kept ? SLUICE_OK : out_of_memory();
}

typedef struct {
    hid_t file;
    sluice_dataset_list *list;
    void **met;
    const sluice_dataset_info *group;
    bool takes_hard_links; /* or else the soft and external ones */
    bool after_sparse;     /* the list's last entry is a sparse matrix, whose parts follow */
    sluice_status status;
} visit;

static bool is_hidden(const visit *state, const char *path) {
    if (!state->after_sparse)
        return is_matlab_internal(path);
    const char *matrix = state->list->datasets[state->list->count - 1].path;
    size_t length = strlen(matrix);
    return is_matlab_internal(path) || (strncmp(path, matrix, length) == 0 && path[length] == '/');
}

static sluice_status visit_group(visit state, const inspection *group);

static sluice_status visit_object(visit *state, inspection *found) {
    bool met_before = false;
    if (found->object >= 0)
        SLUICE_TRY(meet(state->met, found, &met_before));
    if (!found->plain_group) {
        found->info.is_alias = met_before;
        state->after_sparse = found->object >= 0 && is_matlab_sparse(found->object);
        return list_add(state->list, &found->info);
    }
    /* HDF5 itself descends through hard links only. */
    if (state->takes_hard_links || met_before || H5Iget_type(found->object) != H5I_GROUP)
        return SLUICE_OK;
    state->after_sparse = false;
    return visit_group(*state, found);
}

static herr_t visit_link(hid_t group, const char *name, const link_info *link, void *data) {
    (void)group;
    visit *state = data;
    if ((link->type == H5L_TYPE_HARD) != state->takes_hard_links)
        return 0;
    sluice_dataset_info which = *state->group;
    if (asprintf(&which.path, "%s/%s", which.path[1] ? which.path : "", name) < 0) {
        state->status = out_of_memory();
        return -1;
    }
    if (!is_hidden(state, which.path)) {
        inspection found;
        inspect(state->file, &which, &found);
        state->status = visit_object(state, &found);
        hdf5_release(&found.object);
    }
    free(which.path);
    return state->status == SLUICE_OK ? 0 : -1;
}

static sluice_status visit_group(visit state, const inspection *group) {
    state.group = &group->info;
    for (int pass = 0; pass < 2; pass++) {
        state.takes_hard_links = pass == 0;
        herr_t visited = visit_links(group->object, H5_INDEX_NAME, H5_ITER_INC, visit_link, &state);
        SLUICE_TRY(state.status);
        if (visited < 0)
            return sluice_fail(SLUICE_ERROR_INPUT, "%s " DAMAGED_OR_TOO_NEW, group->info.file,
                               hdf5_cause());
    }
    return SLUICE_OK;
}

static int compare_paths(const void *a, const void *b) {
    return strcmp(((const sluice_dataset_info *)a)->path, ((const sluice_dataset_info *)b)->path);
}

sluice_status list_group(hid_t file, const inspection *group, sluice_dataset_list *list) {
    void *met = NULL;
    bool met_before = false;
    sluice_status status = meet(&met, group, &met_before);
    if (status == SLUICE_OK)
        status = visit_group((visit){.file = file, .list = list, .met = &met}, group);
    tdestroy(met, free);
    if (list->count > 1)
        qsort(list->datasets, list->count, sizeof list->datasets[0], compare_paths);
    return status;
}
