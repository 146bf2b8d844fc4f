#include <sluice/tissue.h>

int main(void) {
    double rows[2][SLUICE_SERIES_COUNT];
    sluice_context *context = 0;
    sluice_tissue *world = 0;
    bool failed =
        sluice_context_create(0, &context) ||
        sluice_tissue_create(context, &(sluice_tissue_setup){.shape = {8, 9, 10}}, 2, &world) ||
        sluice_tissue_advance(world, 2, rows);
    return failed || !(rows[1][SLUICE_DAMAGE] > 0) || !(rows[1][SLUICE_FIBROBLASTS] > 0);
}
