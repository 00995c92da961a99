# Every library comes from the distribution; nothing is vendored or downloaded.
find_package(Threads REQUIRED)
find_package(Boost 1.81 REQUIRED CONFIG)
find_package(nlohmann_json REQUIRED)
find_package(spdlog REQUIRED)
find_package(CLI11 REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(tomlplusplus REQUIRED)

add_library(asio INTERFACE)
target_link_libraries(asio INTERFACE Boost::headers Threads::Threads)
target_compile_definitions(asio INTERFACE BOOST_ASIO_SEPARATE_COMPILATION BOOST_ASIO_NO_DEPRECATED)

find_library(SECCOMP_ARCHIVE libseccomp.a REQUIRED)
add_library(seccomp INTERFACE)
target_link_libraries(seccomp INTERFACE ${SECCOMP_ARCHIVE})

# Linked statically where the distribution has an archive: each shared library slows every start.
find_library(YAML_LIBRARY NAMES libyaml-cpp.a yaml-cpp REQUIRED)
add_library(yaml INTERFACE)
target_link_libraries(yaml INTERFACE ${YAML_LIBRARY})
