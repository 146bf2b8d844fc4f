/* What shared files need of a sluice_new_file beyond its public calls. */
#ifndef DATASETS_NEW_FILE_H
#define DATASETS_NEW_FILE_H

#include <sluice/datasets.h>

/* Collective. Rank 0 gives `file`, which it made for `path` and alone may commit, and the others
 * get the same one opened, if they can. Each rank's writes then touch only their own bytes. */
sluice_status new_file_share(sluice_ranks *ranks, const char *path, sluice_new_file **file);

/* Makes that true of another descriptor of the file. False, with errno, if it cannot. */
bool write_exact_bytes(int descriptor);

/* Frees a file that another rank has made, and leaves it in place. NULL is fine. */
void new_file_leave(sluice_new_file *file);

#endif
