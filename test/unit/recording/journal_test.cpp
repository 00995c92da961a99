#include "recording/journal.hpp"

#include "catch.hpp"
#include "os/file.hpp"
#include "policy/scratch.hpp"
#include "recording/prune.hpp"
#include "recording/reader.hpp"
#include "recording/store.hpp"

namespace sandcell::recording {
namespace {

namespace fs = std::filesystem;

// The entries after the header, as they would be written.
std::string read_rest(Reader& reader) {
  std::string lines;
  while (const auto entry = reader.next()) lines += encode(*entry);
  return lines;
}

TEST_CASE("each kind of entry is read, and written again as format 1 has it") {
  const std::string line = GENERATE(
      R"({"kind":"header","version":1,"time":"2025-03-01T04:05:09.050Z","directory":"/d",)"
      R"("session":"s","token":"t","policy":"p"})",
      R"({"kind":"cell","number":0,"time":"2024-02-29T23:59:59.999Z","language":"r","code":"\n"})",
      R"({"kind":"note","text":"µ"})", R"({"kind":"output","text":"\u001b"})",
      R"({"kind":"plot","png":"cG5n"})", R"({"kind":"notice","text":"n"})",
      R"({"kind":"refusal","text":"r"})", R"({"kind":"ending","status":"died","duration_ms":7})",
      R"({"kind":"restart"})", R"({"kind":"rollback","cells":[1,3]})", R"({"kind":"closed"})");
  CHECK(encode(decode(line).value_or(Header{})) == line + "\n");
}

TEST_CASE("a line that is no entry is not taken for one") {
  const std::string line = GENERATE(
      "", "[]", R"({"kind":"note","text":"to)", R"({"kind":"note"})", R"({"kind":"note","text":1})",
      R"({"kind":"novelty"})", R"({"kind":"rollback","cells":[4294967297]})",
      R"({"kind":"ending","status":"unsure","duration_ms":1})",
      R"({"kind":"cell","number":1,"time":"2025-02-30T00:00:00.000Z","language":"r","code":""})");
  INFO(line);
  CHECK(!decode(line));
}

TEST_CASE("bytes that are not UTF-8 are replaced") {
  CHECK(encode(Note{"a\xff"}) == encode(Note{"a\uFFFD"}));
}

TEST_CASE("a reader skips a bad line, and waits for the rest of an unfinished one") {
  const test::Scratch scratch;
  const std::string note = encode(Note{"late"});
  const auto file = scratch.file("a.jsonl", encode(Header{}) + "{torn\n" + note.substr(0, 9));
  Reader reader(file);
  CHECK(read_rest(reader).empty());
  std::ofstream(file, std::ios::app) << note.substr(9);
  CHECK(read_rest(reader) == note);
  CHECK(reader.skipped() == 1);
}

TEST_CASE("a journal is found by a unique start of its id") {
  const test::Scratch scratch;
  for (const char* name : {"a1.jsonl", "a12.jsonl", "b.jsonl"}) scratch.file(name, "text");
  CHECK(find(scratch.project, "a1").id == "a1");
  CHECK(find(scratch.project, "b").id == "b");
  CHECK_THROWS(find(scratch.project, "a"));
  CHECK_THROWS(find(scratch.project, "../project/b"));
}

TEST_CASE("pruning for size takes the oldest journals, and no other file") {
  const test::Scratch scratch;
  auto time = fs::file_time_type::clock::now();
  for (const char* name : {"new.jsonl", "middle.jsonl", "old.jsonl", "other.txt"}) {
    fs::last_write_time(scratch.file(name, "ten bytes."), time -= std::chrono::hours(1));
  }
  prune(scratch.project, std::chrono::days(1), 20);
  CHECK(list(scratch.project).size() == 2);
  CHECK(!fs::exists(scratch.project / "old.jsonl"));
  CHECK(fs::exists(scratch.project / "other.txt"));
}

TEST_CASE("after a gap that memory could not bridge, a journal goes on from the next cell") {
  const test::Scratch scratch;
  const fs::path directory = scratch.project / "absent/recordings";
  int warnings = 0;
  Journal journal(directory, {}, 1U << 30U, {[&](const std::string&) { ++warnings; }, [] {}});
  journal.append(std::vector<Entry>{Cell{1}, Plot{std::string(9U << 20U, 'A')}, Cell{2}});
  fs::create_directory(directory.parent_path());
  journal.append(std::vector<Entry>{Output{"of 2"}, Ending{}, Cell{3}, Output{"of 3"}});

  const Stored stored = find(directory, "");
  const std::string text = os::read_file(stored.file, stored.bytes).value_or("");
  CHECK(text.substr(text.rfind("AAAA\"}\n") + 7) ==
        encode(Notice{"recording cut: the file could not be written for a while"}) +
            encode(Cell{3}) + encode(Output{"of 3"}));
  CHECK(warnings == 1);
  CHECK(is_live(stored));
}

}  // namespace
}  // namespace sandcell::recording
