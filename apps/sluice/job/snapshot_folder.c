#include "snapshot_folder.h"

#include "beside.h"
#include "destinations.h"
#include "program.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PREFIX "tick-"
#define DIGIT "[0-9]"
#define ROLE "the snapshots' folder"

sluice_status name_snapshot(job *run, const char *folder, int64_t tick, const char **path) {
    return job_format(run, path, "%s/" PREFIX "%07" PRId64 ".h5", folder, tick);
}

static int is_snapshot(const struct dirent *entry) {
    return fnmatch(PREFIX DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT DIGIT ".h5", entry->d_name, 0) == 0;
}

static sluice_status take_entries(job *run, struct dirent **entries, snapshot_folder *folder) {
    JOB_ALLOCATE(run, folder->ticks, folder->count);
    JOB_ALLOCATE(run, folder->files, folder->count);
    for (int64_t i = 0; i < folder->count; i++) {
        folder->ticks[i] = strtoll(entries[i]->d_name + strlen(PREFIX), NULL, 10);
        SLUICE_TRY(name_snapshot(run, folder->path, folder->ticks[i], &folder->files[i]));
    }
    return SLUICE_OK;
}

sluice_status list_snapshot_folder(job *run, const char *path, snapshot_folder *folder) {
    struct dirent **entries = NULL;
    int count = scandir(path, &entries, is_snapshot, alphasort);
    *folder = (snapshot_folder){.path = path};
    if (count < 0 && errno == ENOMEM)
        return out_of_memory();
    if (count < 0)
        return errno == ENOENT ? SLUICE_OK
                               : REFUSAL(ROLE " %s: %s; move that, or name another output", path,
                                         strerror(errno));
    folder->count = count;
    sluice_status status = take_entries(run, entries, folder);
    while (count > 0)
        free(entries[--count]);
    free((void *)entries);
    return status;
}

sluice_status find_earlier_folder(job *run, const char *recorded, const char *resumed,
                                  snapshot_folder *folder) {
    const char *beside = NULL;
    SLUICE_TRY(job_format(run, &beside, "%.*s%s", (int)(basename(resumed) - resumed), resumed,
                          basename(recorded)));
    const char *path = access(beside, F_OK) == 0 ? beside : recorded;
    if (access(path, R_OK) == 0)
        return list_snapshot_folder(run, path, folder);
    print_message("warning: the earlier snapshots are left out: %s: %s", path, strerror(errno));
    return SLUICE_OK;
}

sluice_status claim_snapshot_folder(job *run, const snapshot_folder *folder,
                                    const snapshot_folder *earlier) {
    SLUICE_TRY(job_check_destination(run, ROLE, folder->path));
    for (int64_t i = 0; i < folder->count; i++)
        SLUICE_TRY(job_check_destination(run, "the snapshot", folder->files[i]));
    if (folder->count == 0 || job_options(run)->force ||
        (earlier->path && are_one_file(folder->path, earlier->path)))
        return SLUICE_OK;
    return REFUSAL("%s holds the snapshots of another run; replace them with --force, or name "
                   "another output",
                   folder->path);
}

sluice_status make_snapshot_folder(job *run, snapshot_folder *folder) {
    bool exists = mkdir(folder->path, 0777) == 0 || errno == EEXIST;
    char *absolute = exists ? realpath(folder->path, NULL) : NULL;
    if (!absolute)
        return sluice_fail(SLUICE_ERROR_IO, "cannot create %s: %s", folder->path, strerror(errno));
    folder->absolute_path = absolute;
    return job_own_memory(run, absolute);
}

bool link_snapshot(const char *from, const char *to) {
    if (are_one_file(from, to))
        return true;
    unlink(to);
    return link(from, to) == 0;
}
