find_package(OpenMP REQUIRED COMPONENTS C)
pkg_check_modules(ISAL REQUIRED IMPORTED_TARGET libisal)

# The parts are a library so that the tests can reach them.
add_library(sluice_bench_parts STATIC
    all/command.c
    all/headline.c
    blas/command.c
    blas/equations.c
    blas/instance.c
    blas/on_card.c
    blas/options.c
    blas/problem.c
    blas/references.c
    blas/rows.c
    chain/command.c
    chain/products.c
    commands/command.c
    commands/jobs.c
    commands/rows.c
    common/backing.c
    common/benchmark.c
    common/card.c
    common/child.c
    common/comparison.c
    common/copy_rates.c
    common/disk.c
    common/generated.c
    common/int8_blas.c
    common/lists.c
    common/machine.c
    common/nvidia_blas.c
    common/openblas.c
    common/peer.c
    common/placement.c
    common/plot.c
    common/pool.c
    common/probe.c
    common/python_peer.c
    common/resident.c
    common/runner.c
    common/scratch.c
    common/spreading.c
    common/sweep.c
    common/table.c
    common/tally.c
    common/timing.c
    common/whole_command.c
    correlate/bold.c
    correlate/command.c
    correlate/file_rows.c
    correlate/floor.c
    correlate/inputs.c
    correlate/options.c
    correlate/peers.c
    correlate/rows.c
    correlate/sample.c
    correlate/verify.c
    fft/command.c
    fft/signals.c
    flow/command.c
    flow/problems.c
    flow/rows.c
    flow/verify.c
    gemm/ceiling.c
    gemm/command.c
    gemm/data.c
    gemm/file_rows.c
    gemm/int8_ceiling.c
    gemm/matrix.c
    gemm/memory_rows.c
    gemm/operands.c
    gemm/options.c
    gemm/row.c
    gemm/shape.c
    gemm/tuned_peer.c
    gemm/verify.c
    grid/field.c
    grid/floor.c
    grid/options.c
    grid/peers.c
    grid/rows.c
    grid/state.c
    grid/stepping.c
    heal/command.c
    heal/options.c
    heal/peer.c
    heal/rows.c
    heal/verify.c
    latency/camera.c
    latency/command.c
    latency/distribution.c
    latency/feed.c
    latency/options.c
    latency/rows.c
    pdgemm/blacs.c
    pdgemm/ceiling.c
    pdgemm/command.c
    pdgemm/host_blas.c
    pdgemm/nvblas.c
    pdgemm/options.c
    pdgemm/peers.c
    pdgemm/product.c
    poisson/command.c
    poisson/fields.c
    poisson/residual.c
    scaling/command.c
    scaling/correlate.c
    scaling/counted.c
    scaling/gemm.c
    scaling/poisson.c
    scaling/projection.c
    scaling/rows.c
    tasks/command.c
    tasks/graphs.c
    track/command.c
    track/fibres.c
    track/field.c
    track/options.c
    track/parcels.c
    track/peer.c
    track/rows.c
    track/scan.c
    track/tracks.c)
target_include_directories(sluice_bench_parts PUBLIC . common)
# The program carries the peers' scripts, so that it works wherever it is copied.
sluice_embed(sluice_bench_parts
    correlate_peers.py flow_peer.py grid_peers.py heal_peer.py peer_timing.py tckgen_peer.py)
target_compile_definitions(sluice_bench_parts PRIVATE BENCH_CUDA=$<BOOL:${SLUICE_HAVE_CUDA}>
    BENCH_SCALAPACK=$<TARGET_EXISTS:sluice_scalapack>
    BENCH_NVBLAS="libnvblas.so$<$<BOOL:${SLUICE_HAVE_CUDA}>:.${CUDAToolkit_VERSION_MAJOR}>")
target_link_libraries(sluice_bench_parts
    PUBLIC sluice_app_common sluice_datasets sluice_connectome sluice_grids sluice_tissue
        sluice_common
    PRIVATE sluice_kernel_parts PkgConfig::ISAL PkgConfig::OPENBLAS OpenMP::OpenMP_C Threads::Threads)
if(SLUICE_HAVE_CUDA)
    target_sources(sluice_bench_parts PRIVATE latency/calibration.cu)
    target_link_libraries(sluice_bench_parts PRIVATE
        CUDA::cublas CUDA::cublasLt CUDA::cusolver CUDA::cudart_static)
endif()
sluice_strict_warnings(sluice_bench_parts)

add_executable(sluice-bench main.c)
target_link_libraries(sluice-bench PRIVATE sluice_bench_parts)
add_dependencies(sluice-bench sluice_program) # which `--file` runs
sluice_strict_warnings(sluice-bench)
sluice_link_as_c(sluice-bench)

if(TARGET sluice_scalapack)
    add_library(sluice_bench_blacs MODULE pdgemm/blacs_module.c)
    target_include_directories(sluice_bench_blacs PRIVATE common)
    target_link_libraries(sluice_bench_blacs PRIVATE
        sluice_scalapack sluice_common ${SCALAPACK_LIBRARY} MPI::MPI_C)
    sluice_strict_warnings(sluice_bench_blacs)
    add_dependencies(sluice-bench sluice_bench_blacs)
endif()
