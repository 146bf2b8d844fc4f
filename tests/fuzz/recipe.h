/* HDF5 files from text. Changing a file's own bytes would test HDF5's parser rather than ours.
 *
 * A line is PATH[@ATTRIBUTE] TYPE SHAPE VALUE..., with single spaces between them.
 * - TYPE is one of the names in recipe.c.
 * - SHAPE is such as 2x3, or - for a scalar. One such as 2x3/1x3 has those chunks, deflated.
 * - The values repeat as needed. Without any, or with a large shape, nothing is written.
 * A line that HDF5 refuses is passed over. */
#ifndef TESTS_FUZZ_RECIPE_H
#define TESTS_FUZZ_RECIPE_H

void write_recipe(const char *path, char *recipe);

#endif
