# What a student's file is linked with. For './course check', grader_sim grades it and grader_gpu
# times it. For './course run', runner_sim and runner_gpu make a day's program of it.
file(GLOB tracks CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/day*/*/track.c" "${COURSE_COMMON}/problem/*.c")
add_library(all_tracks STATIC ${tracks} "${COURSE_COMMON}/tracks/own_problem.c")
target_link_libraries(all_tracks PUBLIC course_headers)

add_library(grader OBJECT rules.c)
target_include_directories(grader PUBLIC ../..)
target_link_libraries(grader PUBLIC course_headers)

add_library(grader_main STATIC main.c)
target_include_directories(grader_main PRIVATE ../.. "${COURSE_COMMON}")

find_package(OpenMP COMPONENTS C)
target_link_libraries(all_tracks PRIVATE $<TARGET_NAME_IF_EXISTS:OpenMP::OpenMP_C>)

# Beside the archive NAME goes NAME.link, which tells g++ what else to take. Further arguments are
# object libraries, whose objects go into the archive itself.
function(add_linkable name sources libraries)
    add_library(${name} STATIC ${sources})
    target_link_libraries(${name} PRIVATE course_headers ${ARGN})
    add_dependencies(${name} ${libraries})
    if(TARGET compiled_kernel) # A student's file gets this one only if its exercise allows that.
        add_dependencies(${name} compiled_kernel)
    endif()
    # Tracks refer to baselines weakly, which would not draw them out of an archive.
    set(words "-Wl,--whole-archive \"$<TARGET_FILE:${name}>\" -Wl,--no-whole-archive\n")
    foreach(library IN ITEMS ${libraries} course_host)
        string(APPEND words "\"$<TARGET_FILE:${library}>\"\n")
        if(library STREQUAL "CUDA::cublas")
            string(APPEND words "\"-Wl,-rpath,$<TARGET_FILE_DIR:${library}>\"\n")
        endif()
    endforeach()
    file(GENERATE OUTPUT "${CMAKE_BINARY_DIR}/${name}.link"
        CONTENT "-Wl,--start-group\n${words}-Wl,--end-group ${OpenMP_C_FLAGS} -pthread -ldl -lrt\n")
endfunction()

set(on_sim all_tracks course_sim simulator)
set(on_gpu all_tracks course_gpu CUDA::cudart_static)
add_linkable(grader_sim "counting.c;far_end.c;goal.c;levels.c;measuring.c;repeating.c;second_card.c;shapes.c" "grader_main;${on_sim}" grader)
add_linkable(grader_gpu timing.c "grader_main;${on_gpu}" grader)
add_linkable(runner_sim "${COURSE_COMMON}/driver/day_main.c" "${on_sim}")

file(GLOB cub CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/day*/*/cub_baseline.cu")
if(CUBLAS_HEADER AND TARGET CUDA::cublas)
    list(APPEND on_gpu CUDA::cublas)
endif()
add_linkable(runner_gpu "${COURSE_COMMON}/driver/day_main.c;${cub}" "${on_gpu}" baselines)
