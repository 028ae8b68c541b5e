cmake_minimum_required(VERSION 3.22)
project(day20 C)

include(../common/cmake/course.cmake)

# A handout has no library, since that would give the exercises away.
if(NOT EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/lib")
    add_day(day20)
    return()
endif()

add_subdirectory(lib)
add_subdirectory(apps)
add_day(day20 fwt_objects)
