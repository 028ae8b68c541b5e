include(CMakeFindDependencyMacro)
find_dependency(MPI)
find_dependency(fwt HINTS "${CMAKE_CURRENT_LIST_DIR}/../fwt")
include("${CMAKE_CURRENT_LIST_DIR}/fwt_mpiTargets.cmake")
