# Chats with the model at the given URL, prints its answer and the server's pid, and is killed.
chat <- ellmer::chat_anthropic(
  base_url = commandArgs(trailingOnly = TRUE),
  credentials = function() "not-a-key",
  model = "scripted",
  echo = "none"
)
chat$register_tool(sandcell::console_tool())
invisible(gc()) # The chat alone has to keep the server alive.
writeLines(chat$chat("Analyse something."))

writeLines(format(environment(environment(chat$get_tools()$send)$ask)$connection$process$get_pid()))
flush(stdout())
tools::pskill(Sys.getpid(), tools::SIGKILL)
