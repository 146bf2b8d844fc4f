/* HDF5 files (MATLAB v7.3 and netCDF-4 among them) as arrays, and seeded sample data. Link with
 * libsluice_datasets. Any thread may call these, but one output is used by one thread at a time.
 * The library serialises its own HDF5 calls: unless HDF5 is a thread-safe build, the caller must
 * not call HDF5 while one of these functions, or a task on an input, runs. */
#ifndef SLUICE_DATASETS_H
#define SLUICE_DATASETS_H

#include <sluice/array.h>
#include <sluice/ranks.h>

/* ---- Inputs ---- */

/* SLUICE_ORDER_C shows shapes as h5py does, SLUICE_ORDER_FORTRAN reversed, as Fortran and Julia
 * do. A MATLAB variable is as MATLAB shows it in either. */
typedef enum { SLUICE_ORDER_C, SLUICE_ORDER_FORTRAN } sluice_order;

/* It must not open or describe a dataset or an output. */
typedef sluice_status sluice_file_visitor(const char *file, void *data);

/* All zeros, or a NULL pointer, is the default. */
typedef struct {
    sluice_order order;
    bool raw;             /* stored values: no netCDF unpacking, and no NaN for missing values */
    bool follow_external; /* allow external links, external storage and virtual datasets */
    bool allow_complex;   /* without it, complex numbers are among what cannot be read */
    /* Or NULL. It is told of each other file that describing, listing or a sluice_input is led to,
     * as for an image's /affine. If it fails, what lies there cannot be read. */
    sluice_file_visitor *visit_external;
    void *visitor_data;
} sluice_input_options;

#define SLUICE_MAX_FILE_RANK 32
#define SLUICE_ANY_RANK (-1)
#define SLUICE_VECTOR_RANK (-2) /* one axis, or a single row or column as MATLAB has them */

/* What a dataset holds, whether or not it can be read. */
typedef enum {
    SLUICE_CONTENT_NUMBERS, /* in `rank` axes */
    SLUICE_CONTENT_OTHER,   /* such as strings, or nothing */
    SLUICE_CONTENT_UNKNOWN  /* not even its rank could be learnt */
} sluice_content;

typedef struct {
    char *file;
    char *path; /* within the file, from its leading slash */
    sluice_input_options options;
    sluice_content content;
    bool is_alias; /* in a list: a link to a dataset that is listed under another path too */
    int rank;      /* 0 for a scalar, and for what has no shape */
    int64_t shape[SLUICE_MAX_FILE_RANK]; /* as the user sees it */
    int64_t chunk[SLUICE_MAX_FILE_RANK]; /* in the same order; zeros unless chunked */
    bool first_axis_fastest; /* in the file: a MATLAB variable, or under SLUICE_ORDER_FORTRAN */
    sluice_type type; /* f32 if stored as f32 or f16, else f64; c64 or c128 for pairs of those */
    char stored_type[48]; /* "f64", "i16 big-endian", "bool", "string", "MATLAB cell" */
    char layout[24];      /* "contiguous", "compact", "chunked", "virtual", "external", or "" */
    char filters[128];    /* "shuffle, deflate", or "" */
    char note[256];       /* for the summary: how values differ from those stored, or "" */
    char problem[384];    /* why it cannot be read and the cure, or "" if it can */
} sluice_dataset_info;

/* Finds the readable dataset of `rank` axes (or either wildcard) that `name` means: FILE:/dataset,
 * or a FILE in which exactly one fits, counting the unreadable that might. File names may hold
 * colons. Whatever is wrong with the name or the file is SLUICE_ERROR_INPUT. Free `info` with
 * sluice_dataset_info_free(); after a failure it is all zeros. */
SLUICE_API sluice_status sluice_dataset_describe(const char *name, int rank,
                                                 const sluice_input_options *options,
                                                 sluice_dataset_info *info);

/* Frees the strings and zeroes `info`. All zeros is fine. */
SLUICE_API void sluice_dataset_info_free(sluice_dataset_info *info);

