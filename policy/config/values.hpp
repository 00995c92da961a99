#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The syntax of single values.
namespace sandcell::policy {

std::optional<bool> parse_boolean(std::string_view text);  // Also YAML 1.1's yes, no, on and off.
std::optional<double> parse_number(std::string_view text);
std::string format_number(double number);

// The rest throw std::invalid_argument, saying what to write instead.

// In bytes. K, M, G and T are powers of 1024, as are KiB and the like; KB and the like, of 1000.
std::uint64_t parse_size(const std::string& text);

// The `path` of an HTTP rule, normalised as requests are. Throws as the checks below do.
std::string parse_path_pattern(const std::string& text);

void check_size(const std::string& text);
void check_path(const std::string& text);
void check_cache_directory(const std::string& text);
void check_socket_path(const std::string& text);
void check_device(const std::string& text);
void check_variable_name(const std::string& text);
void check_identifier(const std::string& text);
void check_tool_name(const std::string& text);
void check_python_function(const std::string& text);
void check_host(const std::string& text);
void check_http_method(const std::string& text);
void check_url_path(const std::string& text);
void check_header_name(const std::string& text);
void check_header_value(const std::string& text);

}  // namespace sandcell::policy
