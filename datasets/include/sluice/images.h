/* Brain images as arrays with a row for each place and a column for each frame: NIfTI-1 and -2,
 * CIFTI-2, and HDF5. Link with libsluice_datasets. Calls block and use only the CPU, so another
 * thread may open the cards meanwhile. One thread uses an image or a space at a time. */
#ifndef SLUICE_IMAGES_H
#define SLUICE_IMAGES_H

#include <sluice/results.h>

/* ---- Images ---- */

typedef struct sluice_image sluice_image;

/* Which dataset a bare HDF5 file means. */
typedef enum {
    SLUICE_IMAGE_SERIES, /* its 4-D dataset, or else its 2-D one */
    SLUICE_IMAGE_OVERLAY /* a mask or an atlas: its 3-D dataset, or else its vector */
} sluice_image_role;

typedef struct {
    const char *name;   /* the file, or FILE:/dataset */
    const char *format; /* "NIfTI-1", "NIfTI-2", "CIFTI-2 dtseries" ..., or "HDF5" */
    int rank;
    int64_t shape[4]; /* (i, j, k[, t]) as nibabel shows it, or (rows[, frames]) */
    int64_t frames;
    double repetition_time; /* in seconds; 0 if the file does not give it beyond doubt */
    sluice_type type;       /* of its arrays: f32 where that is exact, else f64 */
    char stored_type[48];
    char note[384]; /* for the summary: scaling, a qform that disagrees, a doubtful TR; or "" */
    const char *const *frame_names; /* of the maps of a CIFTI dscalar or dlabel; else NULL */
} sluice_image_info;

/* False for a file that can be read and starts as none of these formats does, such as a table. */
SLUICE_API bool sluice_image_is_likely(const char *name);

/* Reads only the header, and goes by the content, not the ending. `options` are for HDF5, and may
 * be NULL. An HDF5 dataset takes its geometry from /affine, /voxels and /space, and its TR from its
 * attribute `repetition_time`, where those exist. */
SLUICE_API sluice_status sluice_image_open(const char *name, sluice_image_role role,
                                           const sluice_input_options *options,
                                           sluice_image **image);

/* NULL is fine. Its arrays and spaces may outlive it. */
SLUICE_API void sluice_image_close(sluice_image *image);

SLUICE_API const sluice_image_info *sluice_image_describe(const sluice_image *image);

/* As sluice_dataset_visit_files(): both files of a .hdr and .img pair, for instance. */
SLUICE_API sluice_status sluice_image_visit_files(const sluice_image *image,
                                                  sluice_file_visitor *visit, void *data);

/* The whole image as a read-only array of the described shape and type. */
SLUICE_API sluice_status sluice_image_read(sluice_context *context, const sluice_image *image,
                                           sluice_array **array);

/* The same into such an array of the caller's, such as an output's. */
SLUICE_API sluice_status sluice_image_copy(sluice_context *context, const sluice_image *image,
                                           sluice_array *to);

/* ---- Spaces: where the rows are ---- */

typedef struct sluice_space sluice_space;

typedef enum {
    SLUICE_SPACE_ROWS,    /* nothing is known of them */
    SLUICE_SPACE_GRID,    /* voxels */
    SLUICE_SPACE_MODELS,  /* CIFTI brain models: vertices of surfaces, and voxels */
    SLUICE_SPACE_REGIONS, /* CIFTI parcels, or the rows of an HDF5 file with /names or /labels */
} sluice_space_kind;

/* The space owns the arrays, which last until it is next narrowed. */
typedef struct {
    sluice_space_kind kind;
    int64_t rows;
    int64_t background; /* voxels that were left out for being zero or NaN throughout */
    int64_t shape[3];   /* of the grid, or zeros */
    bool has_affine;
    double affine[4][4];      /* from (i, j, k, 1) to millimetres; the identity if there is none */
    const int32_t *voxels;    /* rows x 3, with -1 for a vertex; NULL if there is no grid */
    const int32_t *vertices;  /* of brain models, with -1 for a voxel; else NULL */
    const int64_t *labels;    /* of regions; else NULL */
    const char *const *names; /* of regions, where known; else NULL */
} sluice_space_info;

/* With a row for each place of the image. Voxels are in the order of numpy.argwhere. */
SLUICE_API sluice_status sluice_space_create(const sluice_image *image, sluice_space **space);

/* NULL is fine. */
SLUICE_API void sluice_space_destroy(sluice_space *space);

SLUICE_API const sluice_space_info *sluice_space_describe(const sluice_space *space);

/* Such as "CIFTI_STRUCTURE_CORTEX_LEFT"; NULL unless the rows are brain models. */
SLUICE_API const char *sluice_space_structure(const sluice_space *space, int64_t row);

/* The image's own, to describe, save or write. Of a whole grid it lists no voxels. */
SLUICE_API const sluice_space *sluice_image_space(const sluice_image *image);

/* Refuses unless both have one grid and the same rows in the same order, and shows the first
 * difference. The names are for that. */
SLUICE_API sluice_status sluice_space_check_rows(const sluice_space *space, const char *name,
                                                 const sluice_space *other, const char *other_name);

/* Likewise, but their rows may differ. */
SLUICE_API sluice_status sluice_space_check_grid(const sluice_space *space, const char *name,
                                                 const sluice_space *other, const char *other_name);

/* Refuses a mask or an atlas on another grid, and shows both. With `resample` another grid is fine,
 * and a row takes the value of the nearest voxel. The next calls check this too. */
