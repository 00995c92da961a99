#pragma once

#include <functional>
#include <string>

#include "recording/export/document.hpp"

namespace sandcell::recording {

// Gives the address that a document shows this plot from.
using PlotAddress = std::function<std::string(const Plot&)>;
std::string data_uri(const Plot& plot);

std::string to_markdown(const Document& document, const PlotAddress& address);

// The pieces that the other formats share. Each ends with a newline.
inline constexpr std::string_view title = "sandcell session";
std::string introduction(const Document& document);
std::string as_markdown(const Step& step, const PlotAddress& address);
std::string as_markdown(const Event& event);
std::string as_markdown(const Refusal& refusal);

}  // namespace sandcell::recording
