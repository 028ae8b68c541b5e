# The target fwt::mpi. It is a library of its own, so that libfwt does not depend on MPI.
find_package(MPI REQUIRED COMPONENTS C)

# The course links these objects to its simulator too.
add_library(fwt_mpi_objects OBJECT all_to_all.c fwt_mpi.c ranks.c)
target_include_directories(fwt_mpi_objects PUBLIC . ..)
target_link_libraries(fwt_mpi_objects PUBLIC MPI::MPI_C)

# libfwt does not export its checks of arguments and pointers, or its split of the scale between
# passes, so this library compiles those files again.
add_library(fwt_mpi SHARED ../device.c ../intermediate.c ../request.c)
add_library(fwt::mpi ALIAS fwt_mpi)
set_target_properties(fwt_mpi PROPERTIES VERSION ${fwt_VERSION} SOVERSION ${fwt_VERSION_MAJOR}
    EXPORT_NAME mpi INSTALL_RPATH "$ORIGIN")
target_link_libraries(fwt_mpi PUBLIC fwt MPI::MPI_C PRIVATE fwt_mpi_objects CUDA::cudart_static m pthread)
target_link_options(fwt_mpi PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
configure_file(fwt_mpi.h ../include/fwt_mpi.h COPYONLY)

foreach(target IN ITEMS fwt_mpi_objects fwt_mpi)
    set_target_properties(${target} PROPERTIES C_STANDARD 11 POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} SYSTEM PRIVATE ${CUDAToolkit_INCLUDE_DIRS})
endforeach()

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/fwt_mpi")
install(TARGETS fwt_mpi EXPORT fwt_mpiTargets)
install(FILES fwt_mpi.h TYPE INCLUDE)
install(EXPORT fwt_mpiTargets NAMESPACE fwt:: DESTINATION "${package}")
install(FILES fwt_mpiConfig.cmake DESTINATION "${package}")
install(FILES "${fwt_BINARY_DIR}/fwtConfigVersion.cmake" DESTINATION "${package}"
    RENAME fwt_mpiConfigVersion.cmake)
