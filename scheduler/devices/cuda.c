#include "cuda_card.h"

#include "../base/box.h"
#include "../base/record.h"

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <late_symbols.h>
#include <loaded_objects.h>
#include <nvtx3/nvToolsExt.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define MAX_PITCH INT32_MAX

/* Looked up at run time, so that a host with no driver still runs.
 */
#define DRIVER_FUNCTIONS(X)                                                                        \
    X(cuCtxGetCurrent)                                                                             \
    X(cuCtxSetCurrent)                                                                             \
    X(cuPointerGetAttributes)                                                                      \
    X(cuMemGetAllocationGranularity)                                                               \
    X(cuMemAddressReserve)                                                                         \
    X(cuMemAddressFree)                                                                            \
    X(cuMemCreate)                                                                                 \
    X(cuMemRelease)                                                                                \
    X(cuMemMap)                                                                                    \
    X(cuMemUnmap)                                                                                  \
    X(cuMemSetAccess)
#define LOOK_UP(name) *(void **)&driver.name = dlsym(driver_library, #name);

static struct { DRIVER_FUNCTIONS(DECLARE) } driver;
static _Atomic(void *) driver_library;
static pthread_once_t driver_once = PTHREAD_ONCE_INIT;
static _Atomic pid_t starter; /* the process that started CUDA */
static _Atomic bool has_sticky_error;

typedef struct mapped_range {
    struct mapped_range *next;
    CUdeviceptr address;
    size_t bytes;
} mapped_range;

typedef struct {
    int ordinal;
    CUmemAllocationProp placement;
    CUdeviceptr base;
    size_t reserved;
    mapped_range *ranges;
} card;

static void look_up_driver(void) {
    DRIVER_FUNCTIONS(LOOK_UP)
}

static bool forked_after_start(void) {
    return starter && starter != getpid();
}

static bool find_driver(int dlopen_flags) {
    if (!driver_library) {
        void *library = dlopen("libcuda.so.1", RTLD_LAZY | dlopen_flags);
        if (!library)
            return false;
        driver_library = library;
    }
    pthread_once(&driver_once, look_up_driver);
    return true;
}

static int count_loads(struct dl_phdr_info *info, size_t bytes, void *loads) {
    (void)bytes;
    *(unsigned long long *)loads = info->dlpi_adds;
    return 1;
}

/* Searching for a library costs more than a small call, so it is done again only after a load. */
static bool driver_is_loaded(void) {
    static _Atomic unsigned long long loads_searched;
    unsigned long long loads = 0;
    if (!driver_library)
        walk_loaded_objects(count_loads, &loads);
    if (loads > 0 && loads == loads_searched)
        return false;
    bool found = find_driver(RTLD_NOLOAD);
    if (!found)
        loads_searched = loads;
    return found;
}

void *cuda_symbol(const char *name) {
    return dlsym(driver_library, name);
}

int cuda_ordinal(const void *self) {
    return ((const card *)self)->ordinal;
}

void cuda_note_error(cudaError_t error) {
    static const cudaError_t sticky[] = {cudaErrorECCUncorrectable,
                                         cudaErrorNvlinkUncorrectable,
                                         cudaErrorIllegalAddress,
                                         cudaErrorLaunchTimeout,
                                         cudaErrorAssert,
                                         cudaErrorHardwareStackError,
                                         cudaErrorIllegalInstruction,
                                         cudaErrorMisalignedAddress,
                                         cudaErrorInvalidAddressSpace,
                                         cudaErrorInvalidPc,
                                         cudaErrorLaunchFailure,
                                         cudaErrorUnknown};
    for (size_t i = 0; i < sizeof sticky / sizeof *sticky; i++)
        if (error == sticky[i])
            has_sticky_error = true;
}

static bool cuda_is_lost(void *self) {
    (void)self;
    return has_sticky_error;
}

sluice_status cuda_check_driver(void) {
    if (forked_after_start())
        return sluice_fail(SLUICE_ERROR_DEVICE, "CUDA was started before this process was forked");
    if (has_sticky_error)
        return sluice_fail(SLUICE_ERROR_DEVICE, "CUDA has failed for good in this process");
    if (!find_driver(0))
        return sluice_fail(SLUICE_ERROR_DEVICE, "no NVIDIA driver is installed");
    return SLUICE_OK;
}

sluice_status cuda_count_cards(int *count) {
    *count = 0;
    SLUICE_TRY(cuda_check_driver());
    starter = getpid();
    return checked(cudaGetDeviceCount(count), "find a card");
}

