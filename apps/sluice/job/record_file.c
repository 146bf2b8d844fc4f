#include "record_file.h"

#include "beside.h"
#include "destinations.h"

#include <cannot_open.h>
#include <errno.h>
#include <out_of_memory.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

/* Count it up whenever the file's layout, or a command's state, changes. */
static const record_head this_version = {.signature = "Sluice progress 1\n"};

static bool name_one(job *run, const char *ending, char *name, size_t size) {
    const char *temporary = sluice_output_temporary(job_output(run));
    snprintf(name, size, "%.*s-%s", (int)(strrchr(temporary, '-') - temporary), temporary, ending);
    /* A run that was killed just after its commit has left a further name for the output. */
    return are_one_file(name, job_options(run)->output) ||
           job_check_destination(run, "the progress", name) == SLUICE_OK;
}

bool name_remains(job *run, remains *names) {
    return name_one(run, "record", names->record, sizeof names->record) &&
           name_one(run, "kept-0", names->kept[0], sizeof names->kept[0]) &&
           name_one(run, "kept-1", names->kept[1], sizeof names->kept[1]);
}

static void remove_record(const char *path) {
    sluice_new_file *file = NULL; /* creating one clears a record that was being written */
    unlink(path);
    if (sluice_new_file_create(path, true, &file) == SLUICE_OK)
        sluice_new_file_abandon(file);
}

void clear_remains(const remains *names) {
    if (access(names->record, F_OK) != 0 && access(names->kept[0], F_OK) != 0 &&
        access(names->kept[1], F_OK) != 0)
        return;
    remove_record(names->record);
    for (int slot = 0; slot < KEPT_SLOTS; slot++)
        unlink(names->kept[slot]);
}

static void put(FILE *stream, uLong *checksum, const void *data, int64_t bytes) {
    if (bytes == 0)
        return;
    *checksum = crc32_z(*checksum, data, bytes);
    fwrite(data, 1, bytes, stream);
}

static sluice_status fail_to_write(const sluice_new_file *file) {
    return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", sluice_new_file_temporary(file),
                       strerror(errno));
}

sluice_status write_record(const sluice_new_file *file, record_head head,
                           const sluice_file_range *ranges, const state_block *blocks, int count) {
    FILE *stream = fopen(sluice_new_file_temporary(file), "r+e");
    if (!stream)
        return fail_to_write(file);
    memcpy(head.signature, this_version.signature, sizeof head.signature);
    head.state_bytes = 0;
    for (int i = 0; i < count; i++)
        head.state_bytes += blocks[i].bytes;
    uLong checksum = 0;
    put(stream, &checksum, &head, sizeof head);
    put(stream, &checksum, ranges, head.range_count * (int64_t)sizeof *ranges);
    for (int i = 0; i < count; i++)
        put(stream, &checksum, blocks[i].data, blocks[i].bytes);
    fwrite(&checksum, sizeof checksum, 1, stream);
    bool failed = ferror(stream);
    return fclose(stream) != 0 || failed ? fail_to_write(file) : SLUICE_OK;
}

static bool is_head_of(const record_head *head, int64_t file_bytes) {
    int64_t rest = file_bytes - (int64_t)(sizeof *head + sizeof(uLong));
    int64_t each = sizeof(sluice_file_range);
    return memcmp(head->signature, this_version.signature, sizeof head->signature) == 0 &&
           head->slot >= 0 && head->slot < KEPT_SLOTS && rest >= 0 && head->range_count >= 0 &&
           head->range_count <= rest / each && head->state_bytes == rest - head->range_count * each;
}

static sluice_status read_whole(FILE *stream, record_head **record) {
    struct stat found;
    record_head head;
    if (fstat(fileno(stream), &found) != 0 || fread(&head, sizeof head, 1, stream) != 1 ||
        !is_head_of(&head, found.st_size))
        return SLUICE_OK;
    uLong checksum = 0;
    size_t bytes = found.st_size - sizeof checksum;
    record_head *whole = malloc(bytes);
    if (!whole)
        return out_of_memory();
    *whole = head;
    if (fread(whole + 1, 1, bytes - sizeof head, stream) == bytes - sizeof head &&
        fread(&checksum, sizeof checksum, 1, stream) == 1 &&
        checksum == crc32_z(0, (const Bytef *)whole, bytes))
        *record = whole;
    else
        free(whole);
    return SLUICE_OK;
}

sluice_status read_record(const char *path, record_head **record) {
    *record = NULL;
    FILE *stream = fopen(path, "re");
    if (!stream)
        return cannot_open(path);
    sluice_status status = read_whole(stream, record);
    if (ferror(stream) && errno != EISDIR)
        status = sluice_fail(SLUICE_ERROR_IO, "cannot read %s: %s", path, strerror(errno));
    fclose(stream);
    return status;
}
