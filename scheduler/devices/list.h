/* A list of devices as the user writes it. */
#ifndef SLUICE_DEVICE_LIST_H
#define SLUICE_DEVICE_LIST_H

#include <sluice/monitor.h>
#include <stddef.h>

typedef struct {
    sluice_device_kind kind;
    int ordinal;
    int sharers, mention; /* of a card that is named several times */
    int ranks;            /* that "auto" dealt it to; otherwise 0 */
    bool computes;
} device_entry;

/* There are at most SLUICE_MAX_DEVICES. The first is the CPU, whether or not it is listed. */
sluice_status device_list_parse(const char *names, device_entry *entries, int *count);

void device_entry_name(const device_entry *named, char *name, size_t bytes);

#endif
