#include "dots.h"

#include <cublasLt.h>
#include <late_symbols.h>
#include <pthread.h>

#define LT_FUNCTIONS(X)                                                                            \
    X(cublasLtMatmulDescInit_internal)                                                             \
    X(cublasLtMatmulDescSetAttribute)                                                              \
    X(cublasLtMatrixLayoutInit_internal)                                                           \
    X(cublasLtMatmulPreferenceInit_internal)                                                       \
    X(cublasLtMatmulPreferenceSetAttribute)                                                        \
    X(cublasLtMatmulAlgoGetHeuristic)                                                              \
    X(cublasLtMatmulAlgoConfigGetAttribute)                                                        \
    X(cublasLtMatmul)                                                                              \
    X(cublasLtGetStatusString)
#define LOOK_UP(name) *(void **)&lt.name = dlsym(library, #name);

enum { CANDIDATES = 8 };

static struct { LT_FUNCTIONS(DECLARE) } lt;
static pthread_once_t load_once = PTHREAD_ONCE_INIT;
static const char library_name[] = "libcublasLt.so." TEXT_OF(CUBLAS_VER_MAJOR);

typedef struct {
    cublasLtMatmulDescOpaque_t product;
    cublasLtMatrixLayoutOpaque_t a, b, out;
    cublasLtMatmulAlgo_t algorithm;
} matmul;

static void load(void) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_LOCAL);
    if (library) {
        LT_FUNCTIONS(LOOK_UP)
    }
}

sluice_status card_residue_dots_load(void) {
    pthread_once(&load_once, load);
    return lt.cublasLtMatmul ? SLUICE_OK : card_library_is_missing(library_name);
}

static sluice_status checked(cublasStatus_t status) {
    if (status == CUBLAS_STATUS_SUCCESS)
        return SLUICE_OK;
    return sluice_fail(SLUICE_ERROR_DEVICE, "cuBLASLt cannot multiply residues: %s",
                       lt.cublasLtGetStatusString(status));
}

static sluice_status lay_out(cublasLtMatrixLayoutOpaque_t *layout, cudaDataType type,
                             int64_t length, int64_t lines, int64_t pitch) {
    return checked(lt.cublasLtMatrixLayoutInit_internal(layout, sizeof *layout, type,
                                                        (uint64_t)length, (uint64_t)lines, pitch));
}

static sluice_status describe(const residue_dots *dots, matmul *made) {
    const cublasOperation_t transposed = CUBLAS_OP_T;
    const residue_sums *out = &dots->out;
    SLUICE_TRY(checked(lt.cublasLtMatmulDescInit_internal(&made->product, sizeof made->product,
                                                          CUBLAS_COMPUTE_32I, CUDA_R_32I)));
    SLUICE_TRY(checked(lt.cublasLtMatmulDescSetAttribute(
        &made->product, CUBLASLT_MATMUL_DESC_TRANSA, &transposed, sizeof transposed)));
    SLUICE_TRY(lay_out(&made->a, CUDA_R_8I, dots->depth, out->pitch, dots->a.pitch));
    SLUICE_TRY(lay_out(&made->b, CUDA_R_8I, dots->depth, out->columns, dots->b.pitch));
    return lay_out(&made->out, CUDA_R_32I, out->pitch, out->columns, out->pitch);
}

/* The widest tiles move the fewest bytes. That counts for more than the heuristic thinks, on a card
 * that is held back by its power. */
static sluice_status choose_algorithm(const sluice_call *call, matmul *made) {
    const size_t workspace_bytes = (size_t)call->workspace_bytes;
    cublasLtMatmulPreferenceOpaque_t preference;
    SLUICE_TRY(checked(lt.cublasLtMatmulPreferenceInit_internal(&preference, sizeof preference)));
    SLUICE_TRY(checked(lt.cublasLtMatmulPreferenceSetAttribute(
        &preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_bytes,
        sizeof workspace_bytes)));
    cublasLtMatmulHeuristicResult_t found[CANDIDATES];
    int count = 0;
    SLUICE_TRY(checked(lt.cublasLtMatmulAlgoGetHeuristic(call->state, &made->product, &made->a,
                                                         &made->b, &made->out, &made->out,
                                                         &preference, CANDIDATES, found, &count)));
    if (count == 0)
        return checked(CUBLAS_STATUS_NOT_SUPPORTED);
    made->algorithm = found[0].algo;
    for (int i = count - 1; i >= 0; i--) {
        uint32_t tile = 0;
        lt.cublasLtMatmulAlgoConfigGetAttribute(&found[i].algo, CUBLASLT_ALGO_CONFIG_TILE_ID, &tile,
                                                sizeof tile, NULL);
        if (found[i].wavesCount >= 1 &&
            (tile == CUBLASLT_MATMUL_TILE_256x128 || tile == CUBLASLT_MATMUL_TILE_128x256))
            made->algorithm = found[i].algo;
    }
    return SLUICE_OK;
}

/* One call for each modulus: as a batch, they get slower kernels. */
sluice_status card_residue_dots(const residue_dots *dots, const sluice_call *call) {
    static const int32_t one = 1, zero = 0;
    matmul plan;
    SLUICE_TRY(describe(dots, &plan));
    SLUICE_TRY(choose_algorithm(call, &plan));
    for (int64_t m = 0; m < dots->count; m++) {
        int32_t *out = dots->out.data + m * dots->out.columns * dots->out.pitch;
        SLUICE_TRY(checked(lt.cublasLtMatmul(
            call->state, &plan.product, &one, dots->a.data + m * dots->a.plane, &plan.a,
            dots->b.data + m * dots->b.plane, &plan.b, &zero, out, &plan.out, out, &plan.out,
            &plan.algorithm, call->workspace, (size_t)call->workspace_bytes, call->stream)));
    }
    return SLUICE_OK;
}
