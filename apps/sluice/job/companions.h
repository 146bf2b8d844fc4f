/* The XDMF files and the snapshots of an output go with it when --force replaces it, unless the new
 * run reads or writes them. */
#ifndef APPS_COMPANIONS_H
#define APPS_COMPANIONS_H

#include "snapshot_folder.h"

/* The snapshots in `folder` are this run's, whether or not it takes more. */
sluice_status job_keep_snapshots(job *run, const char *folder);

typedef struct {
    const char *xdmf, *snapshots_xdmf; /* or NULL */
    snapshot_folder snapshots;
} companions;

/* Just before the commit, and just after it. */
sluice_status find_companions(job *run, companions *found);
void remove_companions(job *run, const companions *found);

#endif
