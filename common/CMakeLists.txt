add_library(course_headers INTERFACE)
target_include_directories(course_headers INTERFACE "${COURSE_COMMON}")
target_include_directories(course_headers SYSTEM INTERFACE
    "$<$<COMPILE_LANGUAGE:C>:${CUDAToolkit_INCLUDE_DIRS}>")

add_subdirectory(sim)

add_library(day_main OBJECT driver/day_main.c)
target_link_libraries(day_main PUBLIC course_headers)

file(GLOB sources CONFIGURE_DEPENDS tracks/*_track.c verify/*.c verify/*.cu)
add_library(course_driver OBJECT ${sources}
    step/cuda_check.c driver/estimator.c driver/plan.c driver/runner.c driver/step_list.c driver/watch.c
    timing/cpu_clock.c timing/phases.c timing/timing.c)
target_link_libraries(course_driver PUBLIC course_headers course_host)
string(REGEX MATCH "[0-9]+" arch "${CMAKE_CUDA_ARCHITECTURES}")
if(NOT arch)
    message(FATAL_ERROR "CMAKE_CUDA_ARCHITECTURES must start with a number, such as 90")
endif()
target_compile_definitions(course_headers INTERFACE BUILT_FOR=${arch})

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    target_link_libraries(course_driver PUBLIC OpenMP::OpenMP_C)
endif()

add_library(course_sim STATIC step/backend_sim.c timing/sim_clock.c)
target_link_libraries(course_sim PUBLIC course_driver simulator)

# Tracks refer to baselines weakly, which would not draw them out of an archive.
add_library(baselines OBJECT tracks/baselines.c)
target_link_libraries(baselines PUBLIC course_headers)
add_library(course_gpu STATIC step/backend_gpu.c timing/gpu_clock.c)
target_sources(course_gpu INTERFACE $<TARGET_OBJECTS:baselines>)
target_link_libraries(course_gpu PUBLIC course_driver CUDA::cudart_static stdc++)
# A toolkit may come without cuBLAS, and then CMake offers another toolkit's, which does not fit.
find_file(CUBLAS_HEADER cublas_v2.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
if(CUBLAS_HEADER AND TARGET CUDA::cublas)
    target_compile_definitions(baselines PRIVATE HAVE_CUBLAS)
    target_link_libraries(course_gpu PUBLIC CUDA::cublas)
    # CMake gives a program no run path to the toolkit's libraries. The loader would then miss
    # cuBLAS in any toolkit that is not in its own list, such as conda's.
    target_link_options(course_gpu INTERFACE "LINKER:-rpath,$<TARGET_FILE_DIR:CUDA::cublas>")
endif()

if(EXISTS "${CMAKE_CURRENT_SOURCE_DIR}/kernels/compiled/block_fwt.ptx")
    add_subdirectory(kernels/compiled)
endif()
