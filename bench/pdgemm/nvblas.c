#include "nvblas.h"

#include "program.h"
#include "scratch.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static sluice_status write_settings(const char *path, const nvblas_settings *settings,
                                    const machine *found) {
    FILE *file = fopen(path, "w");
    if (!file)
        return sluice_fail(SLUICE_ERROR_IO, "cannot create %s: %s", path, strerror(errno));
    Dl_info openblas;
    dladdr(dlsym(RTLD_NEXT, "dgemm_"), &openblas);
    fprintf(file,
            "NVBLAS_LOGFILE %s\nNVBLAS_TRACE_LOG_ENABLED\nNVBLAS_CPU_BLAS_LIB %s\n"
            "NVBLAS_TILE_DIM %d\n%sNVBLAS_GPU_LIST",
            scratch_file("nvblas.log").text, openblas.dli_fname, (int)settings->tile,
            settings->pins ? "NVBLAS_AUTOPIN_MEM_ENABLED\n" : "");
    for (int i = 0; i < found->card_count; i++)
        fprintf(file, " %d", found->cards[i]);
    fputc('\n', file);
    if (fclose(file) != 0)
        return sluice_fail(SLUICE_ERROR_IO, "cannot write %s: %s", path, strerror(errno));
    return SLUICE_OK;
}

sluice_status nvblas_load(const nvblas_settings *settings, const machine *found, void **library) {
    scratch_path path = scratch_file("nvblas.conf");
    SLUICE_TRY(write_settings(path.text, settings, found));
    setenv("NVBLAS_CONFIG_FILE", path.text, 1);
    *library = dlopen(settings->library, RTLD_NOW);
    return *library ? SLUICE_OK : REFUSAL("%s; give its path to --nvblas", dlerror());
}

sluice_status nvblas_count_calls(int64_t counts[2]) {
    counts[0] = counts[1] = 0;
    fflush(NULL); /* NVBLAS keeps the log open */
    FILE *log = fopen(scratch_file("nvblas.log").text, "r");
    if (!log)
        return SLUICE_OK;
    sluice_status status = SLUICE_OK;
    for (char line[512]; status == SLUICE_OK && fgets(line, sizeof line, log);) {
        counts[0] += strstr(line, "gemm[gpu]") != NULL;
        counts[1] += strstr(line, "gemm[") != NULL;
        if (strstr(line, "failed with error"))
            status = sluice_fail(SLUICE_ERROR_DEVICE, "%.*s", (int)strcspn(line, "\n"), line);
    }
    fclose(log);
    return status;
}
