/* Loads clients as an interpreter does, each with a BLAS that no other sees. An argument is a
 * module's path, or a step for the latest module. */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    void (*step)(const char *) = NULL;
    for (int i = 1; i < argc; i++) {
        if (step && !strchr(argv[i], '/')) {
            step(argv[i]);
            continue;
        }
        void *module = dlopen(argv[i], RTLD_NOW | RTLD_LOCAL);
        if (!module) {
            fprintf(stderr, "%s\n", dlerror());
            return 1;
        }
        *(void **)&step = dlsym(module, "client_step");
    }
    return 0;
}
