find_package(Catch2 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_executable(unit-tests ${sources})
target_include_directories(unit-tests PRIVATE .)
target_link_libraries(unit-tests PRIVATE server runner_guest Catch2::Catch2WithMain)
target_compile_options(unit-tests PRIVATE -O0)
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
