#include "recording/export/engine.hpp"

#include "recording/export/text.hpp"

namespace sandcell::recording {
namespace {

std::string r_string(std::string_view text) {
  return "\"" + replaced(replaced(text, "\\", "\\\\"), "\"", "\\\"") + "\"";
}

std::string python_string(std::string_view text) {
  const std::string body = replaced(replaced(text, "\\", "\\\\"), R"(""")", R"(\"\"\")");
  return "\"\"\"\n" + body + (body.ends_with('\n') ? "" : "\n") + R"(""")";
}

Chunk r_query(const std::string& quoted) {
  return {"r", "DBI::dbGetQuery(" + std::string(r_connection) + ", " + quoted + ")"};
}

Chunk r_connect() {
  return {"r", std::string(r_connection) +
                   " <- DBI::dbConnect(duckdb::duckdb(environment_scan = TRUE))"};
}

Chunk r_in(Engine engine, const std::string& code) {
  return engine == Engine::ipython ? Chunk{"python", "%%R\n" + code} : Chunk{"r", code};
}

}  // namespace

std::vector<Chunk> setup(Engine engine, Languages used) {
  std::vector<Chunk> chunks;
  if (engine == Engine::ipython) {
    if (used.r) chunks.push_back({"python", "%load_ext rpy2.ipython"});
    return chunks;
  }
  if (used.python) chunks.push_back({"r", "library(reticulate)"});  // For py$name.
  if (used.sql) chunks.push_back(r_connect());
  return chunks;
}

std::vector<Chunk> clearing(Engine engine, Languages lost) {
  std::vector<Chunk> chunks;
  if (lost.r) chunks.push_back(r_in(engine, "rm(list = ls())"));
  if (engine == Engine::ipython) {
    if (lost.python) chunks.push_back({"python", "%reset -f"});
    if (lost.sql) chunks.push_back({"python", "import duckdb\nduckdb.close()"});
    return chunks;
  }
  if (lost.python) {  // `r` is reticulate's.
    chunks.push_back(
        {"python", "for _ in [n for n in dir() if n[0] != '_' and n != 'r']: del globals()[_]"});
  }
  if (lost.sql) chunks.push_back(r_connect());
  return chunks;
}

Chunk translate(Engine engine, const Step& step) {
  const std::string& code = step.cell.code;
  if (step.cell.language == "r") return r_in(engine, code);
  if (step.cell.language == "python") {
    // reticulate runs statement by statement, and would go on past the error.
    const bool whole = engine == Engine::knitr && step.failed() && !step.reason_to_skip();
    return {"python", whole ? "exec(" + python_string(code) + ")" : code};
  }
  if (engine == Engine::knitr) return {"sql", code};
  if (engine == Engine::irkernel) return r_query(r_string(code));
  return {"python", "import duckdb\nduckdb.sql(" + python_string(code) + ")"};
}

Chunk on_one_line(const Chunk& chunk) {
  // R and Python agree on these escapes.
  std::string quoted = replaced(visible(r_string(chunk.code)), "\n", "\\n");
  quoted = replaced(replaced(quoted, "<", "\\u003c"), "`", "\\u0060");
  if (chunk.language == "python") return {"python", "exec(" + quoted + ")"};
  if (chunk.language == "sql") return r_query(quoted);
  return {"r", "source(exprs = parse(text = " + quoted + "), echo = FALSE, print.eval = TRUE)"};
}

}  // namespace sandcell::recording
