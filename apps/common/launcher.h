/* What the environment and this process's ancestors say about how it was started. */
#ifndef APPS_LAUNCHER_H
#define APPS_LAUNCHER_H

#include <stdbool.h>

typedef struct {
    long task, tasks; /* 0 and 1 without a launcher; `tasks` is 0 if it does not say */
    bool offers_mpi;  /* false for srun without PMI */
    bool is_direct;   /* it started this command, at most through wrappers such as time */
} launcher;

launcher launcher_find(int argc, char **argv);

#endif
