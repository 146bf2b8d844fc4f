target_sources(sluice PRIVATE
    context.c monitor.c ranks.c settings.c sweep.c trace.c
    base/boxmap.c base/cpus.c base/flat_file.c base/machine.c base/pages.c base/record.c base/rows.c
    base/status.c base/strided.c base/threads.c
    devices/cpu.c devices/devices.c devices/list.c devices/loss.c devices/sim.c
    graph/hazard.c graph/step.c
    lanes/buffers.c lanes/engine.c lanes/lane.c lanes/latencies.c lanes/queue.c lanes/settings.c
    lanes/sharing.c lanes/sim_kernel.c lanes/thread.c
    memory/arena.c memory/array.c memory/budget.c memory/cache.c memory/coherence.c memory/fold.c
    memory/memo.c memory/partial.c memory/pinning.c memory/spill.c
    node/launchers.c node/node.c node/share.c
    run/gate.c run/launcher.c run/mover.c run/notices.c run/piece.c run/pool.c run/states.c run/streams.c
    run/transfer.c
    window/estimate.c window/hold.c window/item.c window/place.c window/plan.c window/recovery.c
    window/reserve.c window/sequence.c window/uses.c window/vote.c
    window/vote_count.c window/window.c)
target_include_directories(sluice PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
add_library(sluice_common INTERFACE)
target_include_directories(sluice_common INTERFACE common)
target_link_libraries(sluice PRIVATE sluice_common)
target_compile_definitions(sluice PRIVATE SLUICE_VERSION="${PROJECT_VERSION}")
target_compile_options(sluice PRIVATE $<$<COMPILE_LANGUAGE:C>:-fopenmp-simd>)
target_link_libraries(sluice PRIVATE PkgConfig::HWLOC PkgConfig::JANSSON Threads::Threads
                                     ${CMAKE_DL_LIBS} m)

if(SLUICE_HAVE_CUDA)
    target_sources(sluice PRIVATE devices/cuda.c devices/cuda_lanes.c)
    target_link_libraries(sluice PRIVATE CUDA::cudart_static)
else()
    target_sources(sluice PRIVATE devices/no_cuda.c)
endif()
