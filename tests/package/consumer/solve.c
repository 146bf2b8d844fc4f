#include <sluice/sluice.h>
#include <stdio.h>

int main(void) {
    double a[] = {4, 2, 2, 10}, x[] = {3, -1}, b[2];
    sluice_context *context = NULL;
    if (sluice_context_create(NULL, &context) != SLUICE_OK ||
        sluice_dgemm(context, SLUICE_COL_MAJOR, SLUICE_NO_TRANS, SLUICE_NO_TRANS, 2, 1, 2, 1, a, 2,
                     x, 2, 0, b, 2) != SLUICE_OK ||
        sluice_dpotrf(context, SLUICE_COL_MAJOR, SLUICE_LOWER, 2, a, 2, NULL) != SLUICE_OK ||
        sluice_dpotrs(context, SLUICE_COL_MAJOR, SLUICE_LOWER, 2, 1, a, 2, b, 2) != SLUICE_OK) {
        fprintf(stderr, "%s\n", sluice_last_error());
        return 1;
    }
    sluice_context_destroy(context);
    return !((b[0] - 3) * (b[0] - 3) + (b[1] + 1) * (b[1] + 1) < 1e-24);
}
