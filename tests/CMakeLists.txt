find_package(Catch2 2 REQUIRED)

add_library(test_main STATIC main.cpp)
target_link_libraries(test_main PUBLIC Catch2::Catch2)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(main\\.cpp|(table|fuzz)/[^/]*)$")
add_executable(kuberace_tests ${sources})
target_include_directories(kuberace_tests PRIVATE .)
target_link_libraries(kuberace_tests PRIVATE test_main kr_any_size kr_compile kr_kube kr_prove kr_report)
target_compile_definitions(kuberace_tests PRIVATE PROGRAM="$<TARGET_FILE:kuberace>" SOURCE_ROOT="${PROJECT_SOURCE_DIR}")
add_dependencies(kuberace_tests kuberace)

# The table alone, with no TBB in it, so that the thread sanitizer needs no suppressions.
add_executable(table_tests table/state_table_test.cpp ${PROJECT_SOURCE_DIR}/engine/search/pages.cpp)
target_include_directories(table_tests PRIVATE ${PROJECT_SOURCE_DIR}/engine)
target_link_libraries(table_tests PRIVATE test_main Threads::Threads)

if(KUBERACE_SANITIZE MATCHES fuzzer)
  add_executable(fuzz_readers fuzz/readers.cpp)
  target_link_libraries(fuzz_readers PRIVATE kr_compile kr_kube -fsanitize=fuzzer)
endif()

# Test code runs briefly, and Catch's macros are slow to optimise. The plain checker is the exception.
file(GLOB_RECURSE cases CONFIGURE_DEPENDS *_test.cpp)
set_source_files_properties(${cases} main.cpp PROPERTIES COMPILE_OPTIONS -O0)

include(Catch)
foreach(target kuberace_tests table_tests)
  catch_discover_tests(${target} PROPERTIES ENVIRONMENT XDG_CACHE_HOME=${CMAKE_CURRENT_BINARY_DIR}/cache)
endforeach()
