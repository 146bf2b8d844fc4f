/* Tells calls apart by their callers, which unlike a plain count does not depend on how threads
 * interleave. */
#include "injector.h"

#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <inttypes.h>
#include <link.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_OBJECTS = 256, MAX_PATHS = 1 << 14, MAX_FRAMES = 24, PATH_DEPTH = 4 };

typedef struct {
    uintptr_t base, end;
    enum { OTHER, PASSED_THROUGH, WATCHED } role;
} object;

static object objects[MAX_OBJECTS];
static int object_count, log_descriptor;
static struct {
    _Atomic uint64_t path;
    _Atomic int64_t calls;
    const char *call;
} paths[MAX_PATHS];
static char fault_name[32];
static int64_t fault_turn;
static uint64_t fault_path;
static atomic_bool in_main;
static _Thread_local bool in_injector __attribute__((tls_model("initial-exec")));

const char *setting(const char *variable) {
    const char *value = getenv(variable);
    if (!value)
        abort();
    return value;
}

static bool is_watched(const char *name) {
    char *list = strdupa(setting("FAULT_LIBRARIES"));
    for (const char *part; (part = strsep(&list, ","));)
        if (strstr(name, part))
            return true;
    return false;
}

static int note_object(struct dl_phdr_info *info, size_t size, void *unused) {
    (void)size;
    (void)unused;
    const char *name = info->dlpi_name[0] ? basename(info->dlpi_name) : "sluice";
    object *noted = &objects[object_count++];
    noted->base = info->dlpi_addr;
    for (int i = 0; i < info->dlpi_phnum; i++)
        if (info->dlpi_phdr[i].p_type == PT_LOAD)
            noted->end = noted->base + info->dlpi_phdr[i].p_vaddr + info->dlpi_phdr[i].p_memsz;
    if (strstr(name, "libc.so") || strstr(name, "fault_injector"))
        noted->role = PASSED_THROUGH;
    else if (is_watched(name))
        noted->role = WATCHED;
    return object_count == MAX_OBJECTS;
}

static object object_at(const void *address) {
    for (int i = 0; i < object_count; i++)
        if (objects[i].base <= (uintptr_t)address && (uintptr_t)address < objects[i].end)
            return objects[i];
    return (object){.role = OTHER};
}

static call_path trace_path(bool only_watched) {
    call_path path = {0};
    if (!in_main || in_injector)
        return path;
    void *frames[MAX_FRAMES];
    in_injector = true;
    int count = backtrace(frames, MAX_FRAMES);
    in_injector = false;
    for (int i = 0, depth = 0; i < count && depth < PATH_DEPTH; i++) {
        object holder = object_at(frames[i]);
        if (holder.role == OTHER && only_watched && depth == 0)
            break;
        if (holder.role == WATCHED) {
            path.id = (path.id + ((uintptr_t)frames[i] - holder.base)) * 0x9E3779B97F4A7C15U;
            if (depth++ == 0)
                path.innermost = frames[i];
        }
    }
    return path;
}

void pause_faults(bool paused) {
    in_injector = paused;
}

call_path path_here(void) {
    return trace_path(false);
}

call_path path_if_watched(const void *caller) {
    return object_at(caller).role == OTHER ? (call_path){0} : trace_path(true);
}

void log_line(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vdprintf(log_descriptor, format, arguments);
    va_end(arguments);
}

static int64_t count_call(uint64_t path, const char *call) {
    for (uint64_t slot = path >> 32;; slot++) {
        uint64_t found = 0;
        if (atomic_compare_exchange_strong(&paths[slot % MAX_PATHS].path, &found, path) ||
            found == path) {
            paths[slot % MAX_PATHS].call = call;
            return paths[slot % MAX_PATHS].calls++;
        }
    }
}

void log_leak(call_path path) {
    log_line("left ");
    backtrace_symbols_fd(&path.innermost, 1, log_descriptor);
}

bool strikes(call_path callers, const char *call, int error) {
    uint64_t path = callers.id;
    if (!path)
        return false;
    for (const char *letter = call; *letter; letter++)
        path = path * 31 + (uint64_t)*letter;
    if (count_call(path, call) != fault_turn || path != fault_path)
        return false;
    void *frames[MAX_FRAMES];
    in_injector = true;
    log_line("struck\n");
    backtrace_symbols_fd(frames, backtrace(frames, MAX_FRAMES), log_descriptor);
    in_injector = false;
    errno = error;
    return true;
}

bool is_fault(const char *name, int64_t *turn) {
    *turn = fault_turn;
    return strcmp(name, fault_name) == 0;
}

typedef int main_function(int argc, char **argv, char **environment);
static main_function *real_main;

static int watch_main(int argc, char **argv, char **environment) {
    static char buffers[2][BUFSIZ]; /* or they would count as leaks */
    setvbuf(stdout, buffers[0], _IOFBF, BUFSIZ);
    setvbuf(stderr, buffers[1], _IOLBF, BUFSIZ);
    void *frame = NULL;
    backtrace(&frame, 1); /* the first call loads a library */
    dl_iterate_phdr(note_object, NULL);
    log_descriptor = open(setting("FAULT_LOG"), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
    char *fault = strdupa(setting("FAULT"));
    snprintf(fault_name, sizeof fault_name, "%s", strsep(&fault, " "));
    fault_turn = strtoll(fault, NULL, 10);
    fault_path = strtoull(fault_name, NULL, 16);
    in_main = true;
    int status = real_main(argc, argv, environment);
    in_main = false;
    for (int i = 0; i < MAX_PATHS; i++)
        if (paths[i].path)
            log_line("path %" PRIx64 " %s %" PRId64 "\n", paths[i].path, paths[i].call,
                     paths[i].calls);
    log_leaked_memory();
    log_open_files();
    return status;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */
INTERPOSED int __libc_start_main(main_function *program, int argc, char **argv, void *start,
                                 void *finish, void *loader_finish, void *stack_end) {
    real_main = program;
    return REAL(__libc_start_main)(watch_main, argc, argv, start, finish, loader_finish, stack_end);
}
