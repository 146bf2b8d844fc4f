find_path(CSV_INCLUDE_DIR csv.h REQUIRED)
find_library(CSV_LIBRARY csv REQUIRED)

target_sources(sluice_datasets PRIVATE
    cells.c confound_columns.c confounds.c header.c names.c records.c regions.c table.c writer.c)
target_include_directories(sluice_datasets SYSTEM PRIVATE ${CSV_INCLUDE_DIR})
target_link_libraries(sluice_datasets PRIVATE ${CSV_LIBRARY})