/* A read-only array of the described shape, converted to `type` as it is read; a scalar has
 * shape 1. `type` is complex if the dataset is, and else real. It does not need `info` afterwards.
 * Damage that shows only in the data, such as a corrupt chunk, fails the tasks that read it with
 * SLUICE_ERROR_INPUT. */
SLUICE_API sluice_status sluice_dataset_open(sluice_context *context,
                                             const sluice_dataset_info *info, sluice_type type,
                                             sluice_array **array);

/* Calls `visit` for each file that reading the dataset opens: its own first, then those that
 * follow_external leads to, some perhaps more than once. Returns the first failure. */
SLUICE_API sluice_status sluice_dataset_visit_files(const sluice_dataset_info *info,
                                                    sluice_file_visitor *visit, void *data);

typedef struct {
    sluice_dataset_info *datasets;
    int64_t count;
} sluice_dataset_list;

/* Every dataset of FILE in the order of their paths, the unreadable too; for FILE:/path, those at
 * or under that path. After a failure the list is empty. */
SLUICE_API sluice_status sluice_dataset_list_read(const char *name,
                                                  const sluice_input_options *options,
                                                  sluice_dataset_list *list);
SLUICE_API void sluice_dataset_list_free(sluice_dataset_list *list);

/* ---- New files of any format ---- */

/* A file that is written as PATH.partial-XXXXXX and takes its name only when complete. Creating one
 * removes the temporaries that killed processes have left for the same PATH. */
typedef struct sluice_new_file sluice_new_file;

/* Refuses, with SLUICE_ERROR_INPUT, a `path` that is the file `input` under any name or link. */
SLUICE_API sluice_status sluice_refuse_same_file(const char *path, const char *input);

/* The same, for every file that reading `input` opens. */
SLUICE_API sluice_status sluice_refuse_input_files(const char *path,
                                                   const sluice_dataset_info *input);

/* Refuses a `path` that exists unless `force` is set, and always one that is not a regular file.
 * A file that is replaced passes on its permissions. */
SLUICE_API sluice_status sluice_new_file_create(const char *path, bool force,
                                                sluice_new_file **file);

/* Open for reading and writing, and closed by the commit or the abandon: give fdopen() a dup(). */
SLUICE_API int sluice_new_file_descriptor(const sluice_new_file *file);

/* Valid until the commit or the abandon. */
SLUICE_API const char *sluice_new_file_temporary(const sluice_new_file *file);

/* For a signal handler, with a copy of that name. It also removes the hidden file beside it, which
 * shows that its writer lives. */
SLUICE_API void sluice_remove_temporary(const char *temporary);

/* Syncs and renames it; without `force`, never over a file that has appeared meanwhile. Frees
 * `file` and leaves no temporary, whatever the result. */
SLUICE_API sluice_status sluice_new_file_commit(sluice_new_file *file);

/* Removes the temporary and frees `file`. Keeps sluice_last_error(). NULL is fine. */
SLUICE_API void sluice_new_file_abandon(sluice_new_file *file);

/* ---- HDF5 outputs ---- */

/* Ranks can share an output, on a file system that all of them see. Its creation,
 * sluice_output_add() and the commit are then collective, and fail on all if they fail on one.
 * Values, attributes and room are rank 0's affair: on the others, those calls do nothing and
 * succeed. The abandon is not collective, and on any rank it removes the file. */
typedef struct sluice_output sluice_output;

typedef struct {
    sluice_order order;
    bool force;          /* replace an existing file */
    const char *command; /* the root attribute `command`; NULL is "" */
    uint64_t seed;       /* the root attribute `seed` */
    sluice_ranks *ranks; /* that share it, until its commit; NULL is this process alone */
} sluice_output_options;

/* A new HDF5 file, under the rules of sluice_new_file_create(). NULL options are all zeros. */
SLUICE_API sluice_status sluice_output_create(const char *path,
                                              const sluice_output_options *options,
                                              sluice_output **output);

