find_package(Catch2 2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/node_modules/")
list(FILTER sources EXCLUDE REGEX "/tests/(ceiling|fuzz|table)/[^/]*$")
set(plain_sources ${sources})
list(FILTER plain_sources INCLUDE REGEX "/tests/plain/[^/]*$")
list(FILTER plain_sources EXCLUDE REGEX "_test\\.cpp$")
list(REMOVE_ITEM sources ${plain_sources})
add_library(plain_checker STATIC ${plain_sources})
target_include_directories(plain_checker PRIVATE .)
target_link_libraries(plain_checker PRIVATE kr_compile kr_check Catch2::Catch2)

add_executable(kuberace_tests ${sources})
target_include_directories(kuberace_tests PRIVATE .)
target_link_libraries(kuberace_tests PRIVATE Catch2::Catch2WithMain plain_checker kr_any_size kr_evaluate kr_explore kr_history
                                            kr_prove kr_render kr_report kr_simulate kr_steer)
target_compile_definitions(kuberace_tests PRIVATE PROGRAM="$<TARGET_FILE:kuberace>" SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(kuberace_tests kuberace)
if(MPI_FOUND AND KUBERACE_MPI)
  find_program(MPIRUN mpirun REQUIRED)
  target_compile_definitions(kuberace_tests PRIVATE MPIRUN="${MPIRUN}")
endif()

# The table alone, with no TBB in it, so that the thread sanitizer needs no suppressions.
add_executable(table_tests table/state_table_test.cpp ${PROJECT_SOURCE_DIR}/engine/search/pages.cpp)
target_include_directories(table_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(table_tests PRIVATE Catch2::Catch2WithMain Threads::Threads)

# From a model's text to a verdict, without the program around it, for a quicker run under the sanitizers.
add_executable(engine_tests EXCLUDE_FROM_ALL plain/random_test.cpp large/random_test.cpp large/tape_test.cpp
                                             smt/certify_test.cpp)
target_include_directories(engine_tests PRIVATE .)
target_link_libraries(engine_tests PRIVATE Catch2::Catch2WithMain plain_checker kr_compile kr_check)

if(KUBERACE_SANITIZE MATCHES fuzzer)
  add_executable(fuzz_readers fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE kr_compile kr_scenario -fsanitize=fuzzer)
endif()

# Test code runs briefly, and Catch's macros are slow to optimise. The plain checker is the exception.
foreach(target kuberace_tests engine_tests table_tests)
  target_compile_options(${target} PRIVATE -O0)
endforeach()

# Most of a unit's time goes on Catch and the JSON library, so a unity build has only the three that scripts/tidy has.
foreach(source ${sources})
  cmake_path(GET source PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  if(folder MATCHES "^[a-k]")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP a_k)
  elseif(folder MATCHES "^[l-p]")
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP l_p)
  else()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP q_z)
  endif()
endforeach()
set_target_properties(kuberace_tests PROPERTIES UNITY_BUILD_MODE GROUP)

file(GLOB format_tests CONFIGURE_DEPENDS formats/*.test.mjs)
add_test(NAME "Slow: other programs read what kuberace writes" COMMAND node --test ${format_tests}
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
set_tests_properties("Slow: other programs read what kuberace writes" PROPERTIES COST 100
                     ENVIRONMENT "KUBERACE=$<TARGET_FILE:kuberace>;XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache")

include(Catch)
set(cache XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
# CTest starts the costly ones first, so that no core is left idle at the end.
catch_discover_tests(kuberace_tests TEST_SPEC "Slow:*" PROPERTIES ENVIRONMENT ${cache} COST 100)
catch_discover_tests(kuberace_tests TEST_SPEC "~Slow:*" PROPERTIES ENVIRONMENT ${cache})
catch_discover_tests(table_tests PROPERTIES ENVIRONMENT ${cache})
