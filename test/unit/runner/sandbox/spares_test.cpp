#include "runner/sandbox/limits/spares.hpp"

#include "catch.hpp"

using namespace sandcell::runner;

namespace {

// A worker and its copy, each of which maps `size`. In MiB.
bool copy_is_a_burden(std::uint64_t size, std::uint64_t used, std::uint64_t limit) {
  const std::vector<Resident> residents{{.job = 1, .memory = size << 20U},
                                        {.job = 2, .memory = size << 20U}};
  return are_a_burden({{2, 0}}, residents, used << 20U, limit << 20U);
}

}  // namespace

TEST_CASE("A copy is a burden only for the pages that it no longer shares") {
  CHECK_FALSE(copy_is_a_burden(900, 900, 1024));
  CHECK(copy_is_a_burden(500, 1000, 1024));
}

TEST_CASE("A copy that holds a small part of the limit, or little at all, is no burden") {
  CHECK_FALSE(copy_is_a_burden(900, 960, 1024));
  CHECK_FALSE(copy_is_a_burden(50, 62, 64));
}
