/* What a kind of device provides. The rest of the runtime includes no vendor header. */
#ifndef SLUICE_BACKEND_H
#define SLUICE_BACKEND_H

#include <sluice/monitor.h>
#include <sluice/task.h>

enum { PCI_ADDRESS_BYTES = 32 };

/* Nominal rates, which measurements then correct. */
typedef struct {
    char model[128];
    char pci_address[PCI_ADDRESS_BYTES]; /* empty if it has none */
    int64_t total_memory;
    int multiprocessors;   /* of a CUDA card */
    int64_t growth_unit;   /* its arena grows by multiples of this */
    double flop_rate[2];   /* double and single precision, a second */
    double int8_rate;      /* operations a second */
    double memory_rate;    /* bytes a second */
    double link_rate;      /* bytes a second, one way */
    double launch_seconds; /* for each task */
} hardware;

typedef struct {
    void *to;
    const void *from;
    int64_t to_pitch, from_pitch, run_bytes, count;
} copy_2d;

/* How a card's multiprocessors divide into equal groups, which may leave a remainder. */
enum { MAX_GROUPS = 64 };
typedef struct {
    int count, size, multiprocessors;
} group_layout;

/* What lanes need. A synchronous backend has the first three. */
typedef struct {
    /* `mapped` is host memory that the device reaches at the same address. NULL if there is none.
     */
    void *(*allocate)(void *self, int64_t bytes, bool mapped);
    void (*release)(void *self, void *memory, int64_t bytes, bool mapped);
    /* From any thread, and over when it returns. With no `from`, it writes zeros. */
    sluice_status (*fill)(void *self, void *to, const void *from, int64_t bytes);

    sluice_status (*divide)(void *self, group_layout *layout);
    /* The streams that the calling thread makes from now on run on `groups`, a bit for each, or on
     * all but those. It destroys them before it leaves. */
    sluice_status (*enter_partition)(void *self, uint64_t groups, bool all_but, void **partition);
    void (*leave_partition)(void *self, void *partition);
    sluice_status (*urgent_stream_create)(void *self, void **stream);
    /* Sets a mapped word from 0 to 1 once the stream's earlier work can be seen from the host. */
    sluice_status (*raise_flag)(void *self, void *stream, uint64_t *flag);

    /* Only a card that has graphs has these. */
    sluice_status (*capture_begin)(void *stream);
    sluice_status (*capture_end)(void *stream, void **graph);
    sluice_status (*replay)(void *stream, void *graph);
    void (*graph_destroy)(void *graph);
} lane_support;

/* `self` is what open made. A synchronous backend runs a task within launch, and has none of the
 * functions after it. Those from `enter` on are called by the runtime's own threads. */
typedef struct {
    sluice_device_kind kind;
    bool synchronous;
    const lane_support *lanes;
    sluice_status (*open)(int ordinal, hardware *description, void **self);
    void (*close)(void *self);
    int64_t (*free_memory)(void *self);
    /* One range of addresses, of `*bytes` or as near as can be had, that is backed as it grows. */
    char *(*reserve)(void *self, int64_t *bytes);
    bool (*grow)(void *self, int64_t from, int64_t to);
    /* Gives back what it can beyond `to`, and returns how far the range is still backed. */
    int64_t (*shrink)(void *self, int64_t to);
    void (*enter)(void *self); /* makes it the calling thread's device */
    sluice_status (*launch)(void *self, void *stream, const sluice_operation *operation,
                            const sluice_call *call);

    sluice_status (*copy)(void *self, void *stream, const copy_2d *copy);
    bool (*pin)(void *self, void *pages, int64_t bytes);
    void (*unpin)(void *self, void *pages);
    sluice_status (*stream_create)(void *self, void **stream);
    void (*stream_destroy)(void *self, void *stream);
    sluice_status (*event_create)(void *self, bool timed, void **event);
    void (*event_destroy)(void *self, void *event);
    sluice_status (*record)(void *self, void *stream, void *event);
    sluice_status (*stream_wait)(void *self, void *stream, void *event);
    /* Both report a failure of the work before the event, which then counts as done. */
    sluice_status (*event_poll)(void *self, void *event, bool *done);
    sluice_status (*event_wait)(void *self, void *event);
    double (*seconds_between)(void *self, void *earlier, void *later);
    /* Whether a failure so far has been one that it does not recover from. It never waits. */
    bool (*is_lost)(void *self);
} backend;

typedef enum { MEMORY_PAGEABLE, MEMORY_PINNED, MEMORY_ON_CARD } memory_kind;

extern const backend cpu_backend, sim_backend;

memory_kind sim_locate(void *self, const void *data, int64_t bytes);

/* NULL in a build without CUDA. */
extern const backend *const cuda_backend;

/* Fails, with the reason, if CUDA could not start. Does not start it. */
sluice_status cuda_check_driver(void);

/* Starts CUDA. Fails, with the reason, if there is no card to use. */
sluice_status cuda_count_cards(int *count);

/* Of a card that was counted, which it does not open. */
void cuda_pci_address(int ordinal, char address[PCI_ADDRESS_BYTES]);

/* Never starts CUDA. For card memory, gives the card and waits for its default stream. */
memory_kind cuda_locate(const void *data, int64_t bytes, int *ordinal);

#endif
