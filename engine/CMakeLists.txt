# One library for each folder. The links are the architecture: they point one way.
function(add_layer folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  cmake_path(GET folder FILENAME name)
  add_library(kr_${name} STATIC ${sources})
  target_link_libraries(kr_${name} PUBLIC ${ARGN})
endfunction()

add_layer(base fmt::fmt Threads::Threads)
target_include_directories(kr_base PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
add_layer(syntax kr_base)
add_layer(core kr_base)
add_layer(compile kr_syntax kr_core)
add_layer(kube kr_syntax PkgConfig::YAML)
add_layer(kube/history kr_kube nlohmann_json::nlohmann_json)
add_layer(interpreter kr_core)
add_layer(conform kr_interpreter)
add_layer(native kr_interpreter PkgConfig::XXHASH ${CMAKE_DL_LIBS})
add_layer(search kr_native TBB::tbb)
add_layer(mpi kr_search)
if(MPI_FOUND AND KUBERACE_MPI)
  target_link_libraries(kr_mpi PRIVATE PkgConfig::MPI)
  target_compile_definitions(kr_mpi PRIVATE KUBERACE_MPI OMPI_SKIP_MPICXX)
endif()
add_layer(temporal kr_search)
add_layer(smt kr_core PkgConfig::Z3)
add_layer(reach kr_smt)
add_layer(trace kr_core nlohmann_json::nlohmann_json PkgConfig::XXHASH)
add_layer(render kr_trace)
add_layer(check kr_temporal kr_smt kr_trace)
add_layer(replay kr_check)
add_layer(simulate kr_replay)
add_layer(explore kr_compile kr_replay)
add_layer(gate kr_check)
add_layer(any_size kr_compile kr_check)
add_layer(prove kr_check kr_reach)
add_layer(solve kr_check kr_reach)
add_layer(report kr_conform kr_gate kr_replay kr_solve nlohmann_json::nlohmann_json)
add_layer(prompt kr_explore kr_kube kr_report)

# The library, and the styles and script of timelines, travel inside the program, so that a copy of it works anywhere.
function(embed layer header function root)
  list(TRANSFORM ARGN PREPEND ${root}/)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  add_custom_command(
    OUTPUT ${layer}_files.cpp
    COMMAND ${CMAKE_COMMAND} -DROOT=${root} "-DFILES=${files}" -DHEADER=${header} -DFUNCTION=${function}
            -DOUTPUT=${layer}_files.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/base/embed.cmake
    DEPENDS ${files} base/embed.cmake
    VERBATIM)
  target_sources(kr_${layer} PRIVATE ${layer}_files.cpp)
endfunction()
embed(base base/files.hpp kr::bundled_files ${PROJECT_SOURCE_DIR} models/* properties/*)
embed(render render/canvas.hpp kr::drawing::assets ${CMAKE_CURRENT_SOURCE_DIR}/render/assets *)

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
add_executable(kuberace ${cli_sources})
target_link_libraries(kuberace PRIVATE kr_any_size kr_history kr_mpi kr_prompt kr_prove kr_render kr_simulate
                                      Boost::program_options PkgConfig::EDIT)
target_compile_definitions(kuberace PRIVATE KUBERACE_VERSION="${PROJECT_VERSION}")
set_target_properties(kuberace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Little of a run is spent in these, and much of a build would be.
foreach(target kr_explore kr_gate kr_history kr_kube kr_prompt kr_prove kr_reach kr_render kr_report kr_solve kuberace)
  target_compile_options(${target} PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)
endforeach()
foreach(layer ${KUBERACE_UNOPTIMISED})
  target_compile_options(kr_${layer} PRIVATE -O0)
endforeach()

include(install.cmake)
