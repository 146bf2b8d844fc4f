add_subdirectory(pairs)
add_subdirectory(regions)
