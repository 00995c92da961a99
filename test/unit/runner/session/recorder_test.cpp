#include "runner/session/recorder.hpp"

#include <algorithm>

#include "catch.hpp"

namespace sandcell::runner {
namespace {

using policy::Language;
using Phase = CellState::Phase;

struct Kept final : recording::Sink {
  void append(std::span<const recording::Entry> batch) override {
    entries.insert(entries.end(), batch.begin(), batch.end());
    ++batches;
  }

  template <typename Kind>
  const Kind& at(std::size_t index) const {
    return std::get<Kind>(entries.at(index));
  }

  std::vector<recording::Entry> entries;
  int batches = 0;
};

struct Recorded {
  explicit Recorded(std::unique_ptr<Kept> sink = std::make_unique<Kept>())
      : kept(*sink), recorder(std::move(sink)) {}

  void begin(int number) { recorder.begin_cell(number, {Language::r, "code"}, Language::r); }

  const Kept& kept;
  Recorder recorder;
};

TEST_CASE_METHOD(Recorded, "a quick cell costs two batches, however it prints") {
  recorder.begin_request("why");
  recorder.add_notice("prepared");
  begin(1);
  recorder.add_text("4");
  recorder.add_text("2");
  recorder.end_request(Phase::succeeded);
  CHECK(kept.batches == 2);
  CHECK(kept.at<recording::Note>(0).text == "why");
  CHECK(kept.at<recording::Cell>(1).number == 1);
  CHECK(kept.at<recording::Notice>(2).text == "prepared");
  CHECK(kept.at<recording::Output>(3).text == "42");
}

TEST_CASE_METHOD(Recorded, "the note of a cell that was withheld is kept, with the reason") {
  recorder.begin_request("why");
  recorder.add_notice("requirements failed");
  recorder.end_request(Phase::withheld);
  CHECK(kept.entries.size() == 2);
  CHECK(kept.at<recording::Notice>(1).text == "requirements failed");
}

TEST_CASE_METHOD(Recorded, "a cell's plots past the hundredth are only counted") {
  begin(1);
  for (int count = 0; count < 103; ++count) recorder.add_image("png");
  recorder.end_request(Phase::succeeded);
  CHECK(kept.at<recording::Plot>(100).png_base64 == "cG5n");
  CHECK(kept.at<recording::Notice>(101).text == "recording cut: 3 plots left out");
}

TEST_CASE_METHOD(Recorded, "what is printed between cells is cut, and stays before the next") {
  recorder.add_note("begun");
  recorder.add_text(std::string((128U << 10U) + 5, 'x'));
  begin(1);
  CHECK(kept.at<recording::Notice>(2).text == "recording cut: 5 bytes left out");
  CHECK(kept.at<recording::Cell>(4).number == 1);
}

}  // namespace
}  // namespace sandcell::runner
