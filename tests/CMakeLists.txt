# tests/install/run.sh builds this against an installed library. Here it is for the linter.
add_executable(caller EXCLUDE_FROM_ALL install/caller.c)
target_link_libraries(caller PRIVATE fwt::fwt)

# Only a handout builds this. Here it is for the linter too.
add_library(compiled_launch OBJECT EXCLUDE_FROM_ALL "${COURSE_COMMON}/kernels/compiled/launch.c")
target_link_libraries(compiled_launch PRIVATE course_headers)

# './course check' compiles a problem's reference itself. Here they are for the warnings and the linter.
file(GLOB sources CONFIGURE_DEPENDS ../day*/challenges/*/reference.c ../teaching/*/reference.c)
add_library(problem_references OBJECT ${sources})
target_link_libraries(problem_references PRIVATE course_headers)

# python/ loads this in place of the libfwt of an installed package, so it has the same SONAME.
add_library(fwt_simulated SHARED EXCLUDE_FROM_ALL)
target_link_libraries(fwt_simulated PRIVATE fwt_objects simulated_cuda m)
set_target_properties(fwt_simulated PROPERTIES OUTPUT_NAME fwt SOVERSION 1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/simulated")

# pip builds the package's modules. Here they are for the linter, which reads the sanitized build.
if(COURSE_SANITIZE)
    find_package(Python QUIET COMPONENTS Interpreter Development.Module)
endif()
if(TARGET Python::Module)
    file(GLOB sources CONFIGURE_DEPENDS ../day20_fused/python/*.c)
    add_library(python_modules OBJECT EXCLUDE_FROM_ALL ${sources})
    target_link_libraries(python_modules PRIVATE fwt::fwt Python::Module)
endif()

# Whole programs, which check themselves.
file(GLOB sources CONFIGURE_DEPENDS programs/*.cu)
foreach(source IN LISTS sources)
    get_filename_component(name "${source}" NAME_WE)
    add_library(${name}_object OBJECT "${source}")
    add_program(${name} ${name}_object)
    target_link_libraries(${name}_sim PRIVATE sim_standalone)
    add_test(NAME ${name}_sim COMMAND ${name}_sim)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()

# A day's program finds cuBLAS even in a toolkit whose folder the loader does not know.
if(CUBLAS_HEADER AND TARGET CUDA::cublas)
    add_test(NAME runpath_test COMMAND sh -c [[readelf -d "$0" | grep PATH | grep -F "$1"]]
        $<TARGET_FILE:day18> $<TARGET_FILE_DIR:CUDA::cublas>)
endif()

add_subdirectory(bugs)
add_subdirectory(rules)

find_path(CRITERION_INCLUDE_DIR criterion/criterion.h)
find_library(CRITERION_LIBRARY criterion)
if(NOT CRITERION_INCLUDE_DIR OR NOT CRITERION_LIBRARY)
    message(STATUS "Criterion is missing, so only the days' own checks are tests")
    return()
endif()

add_library(test_support STATIC support/files.c support/programs.c)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC "$<$<COMPILE_LANGUAGE:C>:${CRITERION_INCLUDE_DIR}>")
target_link_libraries(test_support PUBLIC course_commands npy "${CRITERION_LIBRARY}")

# A program of the sources that match, which is also a test. Further arguments are linked in.
function(add_test_program name patterns)
    file(GLOB sources CONFIGURE_DEPENDS ${patterns})
    add_executable(${name} ${sources})
    target_link_libraries(${name} PRIVATE ${ARGN})
    add_test(NAME ${name} COMMAND ${name})
endfunction()

# host/ needs no device. It runs the days' programs and the tool, and gives the tool a mock driver.
add_test_program(host_tests host/*_test.c test_support fwt_objects course_sim)
add_library(mock_driver SHARED support/mock_driver.c)
set_target_properties(mock_driver PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1
    LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/mock")
target_compile_definitions(host_tests PRIVATE "ARCHITECTURES=\"${CMAKE_CUDA_ARCHITECTURES}\"")
set_tests_properties(host_tests PROPERTIES ENVIRONMENT "CUDACXX=${CMAKE_CUDA_COMPILER};COURSE_ROOT=${PROJECT_SOURCE_DIR}")

# device/ must pass on a GPU and on the simulator alike. gpu/ needs what only a GPU has.
file(GLOB sources CONFIGURE_DEPENDS device/*.c device/*.cu)
add_steps(device_test_objects ${sources})
target_link_libraries(device_test_objects PUBLIC test_support fwt_objects)
add_program(device_tests device_test_objects day18_steps fwt_objects)
add_dependencies(device_tests fwt-transform)
add_dependencies(device_tests_sim fwt-transform_sim)
target_sources(device_tests PRIVATE gpu/library_test.c)
target_link_libraries(device_tests PRIVATE test_support)
add_test(NAME device_tests_sim COMMAND device_tests_sim)
add_test(NAME device_tests COMMAND device_tests --jobs 4)
set_tests_properties(device_tests PROPERTIES SKIP_RETURN_CODE 77)

# sim/ is about what only the simulator does: its reports.
add_test_program(sim_tests "sim/*.c;sim/*.cu" test_support fwt_objects course_sim)
add_test_program(sim_inner_tests "${COURSE_COMMON}/sim/tests/*_test.c" test_support sim_core)
target_sources(sim_inner_tests PRIVATE "${COURSE_COMMON}/sim/runtime/cubin.c")
add_test(NAME layers_test COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh" $<TARGET_FILE:simulator>)
add_test(NAME ptx_rules_test COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/ptx_rules_test.sh")
add_test(NAME per_thread_names_test COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/sim/per_thread_names_test.sh"
    "${CMAKE_CUDA_COMPILER}" $<TARGET_FILE:simulator>)

# steps/ runs the course's own steps on the simulator, for their counters.
add_test_program(step_tests steps/*.c day15_steps day16_steps day17_steps day18_steps day20_steps
    fwt_objects test_support course_sim)

# exercises/ holds those steps to the exercises' goals.
add_test_program(exercise_tests "exercises/*.c;exercises/*.cu" grader_sim day15_steps day16_steps day17_steps
    day18_steps day19_steps day20_steps fwt_objects test_support course_sim)
set_tests_properties(exercise_tests PROPERTIES ENVIRONMENT "COURSE_ROOT=${PROJECT_SOURCE_DIR}")
foreach(name IN ITEMS starters answers wrong_answers check mistakes submission_files class gradebook handout
        confinement machine_failure migration problem watch advice)
    add_test(NAME ${name}_command_test COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/exercises/${name}_test.sh")
endforeach()
foreach(day IN ITEMS day15 day16 day17 day18 day19 day20)
    add_test(NAME ${day}_challenges_command_test
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/challenges/run.sh" ${day})
endforeach()
# CTest starts these first, so that none of them is left to run alone at the end.
set_tests_properties(handout_command_test check_command_test problem_command_test
    migration_command_test exercise_tests PROPERTIES COST 100)
# The first needs a kernel with Landlock, and the second the repository's history.
set_tests_properties(confinement_command_test migration_command_test PROPERTIES SKIP_RETURN_CODE 77)
# confinement_test.sh builds this itself. Here it is for the linter.
add_executable(without_landlock EXCLUDE_FROM_ALL support/without_landlock.c)

add_test(NAME bernstein_vazirani_sim COMMAND bernstein_vazirani_sim 16 40503)
set_tests_properties(bernstein_vazirani_sim PROPERTIES
    PASS_REGULAR_EXPRESSION "finds 40503 with probability 1.000000")

# mpi/ runs under mpirun, which Criterion's processes cannot. It stands between the library and the
# calls that it makes to fail.
if(TARGET fwt_mpi_objects)
    file(GLOB sources CONFIGURE_DEPENDS mpi/*.c)
    add_library(mpi_test_objects OBJECT ${sources})
    target_link_libraries(mpi_test_objects PUBLIC course_headers fwt_mpi_objects)
    target_link_options(mpi_test_objects INTERFACE
        "LINKER:--wrap=cudaMallocHost,--wrap=cudaMemcpyAsync,--wrap=cudaStreamSynchronize,--wrap=fwt_transform_with_headroom")
    add_program(mpi_tests mpi_test_objects fwt_mpi_objects fwt_objects)
    foreach(program IN ITEMS mpi_tests mpi_tests_sim)
        add_test(NAME ${program} COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/mpi/run.sh" $<TARGET_FILE:${program}>)
    endforeach()
    set_tests_properties(mpi_tests PROPERTIES SKIP_RETURN_CODE 77)
    add_executable(mpi_caller EXCLUDE_FROM_ALL install/mpi_caller.c) # For the linter, like `caller`.
    target_link_libraries(mpi_caller PRIVATE fwt_mpi_objects)
    add_test(NAME ranks_command_test COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/ranks_command_test.sh")
endif()

foreach(name IN ITEMS setup diff_command estimate_command sim_command with_command interrupt_command
        outputs_command whole_program_command)
    add_test(NAME ${name}_test COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.sh")
endforeach()
