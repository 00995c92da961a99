cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION version LIMIT_COUNT 1)
project(sandcell VERSION ${version} LANGUAGES CXX)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "sandcell runs on Linux only. Use WSL2, or connect to a remote endpoint.")
endif()

option(SANDCELL_TESTS "Build the unit tests" OFF)
option(SANDCELL_FUZZ "Build the fuzzers (needs clang)" OFF)
option(SANDCELL_SANITIZE "Build with ASan and UBSan" OFF)

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/folders.cmake)
include(cmake/embed.cmake)

add_folder(protocol PUBLIC nlohmann_json::nlohmann_json)
add_folder(policy PUBLIC nlohmann_json::nlohmann_json PRIVATE yaml tomlplusplus::tomlplusplus)
add_folder(os EXCLUDE loop)
add_folder(os/loop PUBLIC os asio PRIVATE spdlog::spdlog)
add_folder(net PUBLIC os_loop OpenSSL::SSL)
add_folder(proxy PUBLIC policy net)
add_folder(recording PUBLIC os nlohmann_json::nlohmann_json)
add_folder(runner/wire PUBLIC os)
add_folder(runner EXCLUDE guest wire PUBLIC proxy recording runner_wire)
add_folder(server EXCLUDE main.cpp PUBLIC protocol runner PRIVATE CLI11::CLI11 tomlplusplus::tomlplusplus)
target_compile_definitions(server PRIVATE SANDCELL_VERSION="${PROJECT_VERSION}")
embed_files(runner runner/python/*.py runner/r/*.R runner/packages/*.py runner/packages/*.R)

add_executable(sandcell server/main.cpp)
target_link_libraries(sandcell PRIVATE server)

# The guest needs only libc, so that it cannot clash with the libstdc++ that a conda R brings.
add_folder(runner/guest EXCLUDE main.cpp PUBLIC runner_wire PRIVATE seccomp ${CMAKE_DL_LIBS})
add_executable(sandcell-guest runner/guest/main.cpp)
target_link_libraries(sandcell-guest PRIVATE runner_guest)
target_link_options(sandcell-guest PRIVATE -static-libstdc++ -static-libgcc)

install(TARGETS sandcell sandcell-guest)

if(SANDCELL_TESTS)
  add_subdirectory(test/unit)
endif()
if(SANDCELL_FUZZ)
  add_subdirectory(test/fuzz)
endif()
