add_test(NAME rules_page_test
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/page_test.sh" $<TARGET_FILE:simulated_cuda>)

# The codes were recorded with CUDA 13 on a card of sm_90. Some codes and calls differ elsewhere.
if(NOT CUDAToolkit_VERSION_MAJOR EQUAL 13 OR NOT CMAKE_CUDA_ARCHITECTURES MATCHES "^90[^;]*$")
    return()
endif()

# One program that prints the codes of the runtime and its libraries. Each other file is a topic.
file(GLOB topics CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" *.cu)
find_file(CURAND_HEADER curand.h PATHS ${CUDAToolkit_INCLUDE_DIRS} NO_DEFAULT_PATH)
set(libraries)
foreach(library IN ITEMS cublas curand)
    string(TOUPPER ${library}_HEADER header)
    if(${header} AND TARGET CUDA::${library})
        list(APPEND libraries CUDA::${library} "-Wl,-rpath,$<TARGET_FILE_DIR:CUDA::${library}>")
    else()
        list(REMOVE_ITEM topics ${library}.cu)
    endif()
endforeach()

add_library(rule_objects OBJECT ${topics})
set_target_properties(rule_objects PROPERTIES CUDA_ARCHITECTURES OFF)
target_compile_options(rule_objects PRIVATE ${COURSE_WGMMA_TARGET})
add_executable(rules)
add_executable(rules_sim)
target_link_libraries(rules PRIVATE rule_objects CUDA::cudart_static ${libraries} stdc++)
target_link_libraries(rules_sim PRIVATE rule_objects simulated_cuda stdc++)

list(REMOVE_ITEM topics main.cu)
list(TRANSFORM topics REPLACE "[.]cu$" "")
add_test(NAME rules_test
    COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/compare.sh" $<TARGET_FILE:rules_sim> ${topics})
if(CUDA::cublas IN_LIST libraries AND CUDA::curand IN_LIST libraries)
    add_test(NAME rules_reports_test
        COMMAND sh "${CMAKE_CURRENT_SOURCE_DIR}/reports_test.sh" $<TARGET_FILE:rules_sim>)
endif()
