/* NIfTI files that are written by hand, and what the cases share. */
#ifndef TESTS_IMAGES_VOLUMES_H
#define TESTS_IMAGES_VOLUMES_H

#include "fixtures.h"

#include <nifti1.h>
#include <nifti2.h>
#include <sluice/images.h>

extern sluice_context *context;
extern const char *devices;

typedef struct {
    nifti_1_header header;
    double *values; /* in C order, as (i, j, k, t) */
    bool big_endian;
    int gzip_members; /* 0 for a plain file */
} volume;

/* Of f32 zeros, with voxels of 2 mm in its sform and its qform, and a TR of 2 s. */
volume volume_new(int i, int j, int k, int frames);
int64_t volume_count(const volume *image);

/* Seeded whole numbers from 1 to 100. */
void volume_randomise(const volume *image, uint64_t seed);

/* A name that ends in .hdr gives a pair. */
void volume_save(const volume *image, const char *name);

/* The same, and frees it. */
void volume_finish(const volume *image, const char *name);

void save_file(const char *name, const void *bytes, size_t count, int gzip_members);

sluice_image *open_image(const char *name);

/* Of two axes, row-major, for the caller to free. */
double *array_values(sluice_array *array);

/* `mask` may be NULL. */
sluice_space *space_of(const char *name, const char *mask);
sluice_status read_run(const char *name, sluice_space *space, sluice_array **array);
void assert_refused(const char *name, const char *words);

/* Checks the order of the rows and each of their values, and destroys `array`. */
void check_array(const volume *image, const sluice_space *space, sluice_array *array);

/* All of those in turn. Returns how many rows there are. */
int64_t check_rows(const volume *image, const char *name, const char *mask);

#endif
