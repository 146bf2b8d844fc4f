#include "pieces.h"

#include <sizes.h>

sluice_status run_pieces(executor where, piece_work *work, const void *self, int64_t count,
                         int64_t piece_cells) {
    if (where.on_card) {
        for (int64_t piece = 0; piece < count; piece++)
            SLUICE_TRY(work(where, self, piece));
        return SLUICE_OK;
    }
    SLUICE_TRY(sluice_host_dots_begin());
    /* On the CPU neither a team kernel nor a product can fail. */
    int threads = host_team(where.call->threads, count * piece_cells);
    if (count == 1 || threads == 1) {
        for (int64_t piece = 0; piece < count; piece++)
            work(where, self, piece);
    } else {
        sluice_call alone = *where.call;
        alone.threads = 1;
#pragma omp parallel for schedule(dynamic) num_threads(least(threads, SLUICE_MOST_DOTS_THREADS))
        for (int64_t piece = 0; piece < count; piece++)
            work((executor){&alone, false}, self, piece);
    }
    sluice_host_dots_end();
    return SLUICE_OK;
}

sluice_status make_dots(executor where, const sluice_dots *dots) {
    if (where.on_card)
        return sluice_card_dots(dots, where.call);
    sluice_host_dots(dots);
    return SLUICE_OK;
}
