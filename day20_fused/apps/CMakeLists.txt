add_library(npy STATIC npy.c npy_header.c)
target_include_directories(npy PUBLIC .)
target_link_libraries(npy PUBLIC course_host)

add_library(transform_main OBJECT transform.c transform_axis.c transform_options.c)
target_link_libraries(transform_main PUBLIC course_headers fwt npy)
add_program(fwt-transform transform_main fwt)
