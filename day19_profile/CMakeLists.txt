cmake_minimum_required(VERSION 3.22)
project(day19 C)

include(../common/cmake/course.cmake)
add_day(day19)
