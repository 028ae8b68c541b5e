# What './course crosscheck' runs beside the days' steps.
file(GLOB sources CONFIGURE_DEPENDS counted_kernels/*.cu)
add_library(probe_objects OBJECT ${sources})
add_program(probes probe_objects)
target_link_libraries(probes_sim PRIVATE sim_standalone)

# What './course crosscheck --estimates' runs beside them.
file(GLOB sources CONFIGURE_DEPENDS timed_kernels/*.c timed_kernels/*.cu)
add_steps(ordinary_objects ${sources})
add_program(ordinary ordinary_objects)
