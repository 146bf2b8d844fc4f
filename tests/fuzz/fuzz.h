/* What the fuzz targets share. Each target defines fuzz(), and aborts on what it finds. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <sluice/images.h>
#include <stddef.h>

/* A zero follows the bytes, which may be changed. Returns whether the product accepted them. */
bool fuzz(char *bytes, size_t count);

/* fuzz(), on a copy. */
bool fuzz_copy(const void *data, size_t count);

#define REQUIRE(condition) ((condition) ? (void)0 : report_finding(#condition, __FILE__, __LINE__))
_Noreturn void report_finding(const char *what, const char *file, int line);

/* Any failure must be a refusal of the input. */
bool accepted(sluice_status status);

/* The path of `name` in a folder that is removed at exit. It lasts for the next three calls. */
const char *scratch_path(const char *name);

/* Writes the file, and returns its scratch_path(). */
const char *saved(const char *name, const void *bytes, size_t count);

/* Cuts off and returns what comes before the next `separator`, or all that is left. */
char *next_part(char **rest, const char *separator);

/* On the CPU, with a small budget. */
sluice_context *fuzz_context(void);

/* Reads all of it if it is small, and destroys it. */
bool read_array(sluice_array *array);

/* Opens it in each role, and reads its values, its rows and its labels if it is small. */
bool read_image(const char *name);

/* A sound NIfTI image of 4 x 4 x 4 voxels and 4 frames. */
const sluice_image *sample_image(void);

#endif
