if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_definitions(_GNU_SOURCE)

if(SLUICE_SANITIZE)
    set(sanitizer_flags
        -fsanitize=${SLUICE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizer_flags}>")
    add_link_options(-fsanitize=${SLUICE_SANITIZE})
endif()

if(SLUICE_FUZZ)
    add_compile_options($<$<COMPILE_LANGUAGE:C>:-fsanitize=fuzzer-no-link>)
    # What chooses among target clones is instrumented too, and runs as the library loads.
    add_link_options(-fsanitize=fuzzer-no-link LINKER:-z,now)
endif()

function(sluice_strict_warnings target)
    set(c -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes
        -Wmissing-prototypes -Wformat=2 -Wvla -Wundef)
    set(cuda -Xcompiler=-Wall,-Wextra,-Wshadow)
    set(fortran -Wall -Wextra -std=f2018)
    if(SLUICE_WERROR)
        list(APPEND c -Werror)
        list(APPEND cuda -Werror=all-warnings -Xcompiler=-Werror)
        list(APPEND fortran -Werror)
    endif()
    target_compile_options(${target} PRIVATE
        "$<$<COMPILE_LANGUAGE:C>:${c}>"
        "$<$<COMPILE_LANGUAGE:CUDA>:${cuda}>"
        "$<$<COMPILE_LANG_AND_ID:Fortran,GNU>:${fortran}>")
endfunction()

# sluice_embed(TARGET FILE...) lets it include the bytes of each NAME.EXT as NAME.inc.
function(sluice_embed target)
    foreach(path ${ARGN})
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
        get_filename_component(name ${path} NAME_WE)
        file(READ ${path} bytes HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
        file(CONFIGURE OUTPUT ${name}.inc CONTENT ${bytes})
    endforeach()
    target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endfunction()