void cuda_pci_address(int ordinal, char address[PCI_ADDRESS_BYTES]) {
    cudaDeviceGetPCIBusId(address, PCI_ADDRESS_BYTES, ordinal);
}

/* A caller's thread visits a card and gets its own context back. */
static cudaError_t visit(int ordinal, CUcontext *before) {
    *before = NULL;
    driver.cuCtxGetCurrent(before);
    return cudaSetDevice(ordinal);
}

static void leave(CUcontext before) {
    driver.cuCtxSetCurrent(before);
}

memory_kind cuda_locate(const void *data, int64_t bytes, int *ordinal) {
    *ordinal = -1;
    if (!driver_is_loaded() || forked_after_start())
        return MEMORY_PAGEABLE;
    unsigned type = 0;
    unsigned managed = 0;
    CUdeviceptr mapped = 0;
    CUdeviceptr start = 0;
    size_t size = 0;
    CUpointer_attribute wanted[] = {
        CU_POINTER_ATTRIBUTE_MEMORY_TYPE,      CU_POINTER_ATTRIBUTE_IS_MANAGED,
        CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,   CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
        CU_POINTER_ATTRIBUTE_RANGE_START_ADDR, CU_POINTER_ATTRIBUTE_RANGE_SIZE};
    void *answers[] = {&type, &managed, ordinal, &mapped, &start, &size};
    if (driver.cuPointerGetAttributes(sizeof wanted / sizeof *wanted, wanted, answers,
                                      (CUdeviceptr)data) != CUDA_SUCCESS ||
        type == 0)
        return MEMORY_PAGEABLE;

    /* A cudaMemcpy or cudaMemset that has returned may still be filling it. */
    CUcontext before;
    if (visit(*ordinal, &before) == cudaSuccess)
        cudaStreamSynchronize(cudaStreamLegacy);
    leave(before);
    if (managed)
        return MEMORY_PAGEABLE;
    if (type == CU_MEMORYTYPE_DEVICE)
        return MEMORY_ON_CARD;
    /* A copy may not cross the edge of a registered range. */
    CUdeviceptr first = mapped ? mapped : (CUdeviceptr)data;
    return first >= start && first + (size_t)bytes <= start + size ? MEMORY_PINNED
                                                                   : MEMORY_PAGEABLE;
}

static double attribute(enum cudaDeviceAttr which, int ordinal) {
    int value = 1;
    cudaDeviceGetAttribute(&value, which, ordinal);
    return value;
}

/* For each multiprocessor and cycle. Only the first card of a generation for data centres has more
 * than the usual units. Volta and B300 are much slower. */
static double int8_width(const struct cudaDeviceProp *card_is) {
    if ((card_is->major == 7 && card_is->minor < 5) || (card_is->major == 10 && card_is->minor > 0))
        return 512;
    return card_is->minor == 0 && card_is->major >= 8 && card_is->major <= 10
               ? 4096 << (card_is->major - 8)
               : 2048;
}

static void describe_rates(int ordinal, const struct cudaDeviceProp *card_is, hardware *rates) {
    const double sustained_share = 0.78;
    int lanes = card_is->major < 8 || (card_is->major == 8 && card_is->minor == 0) ? 64 : 128;
    double single = sustained_share * card_is->multiProcessorCount * lanes * 2e3 *
                    attribute(cudaDevAttrClockRate, ordinal);
    double ratio = attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio, ordinal);
    bool has_double_tensor_cores = ratio <= 2 && card_is->major >= 8;
    rates->flop_rate[0] = single / ratio * (has_double_tensor_cores ? 2 : 1);
    rates->flop_rate[1] = single;
    const double int8_share = 0.83; /* of that clock: these units are held back by power */
    rates->int8_rate = int8_share * single / (2 * lanes) * int8_width(card_is);
    rates->memory_rate = sustained_share * 2e3 * attribute(cudaDevAttrMemoryClockRate, ordinal) *
                         card_is->memoryBusWidth / 8;
    rates->link_rate = 11e9 * (card_is->major >= 8 ? 2 : 1) * (card_is->major >= 9 ? 2 : 1);
    rates->launch_seconds = 15e-6;
}

