add_subdirectory(common)
add_subdirectory(sluice)
add_subdirectory(examples)