SLUICE_API sluice_status sluice_space_check_overlay(const sluice_space *space,
                                                    const sluice_image *overlay, bool resample);

/* Keeps the rows where `mask` is neither zero nor NaN. It is an error if there is none. */
SLUICE_API sluice_status sluice_space_mask(sluice_context *context, sluice_space *space,
                                           const sluice_image *mask, bool resample);

/* Reads each run as a read-only array of rows x frames, with either axis inner, within the host's
 * budget. `space` was created from the first run, and the others must have the same places. If it
 * is the whole of a grid and has had no mask, it is narrowed to the voxels that are not zero or NaN
 * in every frame of every run: so take labels, seeds and the description afterwards. After a
 * failure all of `arrays` are NULL. */
SLUICE_API sluice_status sluice_image_read_rows(sluice_context *context,
                                                const sluice_image *const *runs, int64_t run_count,
                                                sluice_space *space, sluice_array **arrays);

/* Likewise, and collective. Unless it wants all, a rank reads only what holds its own rows, which
 * are its sluice_portion_of() them, in units of 1. The other rows are unspecified. */
SLUICE_API sluice_status sluice_image_read_own_rows(sluice_context *context, sluice_ranks *ranks,
                                                    bool wants_all, const sluice_image *const *runs,
                                                    int64_t run_count, sluice_space *space,
                                                    sluice_array **arrays);

typedef struct {
    int64_t count;    /* of regions: every label of the atlas but 0, with rows or without */
    int64_t *labels;  /* ascending */
    char **names;     /* from a CIFTI dlabel; else NULL */
    int32_t *regions; /* of each row: an index into `labels`, or -1 */
    int64_t empty;    /* regions that have no row */
} sluice_atlas;

/* Labels are whole numbers, in any type; NaN is background too. Of a dlabel with several maps it
 * takes the first, and the image's note says so. After a failure `atlas` is all zeros. */
SLUICE_API sluice_status sluice_atlas_read(sluice_context *context, const sluice_space *space,
                                           const sluice_image *image, bool resample,
                                           sluice_atlas *atlas);
SLUICE_API void sluice_atlas_free(sluice_atlas *atlas);

/* The value of a mask, or any other image of one frame, at each row; 0 where it has none. */
SLUICE_API sluice_status sluice_space_sample(sluice_context *context, const sluice_space *space,
                                             const sluice_image *overlay, bool resample,
                                             double *values);

typedef struct {
    double centre[3];
    bool in_millimetres; /* else (i, j, k) */
    double radius;       /* in millimetres; the voxel that holds the centre always counts */
} sluice_sphere;

/* The rows within it, ascending, for the caller to free. It is an error if there is none. */
SLUICE_API sluice_status sluice_space_find(const sluice_space *space, const sluice_sphere *sphere,
                                           int64_t **rows, int64_t *count);

/* Adds /voxels, /affine and /space, as far as it has them. The /labels and /names of regions are
 * left to the caller. */
SLUICE_API sluice_status sluice_space_save(const sluice_space *space, sluice_output *output);

/* The space of a matrix in that file with so many rows, to describe, save or write. */
SLUICE_API sluice_status sluice_space_load(sluice_input *input, int64_t rows, sluice_space **space);

/* Likewise of its columns: /target_voxels, on the grid of `rows` unless there is a /target_affine.
 * Without that list, a square matrix has the space of its rows, and `space` is NULL. */
SLUICE_API sluice_status sluice_space_load_targets(sluice_input *input, const sluice_space *rows,
                                                   int64_t columns, sluice_space **space);

/* Adds what that call reads, as far as the two lists of voxels differ. */
SLUICE_API sluice_status sluice_space_save_targets(const sluice_space *rows,
                                                   const sluice_space *targets,
                                                   sluice_output *output);

/* Adds all but the values, which `dataset` holds, so that it opens as the same image. */
SLUICE_API sluice_status sluice_image_save_description(const sluice_image *image,
                                                       sluice_output *output, const char *dataset);

/* ---- Writing ---- */

typedef enum {
    SLUICE_NIFTI, /* with zeros outside the rows; NIfTI-2 only where NIfTI-1 cannot hold it */
    SLUICE_NIFTI_GZIP,
    SLUICE_CIFTI_SCALARS,     /* dscalar, or pscalar for parcels */
    SLUICE_CIFTI_SERIES,      /* dtseries or ptseries */
    SLUICE_CIFTI_CONNECTIVITY /* dconn or pconn: the values are rows x rows */
} sluice_image_format;

typedef struct {
    sluice_image_format format;
    const char *path; /* that the file was created for */
    const sluice_space *space;
    const char *title;              /* names the maps that have no name of their own */
    const char *const *frame_names; /* or NULL */
    double repetition_time;         /* in seconds, or 0 */
} sluice_image_layout;

/* `values` is an f32 or f64 array of any size, or i32 for NIfTI: rows[ x frames], or (i, j, k[, t])
 * for an image's own whole grid. The caller commits the file. */
SLUICE_API sluice_status sluice_image_write(sluice_context *context, sluice_new_file *file,
                                            const sluice_image_layout *layout,
                                            sluice_array *values);

/* Likewise as SLUICE_CIFTI_CONNECTIVITY, with both triangles, and 0 where there is no entry. */
SLUICE_API sluice_status sluice_image_write_sparse(sluice_context *context, sluice_new_file *file,
                                                   const sluice_image_layout *layout,
                                                   const sluice_csr *matrix);

#endif
