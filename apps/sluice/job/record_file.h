/* What a run that was cut short leaves beside its output: a further name for its temporary, and a
 * record of the bytes in that which are on the disk for good. Nothing else of the temporary is ever
 * read, so it does not matter in what state HDF5's own structures were left. */
#ifndef APPS_RECORD_FILE_H
#define APPS_RECORD_FILE_H

#include "job.h"

#include <limits.h>

/* A new temporary takes the slot that the last record does not name. */
enum { KEPT_SLOTS = 2 };

typedef struct {
    char record[PATH_MAX + 16], kept[KEPT_SLOTS][PATH_MAX + 16];
} remains;

/* Once the output has been created. False if one of them is an input or another output. */
bool name_remains(job *run, remains *names);

void clear_remains(const remains *names);

/* In the file, its ranges and the command's state follow this, and then a CRC-32 of all three. */
typedef struct {
    char signature[24];
    uint64_t key;        /* of the program, the inputs and the arguments */
    int64_t slot, inode; /* of the temporary */
    int64_t done;        /* of the work, in the command's measure */
    int64_t bytes;       /* that are written, from the start of each dataset */
    int64_t range_count; /* where those lie, dataset after dataset */
    int64_t state_bytes;
} record_head;

typedef struct {
    void *data;
    int64_t bytes;
} state_block;

/* It fills in the signature and the length of the state. */
sluice_status write_record(const sluice_new_file *file, record_head head,
                           const sluice_file_range *ranges, const state_block *blocks, int count);

/* Gives NULL unless the file is a whole record of this version. The caller frees it. One that
 * cannot be read may be sound, so that is an error. */
sluice_status read_record(const char *path, record_head **record);

static inline const sluice_file_range *record_ranges(const record_head *head) {
    return (const sluice_file_range *)(head + 1);
}

static inline const char *record_state(const record_head *head) {
    return (const char *)(record_ranges(head) + head->range_count);
}

#endif
