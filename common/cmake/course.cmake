# All that a day's CMakeLists.txt needs, whether it is built alone or with the others.
include_guard(GLOBAL)

include("${CMAKE_CURRENT_LIST_DIR}/host.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/toolkit.cmake")
enable_testing()
add_subdirectory("${COURSE_COMMON}" common)

# The only target that has wgmma. The simulator reads the PTX, compute_90a. ccache would take the
# option's short name, -gencode, for gcc's -g, and then share no object between two builds.
set(COURSE_WGMMA_TARGET "--generate-code=arch=compute_90a,code=[sm_90a,compute_90a]")

# Links the same objects twice: NAME for the GPU, and NAME_sim for the simulator.
function(add_program name)
    add_executable(${name})
    add_executable(${name}_sim)
    target_link_libraries(${name} PRIVATE ${ARGN} course_gpu)
    target_link_libraries(${name}_sim PRIVATE ${ARGN} course_sim)
endfunction()

# Compiles steps. Their default stream is per thread, so that a graph can capture their launches.
function(add_steps name)
    add_library(${name} OBJECT ${ARGN})
    target_link_libraries(${name} PUBLIC course_headers $<TARGET_NAME_IF_EXISTS:compiled_kernel>)
    target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:--default-stream=per-thread>)
endfunction()

# Adds steps to NAME that are compiled for sm_90a. No newer card runs such code, so they are kept
# apart from the other steps.
function(add_wgmma_steps name)
    add_steps(${name}_90a ${ARGN})
    set_target_properties(${name}_90a PROPERTIES CUDA_ARCHITECTURES OFF)
    target_compile_options(${name}_90a PRIVATE ${COURSE_WGMMA_TARGET})
    target_sources(${name} INTERFACE $<TARGET_OBJECTS:${name}_90a>)
    add_dependencies(${name} ${name}_90a)
endfunction()

# Makes the programs of DAY from every TRACK/NN_idea.c or .cu, and TRACK/track.c if the track is
# the day's own. Further arguments are linked in.
function(add_day day)
    file(GLOB steps CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
        */[0-9][0-9]_*.c */[0-9][0-9]_*.cu)
    foreach(step IN LISTS steps)
        string(REGEX MATCH "^[^/]+/[0-9][0-9]" id "${step}")
        set_property(SOURCE "${step}" PROPERTY COMPILE_DEFINITIONS "STEP_ID=\"${day}/${id}\"")
        file(STRINGS "${step}" includes_wgmma REGEX "^#include \"kernels/wgmma.cuh\"")
        if(includes_wgmma AND CMAKE_CUDA_ARCHITECTURES MATCHES "^90")
            list(APPEND wgmma_steps "${step}")
            list(REMOVE_ITEM steps "${step}")
        endif()
    endforeach()
    file(GLOB tracks CONFIGURE_DEPENDS */track.c)
    add_steps(${day}_steps ${steps} ${tracks})
    target_link_libraries(${day}_steps PUBLIC ${ARGN})
    if(wgmma_steps)
        add_wgmma_steps(${day}_steps ${wgmma_steps})
        target_link_libraries(${day}_steps_90a PUBLIC ${ARGN})
    endif()
    add_program(${day} ${day}_steps day_main ${ARGN})

    add_test(NAME ${day}_sim COMMAND ${day}_sim)
endfunction()
