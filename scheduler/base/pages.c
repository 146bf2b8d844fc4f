#include "pages.h"

#include <stddef.h>
#include <sys/mman.h>

void *pages_map(int64_t bytes) {
    void *pages = mmap(NULL, (size_t)bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, (size_t)bytes, MADV_HUGEPAGE);
    madvise(pages, (size_t)bytes, MADV_DONTFORK);
    return pages;
}

void pages_unmap(void *pages, int64_t bytes) {
    if (pages)
        munmap(pages, (size_t)bytes);
}
