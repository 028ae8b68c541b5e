add_library(fwt OBJECT fwt.c launch.c plan.c queue.c request.c
    kernel/scalars_16.cu kernel/scalars_32.cu kernel/scalars_64.cu)
target_include_directories(fwt PUBLIC .)
target_include_directories(fwt SYSTEM PRIVATE "$<$<COMPILE_LANGUAGE:C>:${CUDAToolkit_INCLUDE_DIRS}>")
