/* A library that is preloaded into `sluice`, and makes one call fail.
 *
 * FAULT_LOG        where it lists each path to a call, the fault, and what `main` left behind
 * FAULT            "PATH TURN": that call, counted from 0, along that path; or a fault of `sim`
 * FAULT_FOLDER     whose files count
 * FAULT_LIBRARIES  whose allocations count: parts of file names, between commas */
#ifndef TESTS_INJECTOR_H
#define TESTS_INJECTOR_H

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>

#define INTERPOSED __attribute__((visibility("default")))
#define REAL(function) ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))
#define CALLER __builtin_return_address(0)

typedef struct {
    uint64_t id;     /* of the innermost callers; 0 for a call that is left alone */
    void *innermost; /* in a watched library */
} call_path;

/* One of the variables above, which must all be set. */
const char *setting(const char *variable);

/* Calls outside `main` are left alone. */
call_path path_here(void);

/* So are those that no watched library made, itself or through the C library. */
call_path path_if_watched(const void *caller);

/* Counts the call. If this is the one to fail, sets errno to `error`. */
bool strikes(call_path path, const char *call, int error);

/* For the calling thread. */
void pause_faults(bool paused);

/* Whether FAULT names this, and then its turn. */
bool is_fault(const char *name, int64_t *turn);

void log_line(const char *format, ...) __attribute__((format(printf, 1, 2)));
void log_leak(call_path path);
void log_leaked_memory(void);
void log_open_files(void);

#endif
