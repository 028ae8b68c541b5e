# What `pip install` builds: the library, its Python modules, and the .npy tool. Nothing here knows of PyTorch.
cmake_minimum_required(VERSION 3.22)
project(fwt_cuda C)

add_subdirectory(../lib lib)
include(../../common/cmake/host.cmake)
enable_language(CUDA)
find_package(CUDAToolkit REQUIRED)
find_package(Python 3.10 REQUIRED COMPONENTS Development.Module)

# The modules define Py_LIMITED_API themselves, and the suffix abi3 lets every Python import them.
foreach(name IN ITEMS library layouts)
    Python_add_library(_${name} MODULE ${name}_module.c)
    set_target_properties(_${name} PROPERTIES SUFFIX .abi3.so INSTALL_RPATH $ORIGIN)
    # A module may call nothing in libc, but auditwheel must see which libc it is for.
    target_link_options(_${name} PRIVATE LINKER:--no-as-needed)
endforeach()
target_link_libraries(_library PRIVATE fwt::fwt)

file(GLOB tool ../apps/npy*.c ../apps/transform*.c)
set(from_common step/backend_gpu.c step/cuda_check.c)
list(TRANSFORM from_common PREPEND "${COURSE_COMMON}/")
add_executable(fwt-transform ${tool} ${from_common})
target_link_libraries(fwt-transform PRIVATE course_host fwt_objects CUDA::cudart_static)
# It only links kernels, which the library has compiled.
set_target_properties(fwt-transform PROPERTIES CUDA_ARCHITECTURES OFF CUDA_RUNTIME_LIBRARY None)

install(TARGETS fwt-transform DESTINATION "${SKBUILD_SCRIPTS_DIR}" COMPONENT python)
install(TARGETS _library _layouts DESTINATION fwt_cuda COMPONENT python)
install(FILES $<TARGET_FILE:fwt> DESTINATION fwt_cuda RENAME $<TARGET_SONAME_FILE_NAME:fwt>
    COMPONENT python)
