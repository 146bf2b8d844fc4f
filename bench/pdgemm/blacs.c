#include "blacs.h"

#include "program.h"

#include <dlfcn.h>

sluice_status blacs_load(const blacs_calls **calls) {
    void *module = dlopen("libsluice_bench_blacs.so", RTLD_NOW | RTLD_GLOBAL);
    if (!module)
        return REFUSAL("pdgemm needs a Sluice that was built with MPI and ScaLAPACK: %s",
                       dlerror());
    __typeof__(bench_blacs) *find = NULL;
    *(void **)&find = dlsym(module, "bench_blacs");
    *calls = find();
    return SLUICE_OK;
}
