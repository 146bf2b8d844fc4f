add_library(task_fixtures STATIC mix.c ram_store.c tally_lane.c task_rig.c)
target_link_libraries(task_fixtures PUBLIC sluice PRIVATE test_support)

if(SLUICE_HAVE_CUDA)
    target_sources(task_fixtures PRIVATE mix_kernel.cu tally_kernel.cu)
    target_compile_definitions(task_fixtures PRIVATE MIX_HAS_KERNEL)
    target_link_libraries(task_fixtures PRIVATE CUDA::cudart_static)
endif()

sluice_test_program(test_random_graphs test_random_graphs.c)
target_link_libraries(test_random_graphs PRIVATE task_fixtures)
sluice_test_on_devices(test_random_graphs scheduler)

foreach(name test_traffic test_task_failures test_task_order test_memos)
    sluice_test_program(${name} ${name}.c)
    target_link_libraries(${name} PRIVATE task_fixtures Threads::Threads)
    sluice_test(${name} scheduler ${name})
endforeach()

# What libsluice knows of the machine and does not export.
set(insides base/cpus.c base/machine.c base/record.c base/threads.c node/launchers.c node/share.c)
list(TRANSFORM insides PREPEND ${PROJECT_SOURCE_DIR}/scheduler/)
add_library(machine_insides STATIC ${insides})
target_link_libraries(machine_insides PUBLIC sluice sluice_common PkgConfig::HWLOC Threads::Threads)

sluice_test_program(test_shares test_shares.c)
target_link_libraries(test_shares PRIVATE machine_insides)
sluice_test(test_shares scheduler test_shares)

sluice_test_program(test_settings test_settings.c)
target_compile_definitions(test_settings PRIVATE MOCK_MACHINES="${CMAKE_CURRENT_SOURCE_DIR}/machines")
target_link_libraries(test_settings PRIVATE machine_insides)
sluice_test(test_settings scheduler test_settings)

sluice_test_program(test_sweeps test_sweeps.c)
foreach(devices cpu sim sim,sim,cpu)
    sluice_test(test_sweeps_${devices} scheduler test_sweeps ${devices})
endforeach()

sluice_test_program(test_votes test_votes.c)
sluice_test(test_votes scheduler test_votes)

sluice_test_program(test_strided test_strided.c)
sluice_test(test_strided scheduler test_strided)

sluice_test_program(test_pinning test_pinning.c)
sluice_test(test_pinning scheduler test_pinning)

sluice_test_program(test_lanes test_lanes.c)
target_link_libraries(test_lanes PRIVATE task_fixtures)
sluice_test_on_devices(test_lanes scheduler)

sluice_test_program(test_lanes_beside test_lanes_beside.c)
target_link_libraries(test_lanes_beside PRIVATE task_fixtures Threads::Threads)
sluice_test_on_devices(test_lanes_beside scheduler)

sluice_test_program(test_lane_limits test_lane_limits.c)
target_link_libraries(test_lane_limits PRIVATE task_fixtures)
sluice_test(test_lane_limits scheduler test_lane_limits)

sluice_test_program(test_lane_memory test_lane_memory.c)
target_link_libraries(test_lane_memory PRIVATE task_fixtures)
sluice_test(test_lane_memory scheduler test_lane_memory)

sluice_test_program(test_latencies test_latencies.c)
target_link_libraries(test_latencies PRIVATE sluice_common)
sluice_test(test_latencies scheduler test_latencies)
