/* /maps: degree, strength, centrality and seed maps, of the whole series and of each window. */
#ifndef APPS_CORRELATE_MAPS_H
#define APPS_CORRELATE_MAPS_H

#include "analysis.h"

typedef struct row_maps row_maps;

/* Those that were asked for, which may be none. It reserves the room of the large ones in the
 * output. The job owns them. */
sluice_status maps_create(const analysis *study, row_maps **maps);

/* `edges` has the degree and strength of that series, if they were asked for. */
sluice_status maps_write_whole(const row_maps *maps, const sluice_edges *edges);
sluice_status maps_add_window(const row_maps *maps, int64_t number, sluice_series *part,
                              const sluice_edges *edges);

/* After the last window. */
sluice_status maps_write_windows(const row_maps *maps);

#endif
