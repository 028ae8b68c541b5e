# What run.sh builds for ARM: one day, and the programs with bugs.
cmake_minimum_required(VERSION 3.22)
project(other_processor C)

include(../../common/cmake/course.cmake)
add_subdirectory(../../day17_multipass day17)
add_subdirectory(../bugs bugs)
# These files have the bugs that run.sh tries.
set_property(TARGET bugs_objects PROPERTY SOURCES addresses.cu flags.cu streams.cu main.cu)
