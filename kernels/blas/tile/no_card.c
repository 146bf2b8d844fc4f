/* Stands where card_blas.c and card_dots.c do in a build with no CUDA toolkit. */
#include "../int8/dots.h"

#include <sluice/tile_blas.h>

sluice_status sluice_card_blas_load(void) {
    return sluice_fail(SLUICE_ERROR_DEVICE, "Sluice was built without the CUDA toolkit");
}

sluice_status sluice_card_blas_create(void *stream, void **handle) {
    (void)stream;
    *handle = NULL;
    return sluice_card_blas_load();
}

void sluice_card_blas_destroy(void *handle) {
    (void)handle;
}

sluice_status sluice_card_dots(const sluice_dots *dots, const sluice_call *call) {
    (void)dots, (void)call;
    return sluice_card_blas_load();
}

sluice_status card_residue_dots_load(void) {
    return sluice_card_blas_load();
}

sluice_status card_residue_dots(const residue_dots *dots, const sluice_call *call) {
    (void)dots, (void)call;
    return sluice_card_blas_load();
}
