#include "runs.h"

#include "grids.h"
#include "harness.h"

#include <hdf5.h>
#include <string.h>

enum { MAX_MEMBERS = 64, MAX_PATH = 96 };

typedef struct {
    char paths[MAX_MEMBERS][MAX_PATH];
    int count;
} members;

static members members_of(const char *file, const char *group) {
    members found = {0};
    hid_t opened = H5Fopen(file, H5F_ACC_RDONLY, H5P_DEFAULT);
    H5G_info_t info = {0};
    CU_ASSERT_FATAL(H5Gget_info_by_name(opened, group, &info, H5P_DEFAULT) >= 0);
    CU_ASSERT_FATAL(info.nlinks > 0 && info.nlinks <= MAX_MEMBERS);
    for (; found.count < (int)info.nlinks; found.count++) {
        char *path = found.paths[found.count];
        int length = snprintf(path, MAX_PATH, "%s/", group);
        H5Lget_name_by_idx(opened, group, H5_INDEX_NAME, H5_ITER_INC, found.count, path + length,
                           MAX_PATH - length, H5P_DEFAULT);
    }
    H5Fclose(opened);
    return found;
}

bool have_same_group(const char *file, const char *other, const char *group) {
    const members listed = members_of(file, group);
    bool same = listed.count == members_of(other, group).count;
    for (int i = 0; i < listed.count && same; i++) {
        grid a = read_grid(file, listed.paths[i]), b = read_grid(other, listed.paths[i]);
        same = memcmp(a.shape, b.shape, sizeof a.shape) == 0 &&
               memcmp((char *)a.values, (char *)b.values, a.cells * sizeof *a.values) == 0;
        if (!same)
            printf("(%s and %s differ in %s) ", file, other, listed.paths[i]);
    }
    return same;
}

bool are_same_run(const char *file, const char *other) {
    return have_same_group(file, other, "/series") && have_same_group(file, other, "/state");
}

double value_in_list(const char *file, const char *path, int index) {
    grid list = read_grid(file, path);
    CU_ASSERT_FATAL(index < list.cells);
    return creal(list.values[index]);
}
