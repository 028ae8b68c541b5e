add_library(npy STATIC npy.c npy_header.c)
target_include_directories(npy PUBLIC . ../lib)
target_link_libraries(npy PUBLIC course_host)

add_library(transform_main OBJECT transform.c transform_axis.c transform_options.c)
target_link_libraries(transform_main PUBLIC course_headers fwt_objects npy)
add_program(fwt-transform transform_main fwt_objects)

add_library(bernstein_vazirani_main OBJECT bernstein_vazirani.c state.cu)
target_link_libraries(bernstein_vazirani_main PUBLIC course_headers fwt_objects)

add_library(one_rank OBJECT one_rank.c)
target_link_libraries(one_rank PUBLIC fwt_objects)
add_program(bernstein_vazirani bernstein_vazirani_main one_rank fwt_objects)

if(FWT_MPI)
    add_library(mpi_ranks OBJECT mpi_ranks.c)
    target_link_libraries(mpi_ranks PUBLIC course_headers fwt_mpi_objects)
    add_program(bernstein_vazirani_mpi bernstein_vazirani_main mpi_ranks fwt_mpi_objects fwt_objects)
endif()
