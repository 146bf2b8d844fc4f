#include "shared.h"

#include "interrupt.h"
#include "program.h"
#include "state.h"

#include <errno.h>
#include <sizes.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

enum { SIZE, INODE, MODIFIED, FACT_COUNT };

/* Leaves 0 in each of `values` that is the same on all ranks. It has room for twice `count`. */
static sluice_status find_differences(sluice_ranks *ranks, int64_t *values, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        values[count + i] = ~values[i];
    SLUICE_TRY(sluice_ranks_reduce(ranks, SLUICE_MOST, SLUICE_I64, values, 2 * count));
    for (int64_t i = 0; i < count; i++)
        values[i] = values[i] != ~values[count + i];
    return SLUICE_OK;
}

static sluice_status refuse_different(const char *what) {
    return REFUSAL("the ranks see different files as %s; put the inputs on a file system that all "
                   "of them share, or set SLUICE_MPI=0 to run each task alone",
                   what);
}

/* A pipe cannot be read again, and is not the same for two ranks. */
static sluice_status find_checksum(const char *path, int64_t *checksum) {
    struct stat found;
    if (stat(path, &found) != 0 || !S_ISREG(found.st_mode))
        return refuse_different(path);
    FILE *file = fopen(path, "re");
    if (!file)
        return REFUSAL("cannot open %s: %s", path, strerror(errno));
    unsigned char block[64 * KIB];
    for (size_t bytes = sizeof block; bytes == sizeof block;) {
        bytes = fread(block, 1, sizeof block, file);
        *checksum = (int64_t)crc32_z((uLong)*checksum, block, bytes);
    }
    fclose(file);
    return SLUICE_OK;
}

static sluice_status compare_contents(sluice_ranks *ranks, const char *path) {
    int64_t checksum[2] = {0};
    SLUICE_TRY(find_checksum(path, checksum));
    SLUICE_TRY(find_differences(ranks, checksum, 1));
    return checksum[0] ? refuse_different(path) : SLUICE_OK;
}

sluice_status compare_inputs(job *run) {
    if (!run->ranks)
        return SLUICE_OK;
    int64_t files = 0, *facts = NULL;
    for (const spared_file *input = run->spared; input; input = input->earlier)
        files++;
    int64_t count[2] = {files};
    SLUICE_TRY(find_differences(run->ranks, count, 1));
    if (count[0])
        return refuse_different("their inputs");
    JOB_ALLOCATE(run, facts, 2 * files * FACT_COUNT);
    int64_t *own = facts;
    for (const spared_file *input = run->spared; input; input = input->earlier, own += FACT_COUNT) {
        struct stat found;
        if (stat(input->path, &found) != 0)
            continue;
        own[SIZE] = found.st_size;
        own[INODE] = (int64_t)found.st_ino;
        own[MODIFIED] = found.st_mtim.tv_sec ^ found.st_mtim.tv_nsec << 32;
    }
    SLUICE_TRY(find_differences(run->ranks, facts, files * FACT_COUNT));
    own = facts;
    for (const spared_file *input = run->spared; input; input = input->earlier, own += FACT_COUNT) {
        if (own[SIZE])
            return refuse_different(input->path);
        if (own[INODE] || own[MODIFIED])
            SLUICE_TRY(compare_contents(run->ranks, input->path));
    }
    return SLUICE_OK;
}

sluice_status share_temporary(job *run, const sluice_new_file *file) {
    char temporary[PATH_MAX] = "";
    if (file)
        snprintf(temporary, sizeof temporary, "%s", sluice_new_file_temporary(file));
    SLUICE_TRY(sluice_ranks_broadcast(run->ranks, 0, temporary, sizeof temporary));
    if (!file && temporary[0]) {
        interrupt_defer();
        interrupt_resume(temporary);
    }
    return SLUICE_OK;
}
