/* Fails allocations and the starts of threads, and keeps a list of what is not given back. */
#include "injector.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/mman.h>

/* dlsym() allocates, so these go by their other names. */
void *real_malloc(size_t bytes) __asm__("__libc_malloc");
void *real_calloc(size_t count, size_t bytes) __asm__("__libc_calloc");
void *real_realloc(void *old, size_t bytes) __asm__("__libc_realloc");
void real_free(void *block) __asm__("__libc_free");

enum { BUCKETS = 4093 };

typedef struct holding {
    struct holding *next;
    uintptr_t address;
    call_path path;
} holding;

static holding *held[BUCKETS];
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void remember(uintptr_t address, call_path path) {
    if (!address || !path.id)
        return;
    holding *added = real_malloc(sizeof *added);
    pthread_mutex_lock(&mutex);
    *added = (holding){held[address % BUCKETS], address, path};
    held[address % BUCKETS] = added;
    pthread_mutex_unlock(&mutex);
}

static void forget(uintptr_t address) {
    pthread_mutex_lock(&mutex);
    holding **link = &held[address % BUCKETS];
    while (*link && (*link)->address != address)
        link = &(*link)->next;
    holding *gone = *link;
    if (gone)
        *link = gone->next;
    pthread_mutex_unlock(&mutex);
    real_free(gone);
}

static void *remembered(void *block, call_path path) {
    remember((uintptr_t)block, path);
    return block;
}

void log_leaked_memory(void) {
    for (int bucket = 0; bucket < BUCKETS; bucket++)
        for (const holding *left = held[bucket]; left; left = left->next)
            log_leak(left->path);
}

INTERPOSED void *malloc(size_t bytes) {
    call_path path = path_if_watched(CALLER);
    return strikes(path, "allocate", ENOMEM) ? NULL : remembered(real_malloc(bytes), path);
}

INTERPOSED void *calloc(size_t count, size_t bytes) {
    call_path path = path_if_watched(CALLER);
    return strikes(path, "allocate", ENOMEM) ? NULL : remembered(real_calloc(count, bytes), path);
}

INTERPOSED void *realloc(void *old, size_t bytes) {
    call_path path = path_if_watched(CALLER);
    if (strikes(path, "allocate", ENOMEM))
        return NULL;
    forget((uintptr_t)old);
    return remembered(real_realloc(old, bytes), path);
}

INTERPOSED void free(void *block) {
    forget((uintptr_t)block);
    real_free(block);
}

INTERPOSED void *mmap(void *at, size_t bytes, int protection, int flags, int file, off_t offset) {
    call_path path = path_if_watched(CALLER);
    if (strikes(path, "allocate", ENOMEM))
        return MAP_FAILED;
    void *pages = REAL(mmap)(at, bytes, protection, flags, file, offset);
    return pages == MAP_FAILED || at ? pages : remembered(pages, path);
}

INTERPOSED void *mremap(void *old, size_t old_bytes, size_t bytes, int flags, ...) {
    call_path path = path_if_watched(CALLER);
    if (strikes(path, "allocate", ENOMEM))
        return MAP_FAILED;
    forget((uintptr_t)old);
    return remembered(REAL(mremap)(old, old_bytes, bytes, flags), path);
}

INTERPOSED int munmap(void *pages, size_t bytes) {
    forget((uintptr_t)pages);
    return REAL(munmap)(pages, bytes);
}

INTERPOSED int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                              void *(*body)(void *), void *argument) {
    call_path path = path_if_watched(CALLER);
    if (strikes(path, "thread", EAGAIN))
        return EAGAIN;
    int error = REAL(pthread_create)(thread, attributes, body, argument);
    remember(error ? 0 : *thread, path);
    return error;
}

INTERPOSED int pthread_join(pthread_t thread, void **result) {
    forget(thread);
    return REAL(pthread_join)(thread, result);
}