static sluice_status cuda_open(int ordinal, hardware *description, void **self) {
    CUcontext before;
    struct cudaDeviceProp card_is;
    cudaError_t error = visit(ordinal, &before);
    leave(before);
    SLUICE_TRY(checked(error, "open the card"));
    SLUICE_TRY(checked(cudaGetDeviceProperties(&card_is, ordinal), "describe the card"));
    card made = {.ordinal = ordinal,
                 .placement = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                               .location = {.type = CU_MEM_LOCATION_TYPE_DEVICE, .id = ordinal}}};
    size_t unit = 0;
    if (driver.cuMemGetAllocationGranularity(&unit, &made.placement,
                                             CU_MEM_ALLOC_GRANULARITY_MINIMUM) != CUDA_SUCCESS)
        return sluice_fail(SLUICE_ERROR_DEVICE, "%s has no virtual memory management",
                           card_is.name);

    *description = (hardware){.total_memory = (int64_t)card_is.totalGlobalMem,
                              .multiprocessors = card_is.multiProcessorCount,
                              .growth_unit = (int64_t)unit};
    snprintf(description->model, sizeof description->model, "%.127s", card_is.name);
    cuda_pci_address(ordinal, description->pci_address);
    describe_rates(ordinal, &card_is, description);
    *self = memcpy(record_new(sizeof made), &made, sizeof made);
    return SLUICE_OK;
}

/* The ranges are listed from the highest down. */
static int64_t cuda_shrink(void *self, int64_t to) {
    card *gpu = self;
    while (gpu->ranges && gpu->ranges->address >= gpu->base + (size_t)to) {
        mapped_range *range = gpu->ranges;
        gpu->ranges = range->next;
        driver.cuMemUnmap(range->address, range->bytes);
        free(range);
    }
    return gpu->ranges ? (int64_t)(gpu->ranges->address + gpu->ranges->bytes - gpu->base) : 0;
}

static void cuda_close(void *self) {
    card *gpu = self;
    cuda_shrink(gpu, 0);
    if (gpu->base)
        driver.cuMemAddressFree(gpu->base, gpu->reserved);
    free(gpu);
}

static int64_t cuda_free_memory(void *self) {
    const card *gpu = self;
    CUcontext before;
    size_t free_bytes = 0;
    size_t total = 0;
    if (visit(gpu->ordinal, &before) == cudaSuccess)
        cudaMemGetInfo(&free_bytes, &total);
    leave(before);
    /* Library handles and lazily loaded kernels still have to fit. */
    int64_t headroom = least(512 * MIB + (int64_t)free_bytes / 32, (int64_t)free_bytes * 3 / 4);
    return (int64_t)free_bytes - headroom;
}

static char *cuda_reserve(void *self, int64_t *bytes) {
    card *gpu = self;
    gpu->reserved = (size_t)*bytes;
    if (driver.cuMemAddressReserve(&gpu->base, gpu->reserved, 0, 0, 0) != CUDA_SUCCESS)
        gpu->base = 0;
    return (char *)gpu->base; // NOLINT(performance-no-int-to-ptr): the driver's addresses
}

static bool cuda_grow(void *self, int64_t from, int64_t to) {
    card *gpu = self;
    mapped_range range = {gpu->ranges, gpu->base + (size_t)from, (size_t)(to - from)};
    CUmemAccessDesc access = {gpu->placement.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
    CUmemGenericAllocationHandle memory;
    if (driver.cuMemCreate(&memory, range.bytes, &gpu->placement, 0) != CUDA_SUCCESS)
        return false;
    bool mapped = driver.cuMemMap(range.address, range.bytes, 0, memory, 0) == CUDA_SUCCESS;
    driver.cuMemRelease(memory); /* the mapping keeps it */
    if (!mapped)
        return false;
    if (driver.cuMemSetAccess(range.address, range.bytes, &access, 1) != CUDA_SUCCESS) {
        driver.cuMemUnmap(range.address, range.bytes);
        return false;
    }
    gpu->ranges = memcpy(record_new(sizeof range), &range, sizeof range);
    return true;
}

sluice_status cuda_fill(void *self, void *to, const void *from, int64_t bytes) {
    CUcontext before;
    cudaError_t error = visit(cuda_ordinal(self), &before);
    if (error == cudaSuccess)
        error = from ? cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, cudaStreamPerThread)
                     : cudaMemsetAsync(to, 0, bytes, cudaStreamPerThread);
    if (error == cudaSuccess)
        error = cudaStreamSynchronize(cudaStreamPerThread);
    sluice_status status = checked(error, "copy");
    leave(before);
    return status;
}

static void cuda_enter(void *self) {
    cudaSetDevice(cuda_ordinal(self));
}

