/* A file under a temporary name. O_TMPFILE would leave nothing behind a SIGKILL, but NFS and most
 * cluster file systems lack it, and HDF5 cannot open a file that has no name. */
#include "new_file.h"

#include "claims.h"
#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

struct sluice_new_file {
    int descriptor, claim; /* the second may be -1 */
    bool force, replaces;
    struct stat replaced;
    char path[PATH_MAX]; /* where a symbolic link leads, if it is one */
    char temporary[TEMPORARY_BYTES];
};

static sluice_status refuse_existing(const char *path) {
    return sluice_fail(SLUICE_ERROR_INPUT, "%s exists; replace it with --force, or name another",
                       path);
}

static sluice_status fail_to_create(const char *path, int error) {
    bool wrong_name = error == ENOENT || error == ENOTDIR || error == ENAMETOOLONG ||
                      error == EACCES || error == EROFS || error == ELOOP;
    return sluice_fail(wrong_name ? SLUICE_ERROR_INPUT : SLUICE_ERROR_IO, "cannot create %s: %s%s",
                       path, strerror(error),
                       wrong_name ? "; name a file in a directory that you can write to" : "");
}

sluice_status sluice_refuse_same_file(const char *path, const char *input) {
    struct stat output_status, input_status;
    if (stat(path, &output_status) == 0 && stat(input, &input_status) == 0 &&
        output_status.st_dev == input_status.st_dev && output_status.st_ino == input_status.st_ino)
        return sluice_fail(SLUICE_ERROR_INPUT,
                           "%s is the same file as the input %s, and inputs are never changed; "
                           "name another output",
                           path, input);
    return SLUICE_OK;
}

static sluice_status refuse_if_at(const char *input, void *path) {
    return sluice_refuse_same_file(path, input);
}

sluice_status sluice_refuse_input_files(const char *path, const sluice_dataset_info *input) {
    return sluice_dataset_visit_files(input, refuse_if_at, (void *)path);
}

static sluice_status find_target(sluice_new_file *file, const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) {
        if (errno != ENOENT || !path[0] || path[strlen(path) - 1] == '/')
            return fail_to_create(path, errno);
        APPEND(file->path, "%s", path);
        return SLUICE_OK;
    }
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return sluice_fail(SLUICE_ERROR_INPUT, "%s is %s; name a file for the output", path,
                           S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    if (!file->force)
        return refuse_existing(path);
    file->replaces = true;
    file->replaced = status;
    return realpath(path, file->path) ? SLUICE_OK : fail_to_create(path, errno);
}

static void give_up_claim(const sluice_new_file *file) {
    if (file->claim < 0)
        return;
    claim_remove(file->temporary);
    close(file->claim);
}

/* Not mkstemp(), whose files ignore the umask and default ACLs. A replacement stays private until
 * it is complete, since the permissions that it inherits may not let it be written. */
static sluice_status open_temporary(sluice_new_file *file) {
    const char *slash = strrchr(file->path, '/');
    int longest_stem = (slash ? (int)(slash + 1 - file->path) : 0) + NAME_MAX - 16;
    for (;;) {
        unsigned suffix = 0;
        if (getrandom(&suffix, sizeof suffix, 0) < 0)
            return fail_to_create(file->path, errno);
        file->temporary[0] = '\0';
        APPEND(file->temporary, "%.*s.partial-%06x", longest_stem, file->path, suffix >> 8);
        claims_clear_stale(file->temporary);
        file->claim = claim_take(file->temporary);
        file->descriptor = open(file->temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC,
                                file->replaces ? 0600 : 0666);
        if (file->descriptor >= 0)
            return SLUICE_OK;
        int error = errno;
        give_up_claim(file);
        if (error != EEXIST)
            return fail_to_create(file->path, error);
    }
}

sluice_status sluice_new_file_create(const char *path, bool force, sluice_new_file **file) {
    *file = NULL;
    sluice_new_file *created = calloc(1, sizeof *created);
    if (!created)
        return out_of_memory();
    created->force = force;
    sluice_status status = find_target(created, path);
    if (status == SLUICE_OK)
        status = open_temporary(created);
    if (status == SLUICE_OK)
        *file = created;
    else
        free(created);
    return status;
}

