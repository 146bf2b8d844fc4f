#include "resident.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SAMPLE_MICROSECONDS = 10000 };

double resident_bytes(pid_t process) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/statm", process);
    FILE *sizes = fopen(path, "re");
    if (!sizes)
        return NAN;
    char line[256];
    const char *second_field = fgets(line, sizeof line, sizes) ? strchr(line, ' ') : NULL;
    fclose(sizes);
    return second_field ? strtod(second_field, NULL) * (double)sysconf(_SC_PAGESIZE) : NAN;
}

static void *sample(void *self) {
    resident_watch *watch = self;
    while (!watch->stopping) {
        usleep(SAMPLE_MICROSECONDS);
        watch->peak = fmax(watch->peak, resident_bytes(getpid()));
    }
    return NULL;
}

sluice_status resident_watch_start(resident_watch *watch) {
    atomic_init(&watch->stopping, false);
    watch->peak = resident_bytes(getpid());
    int error = pthread_create(&watch->thread, NULL, sample, watch);
    if (error)
        return sluice_fail(SLUICE_ERROR_MEMORY, "cannot start a thread: %s", strerror(error));
    return SLUICE_OK;
}

double resident_watch_stop(resident_watch *watch) {
    watch->stopping = true;
    pthread_join(watch->thread, NULL);
    return watch->peak;
}
