cmake_minimum_required(VERSION 3.22)
project(day20 C)

include(../common/cmake/course.cmake)
add_subdirectory(lib)
add_subdirectory(apps)
add_day(day20 fwt_objects)
