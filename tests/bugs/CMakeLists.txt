# Programs with one bug each. The host's flags are those of './course sim'.
string(REGEX MATCH "[0-9]+" arch "${CMAKE_CUDA_ARCHITECTURES}")

# Makes the programs NAME and NAME_sim, and a test, of the bugs in FOLDER.
function(add_bugs name folder)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cu)
    add_library(${name}_objects OBJECT ${sources} main.cu)
    target_compile_options(${name}_objects PRIVATE --extended-lambda
        -Xcompiler=-fno-optimize-sibling-calls,-fno-crossjumping,-fno-tree-tail-merge,-fno-tree-ter
        -Xcompiler=-fno-inline-functions-called-once,-fno-inline-functions,-fno-inline-small-functions,-fno-early-inlining
        -Xcompiler=-gdwarf-4)
    add_program(${name} ${name}_objects)
    target_link_libraries(${name}_sim PRIVATE sim_standalone)
    add_test(NAME ${name}_test
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/run.sh" $<TARGET_FILE:${name}_sim> ${arch} ${folder})
    set_tests_properties(${name}_test PROPERTIES ENVIRONMENT "COURSE_SANITIZE=${COURSE_SANITIZE}")
endfunction()

add_bugs(bugs .)
if(arch EQUAL 90 AND CUDAToolkit_VERSION VERSION_GREATER_EQUAL 12.5)
    add_bugs(hopper_bugs hopper)
    set_target_properties(hopper_bugs_objects PROPERTIES CUDA_ARCHITECTURES OFF)
    target_compile_options(hopper_bugs_objects PRIVATE ${COURSE_WGMMA_TARGET})
endif()
