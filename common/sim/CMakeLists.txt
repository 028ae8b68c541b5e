# The core is compiled without the toolkit's headers. The CUDA runtime is a front end on it.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS
    os/*.c ptx/*.c machine/*.c ops/*.c observers/*.c estimate/*.c replay/*.c page/*.c api/*.c)
add_library(sim_core OBJECT ${sources})
target_link_libraries(sim_core PUBLIC course_host stdc++ pthread)
file(GLOB sources CONFIGURE_DEPENDS runtime/*.c)
add_library(sim_runtime OBJECT ${sources})
target_link_libraries(sim_runtime PUBLIC course_headers course_host)
add_library(sim_standalone_objects OBJECT standalone/standalone.c)
target_link_libraries(sim_standalone_objects PUBLIC course_host)

# Joins the object libraries after NAME and the helpers that they call into one object, and hides
# every name in it but the CUDA API and sim_*. So a program's own globals may have any other name.
function(add_sealed_library name)
    list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
    add_custom_command(OUTPUT ${name}.o
        COMMAND "${CMAKE_LINKER}" -r ${objects} $<TARGET_FILE:course_host> -o ${name}.joined.o
        COMMAND "${CMAKE_OBJCOPY}" --wildcard -G cuda[A-Z]* -G cu[A-Z]* -G __cuda* -G sim_* ${name}.joined.o ${name}.o
        DEPENDS ${ARGN} ${objects} course_host
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name} STATIC ${name}.o)
    set_target_properties(${name} PROPERTIES LINKER_LANGUAGE C)
    target_link_libraries(${name} PUBLIC course_headers stdc++ m pthread)
endfunction()

add_sealed_library(simulator sim_core sim_runtime)

# For a program with a main of its own. Nothing calls it, so the linker must be told to keep it.
add_sealed_library(sim_standalone sim_standalone_objects)
target_link_libraries(sim_standalone PUBLIC simulator)
target_link_options(sim_standalone INTERFACE -Wl,--undefined=sim_standalone_begin)

# What './course sim' and './course with' link. It is shared, so that a program and its own libraries
# have one simulator between them.
file(GLOB sources CONFIGURE_DEPENDS libraries/*.c)
add_library(simulated_cuda SHARED ${sources} standalone/frees.c)
target_link_libraries(simulated_cuda PRIVATE sim_core sim_runtime sim_standalone_objects)
target_link_options(simulated_cuda PRIVATE
    "-Wl,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/standalone/exports.map")
set_target_properties(sim_core sim_runtime sim_standalone_objects course_host PROPERTIES POSITION_INDEPENDENT_CODE ON)

# The host must round exactly where PTX says, in the mode that it says.
target_compile_options(sim_core PRIVATE -fno-math-errno -fno-semantic-interposition)
set_property(SOURCE ops/convert.c ops/float.c ptx/float_format.c
    PROPERTY COMPILE_OPTIONS -frounding-math)
