cmake_minimum_required(VERSION 3.22)
project(day16 C)

include(../common/cmake/course.cmake)
add_day(day16)
target_sources(day16 PRIVATE reduce/cub_baseline.cu)
