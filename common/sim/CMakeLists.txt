file(GLOB sources CONFIGURE_DEPENDS */*.c)
list(FILTER sources EXCLUDE REGEX "/standalone/[^/]*$")
add_library(simulator STATIC ${sources})
target_link_libraries(simulator PUBLIC course_headers course_host stdc++)

# For a program with a main of its own. Nothing calls it, so the linker must be told to keep it.
add_library(sim_standalone STATIC standalone/standalone.c)
target_link_libraries(sim_standalone PUBLIC simulator)
target_link_options(sim_standalone INTERFACE -Wl,--undefined=sim_standalone_begin)

# The host must round exactly where PTX says, in the mode that it says.
target_compile_options(simulator PRIVATE -ffp-contract=off -fno-math-errno)
set_property(SOURCE ops/convert.c ops/float.c ops/float_format.c
    PROPERTY COMPILE_OPTIONS -frounding-math)

# A warp's 32 lanes are a loop that wide SIMD speeds up about twice.
include(CheckCSourceRuns)
check_c_source_runs([[int main(void) {
    return !(__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
             __builtin_cpu_supports("bmi2"));
}]] HOST_HAS_AVX2)
if(HOST_HAS_AVX2)
    target_compile_options(simulator PRIVATE -mavx2 -mfma -mbmi -mbmi2)
endif()
