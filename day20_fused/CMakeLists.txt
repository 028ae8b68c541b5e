cmake_minimum_required(VERSION 3.22)
project(day20 C)

include(../common/cmake/course.cmake)

# A handout has no library, since that would give the exercises away.
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/lib")
    add_day(day20)
    return()
endif()

# './course ranks' installs MPI. Until then, the course does without.
find_package(MPI QUIET COMPONENTS C)
set(FWT_MPI ${MPI_C_FOUND})

add_subdirectory(lib)
add_subdirectory(apps)
add_day(day20 fwt_objects)
