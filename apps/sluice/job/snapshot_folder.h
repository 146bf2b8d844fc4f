/* The files of a folder of snapshots. The job owns all the memory here. */
#ifndef APPS_SNAPSHOT_FOLDER_H
#define APPS_SNAPSHOT_FOLDER_H

#include "job.h"

#define SNAPSHOT_GROUP "/snapshots" /* of an output or a checkpoint that has some */
#define SNAPSHOT_FOLDER_ENDING ".snapshots"
#define SNAPSHOT_XDMF_ENDING ".snapshots.xdmf"

/* All zeros is none. */
typedef struct {
    const char *path;
    const char *absolute_path; /* once it has been made */
    /* The snapshots that it had when it was listed, in order. */
    const char **files;
    int64_t *ticks;
    int64_t count;
} snapshot_folder;

sluice_status name_snapshot(job *run, const char *folder, int64_t tick, const char **path);

/* It need not exist. */
sluice_status list_snapshot_folder(job *run, const char *path, snapshot_folder *folder);

/* Lists the folder that the file `resumed` records. They may have been moved together. */
sluice_status find_earlier_folder(job *run, const char *recorded, const char *resumed,
                                  snapshot_folder *folder);

/* Refuses snapshots that are inputs, or without --force are not those of the `earlier` run. */
sluice_status claim_snapshot_folder(job *run, const snapshot_folder *folder,
                                    const snapshot_folder *earlier);

sluice_status make_snapshot_folder(job *run, snapshot_folder *folder);

/* Gives a file a further name in a folder that has been claimed, if the file system can. */
bool link_snapshot(const char *from, const char *to);

#endif
