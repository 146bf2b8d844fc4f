/* A temporary is removed only by one who holds the lock on a claim that names it, and its owner
 * writes that name only under the lock. So the worst that any race does is to lose a claim. */
#include "claims.h"

#include "text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <unistd.h>

/* As many runs for one output can have a claim at once. */
static const char slots[] = "0123", no_slot = 'f';

typedef struct {
    char text[TEMPORARY_BYTES];
} file_name;

typedef struct {
    char text[96];
} claim_text;

static char *suffix_of(char *temporary) {
    return temporary + strlen(temporary) - SUFFIX_DIGITS;
}

static file_name claim_name_of(const char *temporary) {
    const char *name = basename(temporary);
    file_name claim = {""};
    memcpy(claim.text, temporary, name - temporary);
    claim.text[name - temporary] = '.';
    memcpy(claim.text + (name - temporary) + 1, name, strlen(name) - (SUFFIX_DIGITS - 1));
    return claim;
}

/* Many mounts grant locks that no other node sees: NFS with nolock, Lustre with localflock, and
 * BeeGFS and FUSE by default. So only these types and options are trusted. */
static bool is_locked_for_all_nodes(int descriptor) {
    static const char *const signs[] = {" - ext4 ", " - xfs ", " - zfs ",         " - gpfs ",
                                        " - ceph ", ",flock",  ",local_lock=none"};
    struct stat status;
    FILE *mounts = fstat(descriptor, &status) == 0 ? fopen("/proc/self/mountinfo", "re") : NULL;
    if (!mounts)
        return false;
    char device[32] = "", *line = NULL;
    APPEND(device, " %u:%u /", major(status.st_dev), minor(status.st_dev));
    size_t capacity = 0;
    const char *kind = NULL;
    while (!kind && getline(&line, &capacity, mounts) > 0)
        kind = strstr(line, device) ? strstr(line, " - ") : NULL;
    bool trusted = false;
    for (size_t i = 0; kind && i < sizeof signs / sizeof *signs; i++)
        trusted |= strstr(kind, signs[i]) != NULL;
    free(line);
    fclose(mounts);
    return trusted;
}

/* A claim holds its temporary's suffix, and then this: who can see its lock. "" if that is unknown.
 */
static claim_text reach_of_lock(int claim) {
    if (is_locked_for_all_nodes(claim))
        return (claim_text){" is a temporary of Sluice, locked for all nodes\n"};
    claim_text reach = {""};
    char boot[40] = "";
    int source = open("/proc/sys/kernel/random/boot_id", O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return reach;
    if (read(source, boot, sizeof boot - 1) > 0)
        APPEND(reach.text, " is a temporary of Sluice, locked for boot %s", boot);
    close(source);
    return reach;
}

/* It lasts until this very descriptor is closed, so it also keeps out the process's other threads.
 */
static bool try_to_lock(int claim) {
    return fcntl(claim, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
}

/* Says whether the claim is of no further use. An empty one never got a temporary. */
static bool clear_claimed(int claim, char *temporary) {
    claim_text found = {""};
    ssize_t length = pread(claim, found.text, sizeof found.text - 1, 0);
    if (length <= SUFFIX_DIGITS || strspn(found.text, "0123456789abcdef") != SUFFIX_DIGITS)
        return length == 0;
    if (strcmp(found.text + SUFFIX_DIGITS, reach_of_lock(claim).text) != 0)
        return false;
    memcpy(suffix_of(temporary), found.text, SUFFIX_DIGITS);
    return unlink(temporary) == 0 || errno == ENOENT;
}

void claims_clear_stale(const char *temporary) {
    file_name other = {""};
    APPEND(other.text, "%s", temporary);
    for (const char *slot = slots; *slot; slot++) {
        *suffix_of(other.text) = *slot;
        const file_name name = claim_name_of(other.text);
        int claim = open(name.text, O_RDWR | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
        if (claim < 0)
            continue;
        if (try_to_lock(claim) && clear_claimed(claim, other.text))
            unlink(name.text);
        close(claim);
    }
}

static bool fill_claim(int claim, const char *suffix) {
    const claim_text reach = reach_of_lock(claim);
    return reach.text[0] && try_to_lock(claim) && dprintf(claim, "%s%s", suffix, reach.text) > 0;
}

int claim_take(char *temporary) {
    char *suffix = suffix_of(temporary);
    for (const char *slot = slots; *slot; slot++) {
        *suffix = *slot;
        int claim =
            open(claim_name_of(temporary).text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (claim < 0)
            continue;
        if (fill_claim(claim, suffix))
            return claim;
        close(claim);
        claim_remove(temporary);
        break;
    }
    *suffix = no_slot;
    return -1;
}

void claim_remove(const char *temporary) {
    const char *name = basename(temporary);
    if (strlen(name) > SUFFIX_DIGITS && strlen(temporary) < TEMPORARY_BYTES)
        unlink(claim_name_of(temporary).text);
}
