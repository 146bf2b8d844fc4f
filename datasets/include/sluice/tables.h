/* Tables in text files: region time series, confounds, and cells of any kind. Link with
 * libsluice_datasets. Whatever is wrong with a file is SLUICE_ERROR_INPUT, with a message that
 * names the line, the column, the value and the cure. Nothing depends on the locale. */
#ifndef SLUICE_TABLES_H
#define SLUICE_TABLES_H

#include <sluice/datasets.h>

/* ---- Reading ---- */

#define SLUICE_MAX_TABLE_BYTES ((int64_t)256 << 20)
#define SLUICE_MAX_TABLE_CELLS ((int64_t)1 << 25)

/* Whether it ends in .csv, .tsv, .txt, .1D or .par, in either case. */
SLUICE_API bool sluice_is_table_name(const char *path);

/* Whether the first row names the columns. Where that cannot be told, SLUICE_HEADER_AUTO fails and
 * says to give `--header yes` or `--header no`. */
typedef enum { SLUICE_HEADER_AUTO, SLUICE_HEADER_YES, SLUICE_HEADER_NO } sluice_header;

/* Cells between commas, tabs, semicolons or spaces. Empty rows, comments, and the row numbers that
 * pandas and R add are left out. */
typedef struct {
    int64_t rows, columns; /* at least 1 each; the header is not a row */
    const char **names;    /* of the columns, or NULL without a header */
    const char **cells;    /* row-major, as UTF-8 without quotes and surrounding spaces */
    struct sluice_table_source *source;
} sluice_table;

/* After a failure `table` is all zeros, which is fine to free. */
SLUICE_API sluice_status sluice_table_read(const char *path, sluice_header header,
                                           sluice_table *table);
SLUICE_API void sluice_table_free(sluice_table *table);

/* The one column of that name. The failure suggests the nearest. */
SLUICE_API sluice_status sluice_table_find(const sluice_table *table, const char *name,
                                           int64_t *column);

/* The line of the file on which a row starts, from 1. */
SLUICE_API int sluice_table_line(const sluice_table *table, int64_t row);

/* Refuses a cell that is empty, n/a, NaN or the like. */
SLUICE_API sluice_status sluice_table_require(const sluice_table *table, int64_t row,
                                              int64_t column);

/* A cell as a finite number. */
SLUICE_API sluice_status sluice_table_number(const sluice_table *table, int64_t row, int64_t column,
                                             double *value);

/* ---- Region time series ---- */

typedef struct {
    int64_t regions, frames;
    double *values; /* row-major, with a row for each region; one with no value at all is NaN */
    char **names;   /* of the regions, or NULL without a header */
} sluice_region_table;

/* From a row for each frame and a column for each region. After a failure it is all zeros. */
SLUICE_API sluice_status sluice_region_table_read(const char *path, sluice_header header,
                                                  sluice_region_table *series);
SLUICE_API void sluice_region_table_free(sluice_region_table *series);

/* ---- Confounds ---- */

typedef struct {
    /* Names, shell patterns and presets, with commas between them. NULL is every column of a file
     * without a header. With a header it is no column if frames are censored, and else an error
     * that names --regress and the presets. */
    const char *columns;
    double displacement_limit;           /* censor frames that moved more, in mm; 0 is no limit */
    int64_t frames_before, frames_after; /* and these many around each of them */
    bool non_steady_state;               /* censor the frames that fMRIPrep flags so, if any */
    sluice_header header;
} sluice_confound_choice;

/* The presets' names with commas between them, for help texts. */
SLUICE_API const char *sluice_confound_presets(void);

/* `values`, `count` and `censored` are as sluice_cleaning takes them. */
typedef struct {
    double *values; /* row-major, with a row for each frame */
    int64_t count;
    char **names;            /* of those columns; "1", "2" ... without a header */
    bool *censored;          /* for each frame */
    int64_t moved_frames;    /* censored for displacement, with those around them */
    int64_t unsteady_frames; /* censored as not in a steady state; a frame may count in both */
} sluice_confounds;

/* The table must have a row for each of the run's `frames`. After a failure it is all zeros. */
SLUICE_API sluice_status sluice_confounds_read(const char *path, int64_t frames,
                                               const sluice_confound_choice *choice,
                                               sluice_confounds *confounds);
SLUICE_API void sluice_confounds_free(sluice_confounds *confounds);

/* ---- Writing ---- */

typedef struct sluice_table_writer sluice_table_writer;

/* Writes to `file`, which was created for `path`: with tabs if that ends in .tsv, and else with
 * commas. Finish the writer before the file's commit or abandon. */
SLUICE_API sluice_status sluice_table_writer_create(sluice_new_file *file, const char *path,
                                                    sluice_table_writer **writer);

/* Each adds a cell to the row. Text is quoted where it needs to be, and gets a ' in front if a
 * spreadsheet would take it for a formula. Numbers read back as the same bits; NaN is n/a in a TSV
 * file, as BIDS has it, and else NaN. */
SLUICE_API void sluice_table_put_text(sluice_table_writer *writer, const char *text);
SLUICE_API void sluice_table_put_integer(sluice_table_writer *writer, int64_t value);
SLUICE_API void sluice_table_put_f32(sluice_table_writer *writer, float value);
SLUICE_API void sluice_table_put_f64(sluice_table_writer *writer, double value);

/* Fails once any write has. */
SLUICE_API sluice_status sluice_table_end_row(sluice_table_writer *writer);

/* Puts and ends the rows of the items from `first` up to `end`. Several calls run at once. */
typedef sluice_status sluice_table_rows(sluice_table_writer *writer, const void *data,
                                        int64_t first, int64_t end);

/* The rows of `count` items in order, formatted on all of the context's cores. A quarter of their
 * text is in memory at a time. Gives the first failure, and writes nothing after it. */
SLUICE_API sluice_status sluice_table_put_rows(sluice_table_writer *writer, sluice_context *context,
                                               int64_t count, sluice_table_rows *put,
                                               const void *data);

/* Writes what is left, and frees `writer` in any case. NULL is fine. */
SLUICE_API sluice_status sluice_table_writer_finish(sluice_table_writer *writer);

/* Puts and ends one rank's rows, which may be none. Among several ranks it is called twice, first
 * for their length. */
typedef sluice_status sluice_table_part(sluice_table_writer *writer, const void *data);

/* Collective. Writes a whole table, with each rank's rows after those of the one before. Only
 * rank 0 gives the file, on a file system that all share. */
SLUICE_API sluice_status sluice_table_write_parts(sluice_new_file *file, const char *path,
                                                  sluice_ranks *ranks, sluice_table_part *put,
                                                  const void *data);

#endif
