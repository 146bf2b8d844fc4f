/* Stands where cuda.c does in a build with no CUDA toolkit. */
#include "backend.h"

const backend *const cuda_backend = NULL;

sluice_status cuda_check_driver(void) {
    return sluice_fail(SLUICE_ERROR_DEVICE, "Sluice was built without the CUDA toolkit");
}

sluice_status cuda_count_cards(int *count) {
    *count = 0;
    return cuda_check_driver();
}

void cuda_pci_address(int ordinal, char address[PCI_ADDRESS_BYTES]) {
    (void)ordinal;
    address[0] = '\0';
}

memory_kind cuda_locate(const void *data, int64_t bytes, int *ordinal) {
    (void)data;
    (void)bytes;
    *ordinal = -1;
    return MEMORY_PAGEABLE;
}
