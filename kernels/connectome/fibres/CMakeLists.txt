sluice_connectome_sources(fit.c scheme.c)
# Functions on packs are always inlined, so no vector is ever passed.
set_source_files_properties(on_host.c scheme.c TARGET_DIRECTORY sluice_connectome
    PROPERTIES COMPILE_OPTIONS -Wno-psabi)
