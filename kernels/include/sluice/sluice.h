/* All of libsluice. HDF5 files are in <sluice/datasets.h> and libsluice_datasets; <sluice/fft.h>
 * and <sluice/poisson.h> are in libsluice_grids; <sluice/series.h>, <sluice/correlate.h>,
 * <sluice/regions.h> and <sluice/live.h> are in libsluice_connectome; <sluice/tissue.h> is in
 * libsluice_tissue; <sluice/mpi.h> is in libsluice_mpi. */
#ifndef SLUICE_SLUICE_H
#define SLUICE_SLUICE_H

#include <sluice/array.h>
#include <sluice/blas.h>
#include <sluice/context.h>
#include <sluice/estimate.h>
#include <sluice/lane.h>
#include <sluice/lapack.h>
#include <sluice/latencies.h>
#include <sluice/matrix.h>
#include <sluice/monitor.h>
#include <sluice/parameters.h>
#include <sluice/ranks.h>
#include <sluice/recovery.h>
#include <sluice/sim.h>
#include <sluice/status.h>
#include <sluice/store.h>
#include <sluice/sweep.h>
#include <sluice/task.h>
#include <sluice/tile_blas.h>

#endif
