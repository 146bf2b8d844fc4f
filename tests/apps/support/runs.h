/* The files of simulations, compared with HDF5 alone. */
#ifndef TESTS_RUNS_H
#define TESTS_RUNS_H

#include <stdbool.h>

/* Whether the group has the same datasets in both, with the same bits. A difference is printed. */
bool have_same_group(const char *file, const char *other, const char *group);

/* The same /series and /state. */
bool are_same_run(const char *file, const char *other);

/* Of a dataset of one axis. */
double value_in_list(const char *file, const char *path, int index);

#endif
