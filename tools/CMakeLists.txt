# The tool behind ./course. It builds without a CUDA toolkit, so that it can say that there is none.
cmake_minimum_required(VERSION 3.22)
project(course_tool C)

include(../common/cmake/host.cmake)

file(GLOB sources CONFIGURE_DEPENDS */*.c)
add_library(course_commands STATIC ${sources})
target_include_directories(course_commands PUBLIC .)
target_link_libraries(course_commands PUBLIC course_host)

add_executable(course-tool main.c)
target_link_libraries(course-tool PRIVATE course_commands)
if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/full_commands")
    target_compile_definitions(course-tool PRIVATE HAS_FULL_COMMANDS)
endif()
