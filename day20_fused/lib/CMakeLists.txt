# The library, by itself or as a part of the course or of any other project: the target fwt::fwt.
cmake_minimum_required(VERSION 3.22)

# A project that enables CUDA and names no target gets nvcc's default, which CMake caches under this
# description. That target is too old to compile the kernels with CUDA 12, and slow with CUDA 13.
get_property(description CACHE CMAKE_CUDA_ARCHITECTURES PROPERTY HELPSTRING)
if(description STREQUAL "CUDA architectures" AND CMAKE_CUDA_ARCHITECTURES MATCHES "^(52|75)$"
        AND CMAKE_CUDA_ARCHITECTURES STREQUAL "$CACHE{CMAKE_CUDA_ARCHITECTURES}"
        AND NOT DEFINED ENV{CUDAARCHS})
    set(CMAKE_CUDA_ARCHITECTURES "")
endif()
if(CMAKE_CUDA_ARCHITECTURES)
    list(FILTER CMAKE_CUDA_ARCHITECTURES EXCLUDE REGEX "^([356][0-9]|7[02])(-|$)|^all")
endif()
if(NOT CMAKE_CUDA_ARCHITECTURES AND (CMAKE_CUDA_COMPILER_LOADED OR NOT DEFINED ENV{CUDAARCHS}))
    # Runs on every card from 7.5 on: those after 9.0 compile its PTX when it is first loaded.
    set(CMAKE_CUDA_ARCHITECTURES 75-real 80-real 90)
endif()
if(NOT DEFINED ENV{CUDACXX})
    find_program(CMAKE_CUDA_COMPILER nvcc PATHS "$ENV{CUDA_HOME}/bin" /usr/local/cuda/bin REQUIRED)
endif()
project(fwt VERSION 1.2.0 DESCRIPTION "The fast Walsh-Hadamard transform for CUDA" LANGUAGES C CUDA)
find_package(CUDAToolkit 12 REQUIRED)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

# The course links these objects to its simulator too.
add_library(fwt_objects OBJECT device.c fwt.c intermediate.c launch.c matrices.c plan.c queue.c request.c
    row_draft.c row_plan.c row_queue.c uploads.c wgmma_plan.c
    row_kernels/float32.cu row_kernels/float16.cu row_kernels/bfloat16.cu
    power_of_two_kernels/scalars_16.cu power_of_two_kernels/scalars_32.cu
    power_of_two_kernels/scalars_64.cu)
set_target_properties(fwt_objects PROPERTIES C_STANDARD 11 CUDA_STANDARD 17
    POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
target_include_directories(fwt_objects PUBLIC .)
target_include_directories(fwt_objects SYSTEM PRIVATE
    "$<$<COMPILE_LANGUAGE:C>:${CUDAToolkit_INCLUDE_DIRS}>")

# Only the target 90a has wgmma, and no other card runs its code. So that kernel is compiled apart,
# and only if the library is built for 9.0. The course's simulator reads its PTX.
set(targets ${CMAKE_CUDA_ARCHITECTURES})
if(targets STREQUAL "native")
    set(targets ${CMAKE_CUDA_ARCHITECTURES_NATIVE})
endif()
if(targets MATCHES "(^|;)(90|all)")
    add_library(fwt_wgmma_objects OBJECT wgmma_kernel/kernel.cu)
    set_target_properties(fwt_wgmma_objects PROPERTIES CUDA_STANDARD 17 CUDA_ARCHITECTURES OFF
        POSITION_INDEPENDENT_CODE ON CUDA_RUNTIME_LIBRARY None)
    target_compile_options(fwt_wgmma_objects PRIVATE
        "--generate-code=arch=compute_90a,code=[sm_90a,compute_90a]")
    target_sources(fwt_objects INTERFACE $<TARGET_OBJECTS:fwt_wgmma_objects>)
    add_dependencies(fwt_objects fwt_wgmma_objects)
endif()
target_compile_definitions(fwt_objects PRIVATE
    $<$<COMPILE_LANGUAGE:C>:FWT_HAS_WGMMA=$<TARGET_EXISTS:fwt_wgmma_objects>>)

# libfwt links the CUDA runtime statically, so its callers need only the driver.
add_library(fwt SHARED)
add_library(fwt::fwt ALIAS fwt)
set_target_properties(fwt PROPERTIES VERSION ${fwt_VERSION} SOVERSION ${fwt_VERSION_MAJOR}
    CUDA_RUNTIME_LIBRARY None)
target_link_libraries(fwt PRIVATE fwt_objects CUDA::cudart_static m pthread)
target_link_options(fwt PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
# Of this folder's headers, a caller sees only fwt.h.
configure_file(fwt.h include/fwt.h COPYONLY)
target_include_directories(fwt INTERFACE "$<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}/include>")

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
write_basic_package_version_file(fwtConfigVersion.cmake COMPATIBILITY SameMajorVersion)
file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(fwt.pc.in fwt.pc @ONLY)

install(TARGETS fwt EXPORT fwtConfig INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
install(FILES fwt.h TYPE INCLUDE)
install(EXPORT fwtConfig NAMESPACE fwt:: DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/fwt")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/fwtConfigVersion.cmake"
    DESTINATION "${CMAKE_INSTALL_LIBDIR}/cmake/fwt")
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/fwt.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")

option(FWT_MPI "Also build libfwt_mpi, for a vector that is spread over several GPUs" OFF)
if(FWT_MPI)
    add_subdirectory(mpi)
endif()
