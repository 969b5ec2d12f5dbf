cmake_minimum_required(VERSION 3.22)
project(kuberace VERSION 0.1.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

set(KUBERACE_SANITIZE "" CACHE STRING "Sanitizers to build with, as for -fsanitize=")
set(KUBERACE_UNOPTIMISED "" CACHE STRING "Folders of the engine to build without optimisation")
option(KUBERACE_WERROR "Treat compiler warnings as errors" OFF)
option(KUBERACE_MPI "Build --distributed, if Open MPI is installed" ON)

# Aggregates here are initialised by field name, and the rest keep their defaults.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${KUBERACE_WERROR}>:-Werror>)
# GCC 12 raises these two inside std::string and std::optional, for correct code.
add_compile_options("$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-maybe-uninitialized>")
if(KUBERACE_SANITIZE)
  add_compile_options(-fsanitize=${KUBERACE_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${KUBERACE_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(TBB REQUIRED)
find_package(fmt REQUIRED)
find_package(Boost REQUIRED COMPONENTS filesystem program_options)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Z3 REQUIRED IMPORTED_TARGET z3)
pkg_check_modules(YAML REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(EDIT REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(MPI IMPORTED_TARGET ompi-c)

add_subdirectory(engine)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()
