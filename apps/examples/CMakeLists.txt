add_executable(example_smooth smooth.c)
target_link_libraries(example_smooth PRIVATE Sluice::sluice)
set_target_properties(example_smooth PROPERTIES
    OUTPUT_NAME smooth RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/examples)
sluice_strict_warnings(example_smooth)
