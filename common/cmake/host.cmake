# How C is compiled, and the part of common/ that needs no CUDA toolkit.
include_guard(GLOBAL)

option(COURSE_WERROR "Treat warnings as errors" "$ENV{COURSE_WERROR}")
option(COURSE_SANITIZE "Run the host C code under ASan and UBSan" OFF)

get_filename_component(COURSE_COMMON "${CMAKE_CURRENT_LIST_DIR}" DIRECTORY)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}")
# Every command of ./course starts with a build, and each "Built target" would cost it a process.
set_property(GLOBAL PROPERTY TARGET_MESSAGES OFF)

# A step's description names only the fields that it needs.
set(COURSE_WARNINGS -Wall -Wextra -Wno-missing-field-initializers)
if(COURSE_WERROR)
    list(APPEND COURSE_WARNINGS -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:C>:${COURSE_WARNINGS};-Wshadow;-D_GNU_SOURCE>")
# ARM would differ from x86-64 in both of these, and a verdict must not depend on the machine.
add_compile_options("$<$<COMPILE_LANGUAGE:C>:-fsigned-char;-ffp-contract=off>")

if(COURSE_SANITIZE)
    # ASan already stops at a null pointer and at an access beyond an object.
    set(sanitizers -fsanitize=address -fsanitize=undefined -fno-sanitize=null,object-size
        -fno-sanitize-recover=all)
    add_compile_options("$<$<COMPILE_LANGUAGE:C>:${sanitizers};-O2;-g1>")
    add_link_options(${sanitizers})
endif()

# Sets NAME to the bytes of those files of the replay's viewer, as the initialiser of a C string.
function(embed_viewer_files name)
    set(bytes "")
    foreach(file IN LISTS ARGN)
        set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${COURSE_COMMON}/sim/viewer/${file}")
        file(READ "${COURSE_COMMON}/sim/viewer/${file}" more HEX)
        string(APPEND bytes "${more}")
    endforeach()
    string(REGEX REPLACE ".." "0x\\0," bytes "${bytes}")
    set(${name} "{${bytes}0}" PARENT_SCOPE)
endfunction()
embed_viewer_files(markup page.html)
embed_viewer_files(script dom.js values.js recording.js memory.js grids.js panels.js main.js)
file(CONFIGURE OUTPUT "${CMAKE_BINARY_DIR}/generated/viewer_files.h" CONTENT
    "static const unsigned char viewer_markup[] = ${markup};\nstatic const unsigned char viewer_script[] = ${script};\n")

file(GLOB host_sources CONFIGURE_DEPENDS "${COURSE_COMMON}/host/*.c" "${COURSE_COMMON}/sim/public/*.c")
add_library(course_host STATIC ${host_sources}
    "${COURSE_COMMON}/driver/day_process.c"
    "${COURSE_COMMON}/driver/options.c"
    "${COURSE_COMMON}/driver/result.c"
    "${COURSE_COMMON}/driver/step_id.c"
    "${COURSE_COMMON}/driver/table.c")
target_include_directories(course_host PUBLIC "${COURSE_COMMON}" PRIVATE "${CMAKE_BINARY_DIR}/generated")
target_link_libraries(course_host PUBLIC m pthread ${CMAKE_DL_LIBS})
