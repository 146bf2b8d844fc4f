/* Bodies that mix team kernels with products. */
#ifndef CONNECTOME_REGION_PIECES_H
#define CONNECTOME_REGION_PIECES_H

#include <common/teams/teams.h>
#include <sluice/tile_blas.h>

typedef sluice_status piece_work(executor where, const void *self, int64_t piece);

/* The CPU gives each piece to one core, in whose cache it stays; a card takes them in turn. */
sluice_status run_pieces(executor where, piece_work *work, const void *self, int64_t count,
                         int64_t piece_cells);

/* Within a piece. */
sluice_status make_dots(executor where, const sluice_dots *dots);

/* As OPERATION_OF, for a body with pieces. */
#define OPERATION_WITH_PIECES(name)                                                                \
    BODIES_OF(name)                                                                                \
    static const sluice_operation name##_operation = {                                             \
        #name, name##_on_cpu, IF_CUDA(name##_on_cuda), IF_CUDA(sluice_card_blas_create),           \
        IF_CUDA(sluice_card_blas_destroy)}

#endif