/* Adds a dataset such as "/C" or "/state/u" as an array that can be written and read, and reserves
 * its space: a disk without room is SLUICE_ERROR_IO, with the size needed. The caller destroys the
 * array, and checks that status, before the commit or the abandon. Each rank gets an array over the
 * whole dataset, and writes and reads only boxes that no other rank writes. */
SLUICE_API sluice_status sluice_output_add(sluice_output *output, sluice_context *context,
                                           const char *dataset, const sluice_extent *extent,
                                           sluice_array **array);

/* Adds a dataset from dense row-major `values` in host memory. Under SLUICE_ORDER_FORTRAN it is
 * stored with its axes reversed, like any other. */
SLUICE_API sluice_status sluice_output_write(sluice_output *output, const char *dataset,
                                             const sluice_extent *extent, const void *values);

/* Likewise, of one axis. */
SLUICE_API sluice_status sluice_output_write_list(sluice_output *output, const char *dataset,
                                                  sluice_type type, int64_t count,
                                                  const void *values);

/* Adds a dataset of one axis, of UTF-8 strings. */
SLUICE_API sluice_status sluice_output_write_strings(sluice_output *output, const char *dataset,
                                                     const char *const *strings, int64_t count);

/* These set the attribute `name` of the dataset or group at `path`, such as "/". If nothing is
 * there, a group is made. Integers are i64, at most 4096 in a list, and reals f64. */
SLUICE_API sluice_status sluice_output_set_text(sluice_output *output, const char *path,
                                                const char *name, const char *text);
SLUICE_API sluice_status sluice_output_set_integer(sluice_output *output, const char *path,
                                                   const char *name, int64_t value);
SLUICE_API sluice_status sluice_output_set_real(sluice_output *output, const char *path,
                                                const char *name, double value);
SLUICE_API sluice_status sluice_output_set_integers(sluice_output *output, const char *path,
                                                    const char *name, const int64_t *values,
                                                    int64_t count);

/* Fails as sluice_output_add() would, with the size, if the disk has no room for `bytes` more.
 * It reserves nothing. */
SLUICE_API sluice_status sluice_output_check_room(const sluice_output *output, int64_t bytes);

/* Likewise, and takes that room now, for results that will grow into it: a file system can be slow
 * to find room while it is writing. What is not used is given back. */
SLUICE_API sluice_status sluice_output_reserve(const sluice_output *output, int64_t bytes);

typedef struct {
    int64_t offset, bytes;
} sluice_file_range;

/* Where the elements of `dataset` lie in the temporary, from their byte `first` for as far as they
 * are adjacent. With that, they can be saved from a file that is never completed. Only on rank 0.
 */
SLUICE_API sluice_status sluice_output_locate(sluice_output *output, const char *dataset,
                                              int64_t first, sluice_file_range *range);

/* As for sluice_new_file. The commit also fails if an array or a writer is left, or a write has
 * failed. */
SLUICE_API const char *sluice_output_temporary(const sluice_output *output);
SLUICE_API sluice_status sluice_output_commit(sluice_output *output);
SLUICE_API void sluice_output_abandon(sluice_output *output);

/* Copies an array to one of the same extent, through the host a tile at a time, and sends it to its
 * memory or store before returning. */
SLUICE_API sluice_status sluice_dataset_copy(sluice_context *context, sluice_array *from,
                                             sluice_array *to);

/* Likewise from f64 to u8 or i32. A value that `to` cannot hold exactly is SLUICE_ERROR_INPUT, with
 * its index. */
SLUICE_API sluice_status sluice_dataset_copy_integers(sluice_context *context, sluice_array *from,
                                                      sluice_array *to);

/* ---- XDMF, which opens an output's grids in ParaView ---- */

typedef struct {
    const char *dataset; /* with a real value for each cell; its last name is the one shown */
    sluice_type type;
    bool is_vector; /* with a further axis, the fastest in the file, for x, y and z */
} sluice_xdmf_field;

