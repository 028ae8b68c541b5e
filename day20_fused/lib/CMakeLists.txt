add_library(fwt OBJECT fwt.c passes.cu)
target_include_directories(fwt PUBLIC .)