/* An NFS client writes back whole pages of its cache, over what other nodes have put in them.
 * Direct writes carry only their own bytes, and there they need no alignment. The parallel file
 * systems keep their clients' caches coherent. */
bool write_exact_bytes(int descriptor) {
    struct statfs disk;
    return fstatfs(descriptor, &disk) == 0 &&
           (disk.f_type != NFS_SUPER_MAGIC || fcntl(descriptor, F_SETFL, O_DIRECT) == 0);
}

static sluice_status join(int rank, const char *path, const char *temporary,
                          sluice_new_file **file) {
    int descriptor = open(temporary, O_RDWR | O_CLOEXEC);
    if (descriptor < 0)
        return sluice_fail(errno == ENOENT ? SLUICE_ERROR_INPUT : SLUICE_ERROR_IO,
                           "rank %d cannot open %s, which rank 0 has made: %s; %s must be on a "
                           "file system that all ranks share, under the same name",
                           rank, temporary, strerror(errno), path);
    if (!(*file = calloc(1, sizeof **file))) {
        close(descriptor);
        return out_of_memory();
    }
    (*file)->descriptor = descriptor;
    (*file)->claim = -1;
    APPEND((*file)->temporary, "%s", temporary);
    return SLUICE_OK;
}

sluice_status new_file_share(sluice_ranks *ranks, const char *path, sluice_new_file **file) {
    int rank = sluice_ranks_index(ranks);
    char temporary[TEMPORARY_BYTES] = "";
    if (rank == 0)
        APPEND(temporary, "%s", (*file)->temporary);
    SLUICE_TRY(sluice_ranks_broadcast(ranks, 0, temporary, sizeof temporary));
    sluice_status status = rank == 0 ? SLUICE_OK : join(rank, path, temporary, file);
    if (status == SLUICE_OK && !write_exact_bytes((*file)->descriptor))
        status = sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
    return sluice_ranks_agree(ranks, status);
}

void new_file_leave(sluice_new_file *file) {
    if (file)
        close(file->descriptor);
    free(file);
}

int sluice_new_file_descriptor(const sluice_new_file *file) {
    return file->descriptor;
}

const char *sluice_new_file_temporary(const sluice_new_file *file) {
    return file->temporary;
}

/* The group's rights go to no other group. Some file systems have no modes, which is no failure. */
static void inherit_permissions(const sluice_new_file *file) {
    bool same_group = fchown(file->descriptor, (uid_t)-1, file->replaced.st_gid) == 0;
    fchmod(file->descriptor, file->replaced.st_mode & (same_group ? 0777 : 0707));
}

static int take_name(const sluice_new_file *file) {
    if (file->force)
        return rename(file->temporary, file->path);
    if (renameat2(AT_FDCWD, file->temporary, AT_FDCWD, file->path, RENAME_NOREPLACE) == 0)
        return 0;
    /* NFS and Lustre take no flags, but there a link does the same. */
    if (errno != EINVAL || link(file->temporary, file->path) != 0)
        return -1;
    unlink(file->temporary);
    return 0;
}

/* The file is complete and in place by now, so a directory that cannot be synced is no failure. */
static void sync_directory_of(char *path) {
    int directory = open(dirname(path), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (directory >= 0) {
        fsync(directory);
        close(directory);
    }
}

sluice_status sluice_new_file_commit(sluice_new_file *file) {
    if (file->replaces)
        inherit_permissions(file);
    if (fsync(file->descriptor) != 0 || take_name(file) != 0) {
        sluice_status status = errno == EEXIST ? refuse_existing(file->path)
                                               : sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s",
                                                             file->path, strerror(errno));
        sluice_new_file_abandon(file);
        return status;
    }
    close(file->descriptor);
    give_up_claim(file);
    sync_directory_of(file->path);
    free(file);
    return SLUICE_OK;
}

void sluice_new_file_abandon(sluice_new_file *file) {
    if (!file)
        return;
    close(file->descriptor);
    sluice_remove_temporary(file->temporary);
    if (file->claim >= 0)
        close(file->claim);
    free(file);
}

void sluice_remove_temporary(const char *temporary) {
    unlink(temporary);
    claim_remove(temporary);
}