/* Triangles within a grid. In the file, each dataset has rows of three: a vertex's x, y and z in
 * f64, and a triangle's vertices in i32, counted from 0. */
typedef struct {
    const char *vertices, *triangles;
    int64_t vertex_count, triangle_count;
} sluice_xdmf_surface;

/* The axis that is fastest in the file becomes x. The first cell's corner is the origin. */
typedef struct {
    int rank; /* 2 or 3 */
    int64_t shape[3];
    sluice_order order; /* the output's */
    double spacing[3];
    const double *widths[3]; /* of each cell along an axis, in place of its spacing; or NULL */
    const sluice_xdmf_field *fields;
    int field_count;
    sluice_xdmf_surface surface; /* a second block, if it has triangles */
} sluice_xdmf_grid;

/* Refuses, with SLUICE_ERROR_INPUT, a name of a file or a dataset that XDMF cannot hold. */
SLUICE_API sluice_status sluice_xdmf_check_name(const char *name);

/* Whether `path` is an XDMF file that was written for `data_file`, and is of no use without it. */
SLUICE_API bool sluice_xdmf_belongs_to(const char *path, const char *data_file);

/* `data_file` is the path of the HDF5 file from the folder of `file`. Commit that one first. */
SLUICE_API sluice_status sluice_xdmf_write(sluice_new_file *file, const char *data_file,
                                           const sluice_xdmf_grid *grid);

/* Files that each hold the same grid at one time. */
typedef struct {
    const char *const *data_files;
    const double *times;
    int64_t count;
    double corner; /* of the first cell, on every axis */
} sluice_xdmf_series;

/* `owner` stands for all the files in sluice_xdmf_belongs_to(). */
SLUICE_API sluice_status sluice_xdmf_write_series(sluice_new_file *file, const char *owner,
                                                  const sluice_xdmf_grid *grid,
                                                  const sluice_xdmf_series *series);

/* ---- Sample data ---- */

typedef enum {
    SLUICE_UNIFORM,  /* in [-1, 1) */
    SLUICE_NORMAL,   /* mean 0, variance 1 */
    SLUICE_INTEGERS, /* -4 to 4, so that products are exact */
    SLUICE_IDENTITY,
    SLUICE_POSITIVE_DEFINITE /* square and symmetric: its order on the diagonal, else uniform */
} sluice_distribution;

/* Fills a 2-D f32 or f64 array on the CPU, and sends it to its memory or store before returning.
 * A value depends on the distribution, the seed, the type and its (row, column) alone. */
SLUICE_API sluice_status sluice_generate(sluice_context *context, sluice_array *array,
                                         sluice_distribution distribution, uint64_t seed);

typedef enum {
    SLUICE_FIELD_SOURCE,      /* waves within [-1, 1], plus white noise, plus 1/4 */
    SLUICE_FIELD_COEFFICIENT, /* smooth, between 1 and the contrast */
    SLUICE_FIELD_VESSELS,     /* 1 within a tree of tubes along the first axis, else 0 */
    /* Both are uneven, and lie about the middle of the first axis's low face. */
    SLUICE_FIELD_CRATER, /* 1 within, and 0 beyond a narrow rim */
    SLUICE_FIELD_BUMP    /* smooth, between 0 and 1 */
} sluice_field_kind;

typedef struct {
    sluice_field_kind kind;
    uint64_t seed;
    double noise;    /* of a source: uniform in [-noise, noise) */
    bool zero_mean;  /* of a source: the constant is such that the cells add up to 0 */
    double contrast; /* of a coefficient */
} sluice_field;

/* Likewise for an f32 or f64 array of 1 to 3 axes. Vessels need 2 or 3, and may be of u8. A value
 * depends on `field`, the shape and its index alone. */
SLUICE_API sluice_status sluice_generate_field(sluice_context *context, sluice_array *array,
                                               const sluice_field *field);

#endif
