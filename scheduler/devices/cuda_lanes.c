/* Lanes on a CUDA card: green contexts, graphs and mapped memory. */
#include "../base/record.h"
#include "cuda_card.h"

#include <cuda.h>
#include <late_symbols.h>
#include <pthread.h>

/* The least that every card can set apart and still launch clusters of blocks on. */
enum { GROUP_SIZE = 8 };

#define PARTITION_FUNCTIONS(X)                                                                     \
    X(cuDeviceGet)                                                                                 \
    X(cuDeviceGetDevResource)                                                                      \
    X(cuDevSmResourceSplitByCount)                                                                 \
    X(cuDevResourceGenerateDesc)                                                                   \
    X(cuGreenCtxCreate)                                                                            \
    X(cuGreenCtxDestroy)                                                                           \
    X(cuCtxFromGreenCtx)                                                                           \
    X(cuCtxSetCurrent)
#define LOOK_UP(name) *(void **)&driver.name = cuda_symbol(TEXT_OF(name));
#define AND_FOUND(name) &&driver.name

static struct { PARTITION_FUNCTIONS(DECLARE) DECLARE(cuStreamWriteValue32) } driver;
static pthread_once_t driver_once = PTHREAD_ONCE_INIT;

typedef struct {
    CUdevice card;
    CUdevResource whole, groups[MAX_GROUPS], remainder;
    unsigned count;
} split;

static void look_up_driver(void) {
    PARTITION_FUNCTIONS(LOOK_UP)
    LOOK_UP(cuStreamWriteValue32)
}

/* The runtime numbers its errors as the driver does. */
static sluice_status driver_checked(CUresult error, const char *doing) {
    return checked((cudaError_t)error, doing);
}

static void *cuda_allocate(void *self, int64_t bytes, bool mapped) {
    (void)self;
    void *memory = NULL;
    cudaError_t error =
        mapped ? cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped)
               : cudaMalloc(&memory, bytes);
    return checked(error, "allocate") == SLUICE_OK ? memory : NULL;
}

static void cuda_release(void *self, void *memory, int64_t bytes, bool mapped) {
    (void)self;
    (void)bytes;
    if (mapped)
        cudaFreeHost(memory);
    else
        cudaFree(memory);
}

/* The same card always splits in the same way, so partitions of different groups are disjoint. */
static sluice_status split_card(const void *self, split *parts) {
    const char *doing = "divide its multiprocessors";
    *parts = (split){.count = MAX_GROUPS};
    pthread_once(&driver_once, look_up_driver);
    if (!(true PARTITION_FUNCTIONS(AND_FOUND)))
        return sluice_fail(SLUICE_ERROR_DEVICE, "its driver is too old for green contexts");
    SLUICE_TRY(driver_checked(driver.cuDeviceGet(&parts->card, cuda_ordinal(self)), doing));
    SLUICE_TRY(driver_checked(
        driver.cuDeviceGetDevResource(parts->card, &parts->whole, CU_DEV_RESOURCE_TYPE_SM), doing));
    unsigned possible = 0;
    SLUICE_TRY(driver_checked(
        driver.cuDevSmResourceSplitByCount(NULL, &possible, &parts->whole, NULL, 0, GROUP_SIZE),
        doing));
    if (possible < parts->count)
        parts->count = possible;
    return driver_checked(driver.cuDevSmResourceSplitByCount(parts->groups, &parts->count,
                                                             &parts->whole, &parts->remainder, 0,
                                                             GROUP_SIZE),
                          doing);
}

static sluice_status cuda_divide(void *self, group_layout *layout) {
    split parts;
    SLUICE_TRY(split_card(self, &parts));
    *layout = (group_layout){.count = (int)parts.count,
                             .size = parts.count ? (int)parts.groups[0].sm.smCount : GROUP_SIZE,
                             .multiprocessors = (int)parts.whole.sm.smCount};
    return SLUICE_OK;
}

static void cuda_leave_partition(void *self, void *partition) {
    driver.cuCtxSetCurrent(NULL);
    cudaSetDevice(cuda_ordinal(self));
    driver.cuGreenCtxDestroy(partition);
}

/* It becomes the thread's context, so that libraries size their kernels for it. */
static sluice_status cuda_enter_partition(void *self, uint64_t groups, bool all_but,
                                          void **partition) {
    const char *doing = "make a green context";
    split parts;
    SLUICE_TRY(split_card(self, &parts));
    CUdevResource chosen[MAX_GROUPS + 1];
    unsigned count = 0;
    for (unsigned i = 0; i < parts.count; i++)
        if ((bool)(groups >> i & 1U) != all_but)
            chosen[count++] = parts.groups[i];
    if (all_but && parts.remainder.type == CU_DEV_RESOURCE_TYPE_SM && parts.remainder.sm.smCount)
        chosen[count++] = parts.remainder;
    CUdevResourceDesc description = NULL;
    CUgreenCtx green = NULL;
    CUcontext context = NULL;
    SLUICE_TRY(
        driver_checked(driver.cuDevResourceGenerateDesc(&description, chosen, count), doing));
    SLUICE_TRY(driver_checked(
        driver.cuGreenCtxCreate(&green, description, parts.card, CU_GREEN_CTX_DEFAULT_STREAM),
        doing));
    CUresult error = driver.cuCtxFromGreenCtx(&context, green);
    if (error == CUDA_SUCCESS)
        error = driver.cuCtxSetCurrent(context);
    if (error == CUDA_SUCCESS)
        *partition = green;
    else
        cuda_leave_partition(self, green);
    return driver_checked(error, doing);
}

static sluice_status cuda_urgent_stream_create(void *self, void **stream) {
    (void)self;
    int lowest = 0;
    int highest = 0;
    SLUICE_TRY(checked(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "rank its streams"));
    return checked(
        cudaStreamCreateWithPriority((cudaStream_t *)stream, cudaStreamNonBlocking, highest),
        "create a stream");
}

static sluice_status cuda_raise_flag(void *self, void *stream, uint64_t *flag) {
    (void)self;
    pthread_once(&driver_once, look_up_driver);
    return driver_checked(
        driver.cuStreamWriteValue32(stream, (CUdeviceptr)flag, 1, CU_STREAM_WRITE_VALUE_DEFAULT),
        "signal the end of a frame");
}

static sluice_status cuda_capture_begin(void *stream) {
    return checked(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed), "begin a graph");
}

static sluice_status cuda_capture_end(void *stream, void **graph) {
    cudaGraph_t captured = NULL;
    SLUICE_TRY(checked(cudaStreamEndCapture(stream, &captured), "capture the stages as a graph"));
    cudaError_t error = cudaGraphInstantiateWithFlags((cudaGraphExec_t *)graph, captured, 0);
    cudaGraphDestroy(captured);
    return checked(error, "prepare a graph");
}

static sluice_status cuda_replay(void *stream, void *graph) {
    return checked(cudaGraphLaunch(graph, stream), "launch a graph");
}

static void cuda_graph_destroy(void *graph) {
    cudaGraphExecDestroy(graph);
}

const lane_support cuda_lanes = {.allocate = cuda_allocate,
                                 .release = cuda_release,
                                 .fill = cuda_fill,
                                 .divide = cuda_divide,
                                 .enter_partition = cuda_enter_partition,
                                 .leave_partition = cuda_leave_partition,
                                 .urgent_stream_create = cuda_urgent_stream_create,
                                 .raise_flag = cuda_raise_flag,
                                 .capture_begin = cuda_capture_begin,
                                 .capture_end = cuda_capture_end,
                                 .replay = cuda_replay,
                                 .graph_destroy = cuda_graph_destroy};
