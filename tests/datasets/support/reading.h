/* Reads through Sluice, and compares with what is expected. */
#ifndef TESTS_DATASETS_READING_H
#define TESTS_DATASETS_READING_H

#include "fixtures.h"

#define MIB ((int64_t)1 << 20)

sluice_context *context_with(const char *devices, int64_t host_memory);

/* One CPU context for the whole program. */
sluice_context *shared_context(void);

sluice_status open_named(sluice_context *context, const char *name,
                         const sluice_input_options *options, sluice_type type,
                         sluice_array **array);

/* `box` (NULL: all) in row-major order, for the caller to free. */
double *array_values(sluice_array *array, const sluice_box *box);

/* All of an input as f64, likewise. */
double *input_values(const char *name, const sluice_input_options *options);

/* The status of opening an input and reading all of it. */
sluice_status try_reading(const char *name, const sluice_input_options *options);

/* NaN equals NaN. */
void assert_values(const char *name, const sluice_input_options *options, const double *expected,
                   int64_t count);
#define ASSERT_VALUES(name, options, ...)                                                          \
    assert_values(name, options, (const double[]){__VA_ARGS__},                                    \
                  COUNT(((const double[]){__VA_ARGS__})))

/* The whole input and seeded boxes of it must be what H5Dread() gives, with the axes `reversed` or
 * not. */
void assert_matches_hdf5(const char *name, const sluice_input_options *options, sluice_type type,
                         bool reversed);

/* The description, with `file` and `path` gone. */
sluice_dataset_info described(const char *name, const sluice_input_options *options);

#define ASSERT_REFUSED(name, words) ASSERT_FAILS(try_reading(name, NULL), SLUICE_ERROR_INPUT, words)

/* Of the latest failure. */
#define ASSERT_MESSAGE_HAS(words) ASSERT_FAILS(SLUICE_ERROR_INPUT, SLUICE_ERROR_INPUT, words)

#endif
