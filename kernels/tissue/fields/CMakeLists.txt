# These call slab_owner() and slab_done(), so the library links them only with the world.
if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/../world.c)
    sluice_tissue_sources(export.c fill.c pieces.c on_host.c on_card.cu)
endif()
