#include "library.h"

#include "messages.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/auxv.h>

sluice_library library;
static bool is_loaded;

static bool look_up(void *handle) {
#define LOOK_UP(name) (*(void **)&library.name = dlsym(handle, #name)) &&
    return LIBRARY_FUNCTIONS(LOOK_UP) true;
}

static void load(void) {
    void *handle = dlopen(SLUICE_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    loaded_object object;
    is_loaded = handle && look_up(handle) && object_at(*(void **)&library.sluice_blas_run, &object);
    if (is_loaded)
        library.code = object.range;
    else
        say("%s; calls stay on the host BLAS", dlerror());
    if (object_at((void *)getauxval(AT_BASE), &object)) /* NOLINT(performance-no-int-to-ptr) */
        library.loader_code = object.range;
}

bool library_load(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return is_loaded;
}
