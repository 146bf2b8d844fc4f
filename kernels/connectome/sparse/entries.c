/* The sink into host memory. */
#include <connectome/series/series.h>
#include <out_of_memory.h>
#include <sizes.h>
#include <sluice/sparse.h>
#include <sys/mman.h>

enum { ENTRY_BYTES = 4 };

/* Mapped, so that it grows with no copy, and in huge pages, whose faults cost a fraction. */
static void *grown(void *old, int64_t old_count, int64_t count) {
    size_t bytes = count * ENTRY_BYTES;
    void *pages =
        old ? mremap(old, old_count * ENTRY_BYTES, bytes, MREMAP_MAYMOVE)
            : mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (pages == MAP_FAILED)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

static sluice_status reserve(sluice_sparse_entries *entries, int64_t count) {
    int64_t capacity = round_up(count + count / 2, count > MIB ? MIB : KIB);
    int32_t *indices = grown(entries->indices, entries->capacity, capacity);
    if (!indices)
        return out_of_memory();
    entries->indices = indices;
    float *data = grown(entries->data, entries->capacity, capacity);
    if (!data) {
        munmap(indices + entries->capacity, (capacity - entries->capacity) * ENTRY_BYTES);
        return out_of_memory();
    }
    entries->data = data;
    entries->capacity = capacity;
    return SLUICE_OK;
}

static sluice_status extend(void *self, sluice_context *context, int64_t count,
                            sluice_array **indices, sluice_array **data) {
    sluice_sparse_entries *entries = self;
    int64_t first = entries->count;
    if (first + count > entries->capacity)
        SLUICE_TRY(reserve(entries, first + count));
    entries->count += count;
    SLUICE_TRY(
        wrap_list(context, SLUICE_I32, entries->indices + first, count, SLUICE_WRITE, indices));
    return wrap_list(context, entries->type, entries->data + first, count, SLUICE_WRITE, data);
}

sluice_sparse_sink sluice_sparse_entries_sink(sluice_sparse_entries *entries) {
    return (sluice_sparse_sink){entries, extend};
}

void sluice_sparse_entries_free(sluice_sparse_entries *entries) {
    if (entries->capacity > 0) {
        munmap(entries->indices, entries->capacity * ENTRY_BYTES);
        munmap(entries->data, entries->capacity * ENTRY_BYTES);
    }
    *entries = (sluice_sparse_entries){0};
}