static sluice_status cuda_launch(void *self, void *stream, const sluice_operation *operation,
                                 const sluice_call *call) {
    (void)self;
    (void)stream;
    nvtxRangePushA(operation->name);
    sluice_status status = operation->cuda(call);
    nvtxRangePop();
    return status;
}

static cudaError_t copy_rows(const copy_2d *copy, cudaStream_t stream) {
    if (copy->count > 1 && copy->to_pitch <= MAX_PITCH && copy->from_pitch <= MAX_PITCH) {
        cudaError_t error =
            cudaMemcpy2DAsync(copy->to, copy->to_pitch, copy->from, copy->from_pitch,
                              copy->run_bytes, copy->count, cudaMemcpyDefault, stream);
        if (error != cudaErrorInvalidPitchValue && error != cudaErrorInvalidValue)
            return error;
        cudaGetLastError(); /* the card may refuse a pitch that its allocator did not choose */
    }
    cudaError_t error = cudaSuccess;
    for (int64_t i = 0; i < copy->count && error == cudaSuccess; i++)
        error = cudaMemcpyAsync((char *)copy->to + i * copy->to_pitch,
                                (const char *)copy->from + i * copy->from_pitch, copy->run_bytes,
                                cudaMemcpyDefault, stream);
    return error;
}

static sluice_status cuda_copy(void *self, void *stream, const copy_2d *copy) {
    (void)self;
    nvtxRangePushA("sluice copy");
    cudaError_t error = copy_rows(copy, stream);
    nvtxRangePop();
    return checked(error, "copy");
}

static bool cuda_pin(void *self, void *pages, int64_t bytes) {
    (void)self;
    return checked(cudaHostRegister(pages, bytes, cudaHostRegisterPortable), "pin") == SLUICE_OK;
}

static void cuda_unpin(void *self, void *pages) {
    (void)self;
    cudaHostUnregister(pages);
}

static sluice_status cuda_stream_create(void *self, void **stream) {
    (void)self;
    return checked(cudaStreamCreateWithFlags((cudaStream_t *)stream, cudaStreamNonBlocking),
                   "create a stream");
}

static void cuda_stream_destroy(void *self, void *stream) {
    (void)self;
    cudaStreamDestroy(stream);
}

static sluice_status cuda_event_create(void *self, bool timed, void **event) {
    (void)self;
    return checked(
        cudaEventCreateWithFlags((cudaEvent_t *)event, timed ? 0 : cudaEventDisableTiming),
        "create an event");
}

static void cuda_event_destroy(void *self, void *event) {
    (void)self;
    cudaEventDestroy(event);
}

static sluice_status cuda_record(void *self, void *stream, void *event) {
    (void)self;
    return checked(cudaEventRecord(event, stream), "record an event");
}

static sluice_status cuda_stream_wait(void *self, void *stream, void *event) {
    (void)self;
    return checked(cudaStreamWaitEvent(stream, event, 0), "chain two streams");
}

static sluice_status cuda_event_poll(void *self, void *event, bool *done) {
    (void)self;
    cudaError_t error = cudaEventQuery(event);
    *done = error != cudaErrorNotReady;
    return *done ? checked(error, "finish a kernel or copy") : SLUICE_OK;
}

static sluice_status cuda_event_wait(void *self, void *event) {
    (void)self;
    return checked(cudaEventSynchronize(event), "finish a kernel or copy");
}

static double cuda_seconds_between(void *self, void *earlier, void *later) {
    (void)self;
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, earlier, later);
    return 1e-3 * milliseconds;
}

const backend *const cuda_backend = &(const backend){.kind = SLUICE_CUDA,
                                                     .lanes = &cuda_lanes,
                                                     .open = cuda_open,
                                                     .close = cuda_close,
                                                     .free_memory = cuda_free_memory,
                                                     .reserve = cuda_reserve,
                                                     .grow = cuda_grow,
                                                     .shrink = cuda_shrink,
                                                     .enter = cuda_enter,
                                                     .launch = cuda_launch,
                                                     .copy = cuda_copy,
                                                     .pin = cuda_pin,
                                                     .unpin = cuda_unpin,
                                                     .stream_create = cuda_stream_create,
                                                     .stream_destroy = cuda_stream_destroy,
                                                     .event_create = cuda_event_create,
                                                     .event_destroy = cuda_event_destroy,
                                                     .record = cuda_record,
                                                     .stream_wait = cuda_stream_wait,
                                                     .event_poll = cuda_event_poll,
                                                     .event_wait = cuda_event_wait,
                                                     .seconds_between = cuda_seconds_between,
                                                     .is_lost = cuda_is_lost};
