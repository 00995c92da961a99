# Each NAME.cpp here becomes the libFuzzer program fuzz-NAME.
add_custom_target(fuzzers)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
foreach(source IN LISTS sources)
  cmake_path(GET source STEM name)
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE protocol runner runner_guest)
  target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  set_target_properties(fuzz-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  add_dependencies(fuzzers fuzz-${name})
endforeach()

# A few files each, so that the whole server need not be built for them.
file(GLOB schema ${PROJECT_SOURCE_DIR}/server/tools/per_call/schema/*.cpp)
target_sources(fuzz-schema PRIVATE ${schema})
set(access ${PROJECT_SOURCE_DIR}/server/transport/http/access)
target_sources(fuzz-tokens PRIVATE
  ${access}/site.cpp ${access}/tls_identity.cpp ${access}/token_file.cpp)
foreach(name schema tokens)
  target_include_directories(fuzz-${name} PRIVATE ${PROJECT_BINARY_DIR}/include/server)
endforeach()
