cmake_minimum_required(VERSION 3.25)
file(STRINGS VERSION version LIMIT_COUNT 1)
project(sandcell VERSION ${version} LANGUAGES NONE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS VERSION)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "sandcell runs on Linux only. Use WSL2, or connect to a remote endpoint.")
endif()

option(SANDCELL_TESTS "Build the unit tests" OFF)
option(SANDCELL_FUZZ "Build the fuzzers (needs clang)" OFF)
option(SANDCELL_SANITIZE "Build with ASan and UBSan" OFF)
include(CMakeDependentOption)
cmake_dependent_option(SANDCELL_STATIC "Link every library but glibc statically" ON
                       "NOT SANDCELL_SANITIZE" OFF)

include(cmake/missing.cmake)
include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/folders.cmake)
include(cmake/embed.cmake)

add_folder(protocol PUBLIC nlohmann_json::nlohmann_json)
add_folder(policy PUBLIC nlohmann_json::nlohmann_json PRIVATE yaml toml)
add_folder(os EXCLUDE loop)
add_folder(os/loop PUBLIC os asio)
add_folder(net PUBLIC os_loop openssl)
add_folder(proxy PUBLIC policy net)
add_folder(recording PUBLIC os nlohmann_json::nlohmann_json)
add_folder(runner/wire PUBLIC os)
add_folder(runner EXCLUDE guest wire PUBLIC proxy recording runner_wire)
add_folder(server EXCLUDE main.cpp PUBLIC protocol runner PRIVATE CLI11::CLI11 toml)
target_compile_definitions(server PRIVATE SANDCELL_VERSION="${PROJECT_VERSION}")
embed_files(runner HEADER runner/sandbox/embedded_files.hpp
            FUNCTION sandcell::runner::embedded_files DIGEST sandcell::runner::embedded_digest
            ROOT runner GLOBS python/*.py r/*.R packages/*.py packages/*.R
            BYTECODE python/_sandcell)
embed_files(server HEADER server/viewer/page.hpp FUNCTION sandcell::server::page_files
            ROOT server/viewer/page GLOBS *.html *.css *.js *.svg)

add_executable(sandcell server/main.cpp)
target_link_libraries(sandcell PRIVATE server)
if(SANDCELL_STATIC)
  target_link_options(sandcell PRIVATE -static-libstdc++ -static-libgcc)
endif()

# The guest needs only libc, so that it cannot clash with the libstdc++ that a conda R brings.
add_folder(runner/guest EXCLUDE main.cpp PUBLIC runner_wire PRIVATE seccomp ${CMAKE_DL_LIBS})
add_executable(sandcell-guest runner/guest/main.cpp)
target_link_libraries(sandcell-guest PRIVATE runner_guest)
target_link_options(sandcell-guest PRIVATE -static-libstdc++ -static-libgcc)

include(cmake/install.cmake)

if(SANDCELL_TESTS)
  add_subdirectory(test/unit)
endif()
if(SANDCELL_FUZZ)
  add_subdirectory(test/fuzz)
endif()
