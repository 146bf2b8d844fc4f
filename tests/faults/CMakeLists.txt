add_library(fault_injector MODULE devices.c files.c memory.c paths.c)
target_link_libraries(fault_injector PRIVATE sluice ${CMAKE_DL_LIBS})
target_compile_options(fault_injector PRIVATE -U_FORTIFY_SOURCE -fno-builtin)
set_target_properties(fault_injector PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/lib)
add_dependencies(fault_injector sluice_program)

sluice_test(faults apps sh -c [[test -x "$0" || exit 77 && exec "$0" "$@"]] ${SLUICE_TEST_PYTHON}
    -B ${CMAKE_CURRENT_SOURCE_DIR}/sweep.py ${PROJECT_BINARY_DIR})
