// Asio's non-template code, compiled once.
#include <utility>
// Keep after <utility>; see task.hpp.
#include <boost/asio/impl/src.hpp>
