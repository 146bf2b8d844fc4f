#include "fixtures.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX];

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void) {
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void enter_temporary_folder(void) {
    const char *parent = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/sluice-test-XXXXXX",
             parent && parent[0] == '/' ? parent : "/tmp");
    if (!mkdtemp(folder) || chdir(folder) != 0) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
    atexit(remove_folder);
}

hid_t file_create_as(const char *name, hsize_t user_block, bool latest_format) {
    hid_t creation = H5Pcreate(H5P_FILE_CREATE), access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_userblock(creation, user_block);
    H5Pset_libver_bounds(access, latest_format ? H5F_LIBVER_LATEST : H5F_LIBVER_EARLIEST,
                         H5F_LIBVER_LATEST);
    hid_t file = H5Fcreate(name, H5F_ACC_TRUNC, creation, access);
    H5Pclose(creation);
    H5Pclose(access);
    CU_ASSERT_FATAL(file >= 0);
    return file;
}

hid_t file_create(const char *name) {
    return file_create_as(name, 0, false);
}

static hid_t creation_list(const fixture *dataset) {
    hid_t creation = dataset->creation ? dataset->creation : H5Pcreate(H5P_DATASET_CREATE);
    if (dataset->chunk[0])
        H5Pset_chunk(creation, dataset->rank, dataset->chunk);
    for (const char *filter = dataset->filters; filter && *filter; filter++) {
        if (*filter == 'd')
            H5Pset_deflate(creation, 1);
        else if (*filter == 's')
            H5Pset_shuffle(creation);
        else if (*filter == 'f')
            H5Pset_fletcher32(creation);
        else
            H5Pset_scaleoffset(creation, H5Z_SO_INT, H5Z_SO_INT_MINBITS_DEFAULT);
    }
    return creation;
}

static double *values_for(hid_t dataset, hssize_t *count) {
    hid_t space = H5Dget_space(dataset);
    *count = H5Sget_simple_extent_npoints(space);
    H5Sclose(space);
    return calloc(*count + 1, sizeof(double));
}

static void write_values(hid_t dataset, const double *given) {
    static uint64_t state = 1;
    hssize_t count = 0;
    double *values = values_for(dataset, &count);
    for (hssize_t i = 0; i < count; i++)
        values[i] = given ? given[i] : (double)random_below(&state, 101);
    CU_ASSERT(H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    free(values);
}

void file_add(hid_t file, const fixture *dataset) {
    hid_t space = H5Screate_simple(dataset->rank, dataset->shape,
                                   dataset->limits[0] ? dataset->limits : NULL);
    hid_t creation = creation_list(dataset), links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    hid_t created = H5Dcreate2(file, dataset->path ? dataset->path : "/x",
                               dataset->type ? dataset->type : H5T_NATIVE_DOUBLE, space, links,
                               creation, H5P_DEFAULT);
    CU_ASSERT_FATAL(created >= 0);
    if (!dataset->unwritten)
        write_values(created, dataset->values);
    H5Dclose(created);
    H5Pclose(links);
    H5Pclose(creation);
    H5Sclose(space);
}

void file_write(const char *name, const fixture *dataset) {
    hid_t file = file_create(name);
    file_add(file, dataset);
    H5Fclose(file);
}

static void set_attribute(hid_t file, const char *path, const char *name, hid_t type, hsize_t count,
                          const void *values) {
    hid_t space = H5Screate_simple(1, &count, NULL);
    hid_t attribute =
        H5Acreate_by_name(file, path, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    CU_ASSERT(H5Awrite(attribute, type, values) >= 0);
    H5Aclose(attribute);
    H5Sclose(space);
}

void set_text(hid_t file, const char *path, const char *name, const char *text) {
    hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, strlen(text));
    set_attribute(file, path, name, type, 1, text);
    H5Tclose(type);
}

void set_numbers(hid_t file, const char *path, const char *name, hsize_t count,
                 const double *values) {
    set_attribute(file, path, name, H5T_NATIVE_DOUBLE, count, values);
}

double *reference_values(const char *name, const char *path) {
    hid_t file = H5Fopen(name, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, path, H5P_DEFAULT);
    CU_ASSERT_FATAL(dataset >= 0);
    hssize_t count = 0;
    double *values = values_for(dataset, &count);
    CU_ASSERT(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0);
    H5Dclose(dataset);
    H5Fclose(file);
    return values;
}

void write_bytes(const char *name, int64_t offset, const void *bytes, size_t count) {
    int descriptor = open(name, O_WRONLY | O_CREAT, 0666);
    CU_ASSERT_EQUAL(pwrite(descriptor, bytes, count, offset), (ssize_t)count);
    close(descriptor);
}

int64_t file_size(const char *name) {
    struct stat status;
    return stat(name, &status) == 0 ? status.st_size : -1;
}

size_t count_files(const char *pattern) {
    glob_t found = {0};
    size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}
