/* Results of several parts: sparse matrices in an output, and reading all the parts back. Link with
 * libsluice_datasets, under the rules of <sluice/datasets.h>. */
#ifndef SLUICE_RESULTS_H
#define SLUICE_RESULTS_H

#include <sluice/datasets.h>

/* ---- Writing a sparse matrix ---- */

/* A group in SciPy's CSR form: `data`, `indices` (i32, from 0), `indptr` (i64), and the attributes
 * `shape` and `triangle`. It is the same in either order. */
typedef struct {
    int64_t rows, columns; /* fewer than 2^31 columns */
    sluice_type type;      /* of `data`: f32, f64, i32 or i64 */
    bool upper;            /* symmetric, and stored without its diagonal and lower part */
} sluice_csr_form;

typedef struct sluice_csr_writer sluice_csr_writer;

/* Adds the group. Its entries follow in order, a piece at a time, and their total need not be
 * known. Finish or abandon the writer before the output's commit or abandon.
 *
 * Where ranks share the output, this and the finish are collective, and `form` is of the whole
 * matrix. Each rank gives the entries of one block of rows, at its own pace. They wait on the
 * output's disk until the finish, which needs room for them twice. */
SLUICE_API sluice_status sluice_csr_writer_create(sluice_output *output, const char *group,
                                                  const sluice_csr_form *form,
                                                  sluice_csr_writer **writer);

/* Reserves the next `count` entries, at least 1, as two arrays of one axis. Fill and destroy both
 * before the next call on the writer. This is the `extend` of a sluice_sparse_sink whose `self` is
 * the writer. */
SLUICE_API sluice_status sluice_csr_writer_extend(void *self, sluice_context *context,
                                                  int64_t count, sluice_array **indices,
                                                  sluice_array **data);

/* Between pieces: puts the entries so far in their place in the file, for sluice_output_locate().
 * Among ranks it is collective: their blocks follow each other, and all count as rank 0's from then
 * on. */
SLUICE_API sluice_status sluice_csr_writer_flush(sluice_csr_writer *writer);

/* On rank 0, before any piece: gives the first `count` entries their place, for the caller to fill
 * by sluice_output_locate(). */
SLUICE_API sluice_status sluice_csr_writer_skip(sluice_csr_writer *writer, int64_t count);

/* `indptr` has rows + 1 values, from 0 to the number of entries. Frees `writer` in any case. */
SLUICE_API sluice_status sluice_csr_writer_finish(sluice_csr_writer *writer, const int64_t *indptr);

/* Likewise, of this rank's `rows` alone, which may be none: `indptr` has rows + 1 values, from 0 to
 * this rank's number of entries. The blocks follow each other in the order of the ranks. */
SLUICE_API sluice_status sluice_csr_writer_finish_rows(sluice_csr_writer *writer, int64_t rows,
                                                       const int64_t *indptr);

/* Frees `writer`; its output can no longer be committed. Keeps sluice_last_error(). NULL is fine.
 */
SLUICE_API void sluice_csr_writer_abandon(sluice_csr_writer *writer);

/* ---- Reading a file's parts into host memory ---- */

/* An open HDF5 file, used by one thread at a time. Each `path` below is from its root. What is
 * missing or of the wrong kind is SLUICE_ERROR_INPUT, with a message that names it. */
typedef struct sluice_input sluice_input;

/* `name` is FILE or FILE:/path. A file that Sluice wrote is read in the order that it was written
 * in, whatever `options` say. */
SLUICE_API sluice_status sluice_input_open(const char *name, const sluice_input_options *options,
                                           sluice_input **input);

/* Keeps sluice_last_error(). NULL is fine. */
SLUICE_API void sluice_input_close(sluice_input *input);

/* The two parts of `name`. The path is "/" for a bare file, and need not exist. */
SLUICE_API const char *sluice_input_file(const sluice_input *input);
SLUICE_API const char *sluice_input_path(const sluice_input *input);

typedef enum { SLUICE_OBJECT_NONE, SLUICE_OBJECT_GROUP, SLUICE_OBJECT_DATASET } sluice_object;

/* What cannot be opened counts as a dataset, so that reading it says why. */
SLUICE_API sluice_object sluice_input_find(sluice_input *input, const char *path);

/* Fails if the system has failed any read of the file, as all later reads then do. Call it before
 * refusing a file for what was not found. */
SLUICE_API sluice_status sluice_input_check(const sluice_input *input);

/* As sluice_dataset_describe(), for the dataset at `path`: to open a large one as an array. */
SLUICE_API sluice_status sluice_input_describe(sluice_input *input, const char *path, int rank,
                                               sluice_dataset_info *info);

/* Reads a whole dataset of `rank` axes, or SLUICE_ANY_RANK, as dense row-major values of the real
 * `type`, for the caller to free. A scalar has shape 1. Values are as stored, with no unpacking. */
SLUICE_API sluice_status sluice_input_read(sluice_input *input, const char *path, int rank,
                                           sluice_type type, sluice_extent *extent, void **values);

/* Reads a dataset of strings of fixed or variable length. One free() releases them all. */
SLUICE_API sluice_status sluice_input_read_strings(sluice_input *input, const char *path,
                                                   char ***strings, int64_t *count);

/* False too if nothing is at `path`. True after a failed read, so that getting it says why. */
SLUICE_API bool sluice_input_has_attribute(sluice_input *input, const char *path, const char *name);

/* The caller frees `text`. */
SLUICE_API sluice_status sluice_input_get_text(sluice_input *input, const char *path,
                                               const char *name, char **text);

/* An attribute of exactly `count` numbers of any type; a scalar is 1. */
SLUICE_API sluice_status sluice_input_get_integers(sluice_input *input, const char *path,
                                                   const char *name, int64_t *values,
                                                   int64_t count);
SLUICE_API sluice_status sluice_input_get_reals(sluice_input *input, const char *path,
                                                const char *name, double *values, int64_t count);

/* ---- Reading a sparse matrix ---- */

typedef struct {
    sluice_csr_form form; /* without the attribute `triangle`, it is full */
    int64_t *indptr;      /* rows + 1; the last is the number of entries */
    struct sluice_csr_source *source;
} sluice_csr;

/* Checks the group's parts against each other, and reads `indptr`. It does not need `input`
 * afterwards. After a failure `matrix` is all zeros. */
SLUICE_API sluice_status sluice_csr_open(sluice_input *input, const char *group,
                                         sluice_csr *matrix);

/* Reads the indptr[end_row] - indptr[first_row] entries of those rows, with `data` as the real
 * `type`. Fails unless each row's indices rise, within the columns and the triangle. */
SLUICE_API sluice_status sluice_csr_read(const sluice_csr *matrix, int64_t first_row,
                                         int64_t end_row, int32_t *indices, sluice_type type,
                                         void *data);

/* Keeps sluice_last_error(). All zeros is fine. */
SLUICE_API void sluice_csr_close(sluice_csr *matrix);

#endif
