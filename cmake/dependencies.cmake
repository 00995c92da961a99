# Every library comes from the distribution; nothing is vendored or downloaded.

# A static build needs only glibc, so it runs on other distributions, and it starts sooner. Where a
# distribution has no archive of a library, the shared one is used.
function(find_linked variable name)
  if(SANDCELL_STATIC)
    set(archive lib${name}.a)
  endif()
  find_library(found NAMES ${archive} ${name} NO_CACHE)
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

find_package(Threads REQUIRED)
find_package(Boost 1.81 QUIET CONFIG)
find_package(CLI11 QUIET)
find_package(nlohmann_json QUIET)
find_package(OpenSSL 3 QUIET)
find_package(PkgConfig QUIET)
find_package(tomlplusplus QUIET)
find_path(SECCOMP_HEADERS seccomp.h PATH_SUFFIXES libseccomp)
find_path(YAML_HEADERS yaml-cpp/yaml.h)
find_linked(seccomp_library seccomp)
find_linked(yaml_library yaml-cpp)

cmake_host_system_information(RESULT release QUERY DISTRIB_VERSION_CODENAME)
if(release STREQUAL "bookworm")
  set(boost_package libboost1.81-dev) # Its libboost-dev is 1.74.
else()
  set(boost_package libboost-dev)
endif()
need(Boost_FOUND "Boost 1.81 or later" ${boost_package} boost-devel)
need(CLI11_FOUND CLI11 libcli11-dev cli11-devel)
need(nlohmann_json_FOUND nlohmann/json nlohmann-json3-dev json-devel)
need(OpenSSL_FOUND "OpenSSL 3" libssl-dev openssl-devel)
need(PKG_CONFIG_FOUND pkg-config pkgconf pkgconf)
need(SECCOMP_HEADERS libseccomp libseccomp-dev libseccomp-devel)
need(tomlplusplus_FOUND toml++ libtomlplusplus-dev tomlplusplus-devel)
need(YAML_HEADERS yaml-cpp libyaml-cpp-dev yaml-cpp-devel)
stop_if_anything_is_missing()

add_library(asio INTERFACE)
target_link_libraries(asio INTERFACE Boost::headers Threads::Threads)
target_compile_definitions(asio INTERFACE BOOST_ASIO_SEPARATE_COMPILATION BOOST_ASIO_NO_DEPRECATED)

add_library(seccomp INTERFACE)
target_include_directories(seccomp SYSTEM INTERFACE ${SECCOMP_HEADERS})
target_link_libraries(seccomp INTERFACE ${seccomp_library})

add_library(yaml INTERFACE)
target_include_directories(yaml SYSTEM INTERFACE ${YAML_HEADERS})
target_link_libraries(yaml INTERFACE ${yaml_library})

add_library(openssl INTERFACE)
find_linked(ssl_library ssl)
if(ssl_library MATCHES "\\.a$")
  # An archive does not say what it needs in turn, such as zlib and zstd from Debian 13 on.
  pkg_check_modules(libssl REQUIRED QUIET libssl)
  list(REMOVE_ITEM libssl_STATIC_LIBRARIES dl pthread)
  foreach(name IN LISTS libssl_STATIC_LIBRARIES)
    string(REGEX REPLACE "^:lib(.*)\\.a$" "\\1" name ${name})
    find_linked(library ${name})
    string(REGEX REPLACE "^libz-" "zlib1g-" package lib${name}-dev)
    need(library "lib${name} for OpenSSL" ${package} lib${name}-devel)
    target_link_libraries(openssl INTERFACE ${library})
  endforeach()
  stop_if_anything_is_missing()
  target_include_directories(openssl SYSTEM INTERFACE ${OPENSSL_INCLUDE_DIR})
else()
  target_link_libraries(openssl INTERFACE OpenSSL::SSL)
endif()

# Distributions have no archive of toml++, but its headers hold the implementation.
file(CONFIGURE OUTPUT toml.cpp CONTENT "#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n")
add_library(toml STATIC ${PROJECT_BINARY_DIR}/toml.cpp)
target_include_directories(toml SYSTEM PUBLIC
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_options(toml PUBLIC
  $<TARGET_PROPERTY:tomlplusplus::tomlplusplus,INTERFACE_COMPILE_OPTIONS>)
