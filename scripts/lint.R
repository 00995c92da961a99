# Runs lintr on the given files, and fails if it finds anything.
options(lintr.linter_file = normalizePath(".lintr"))
found <- Filter(length, lapply(commandArgs(trailingOnly = TRUE), lintr::lint))
for (lints in found) print(lints)
quit(status = as.integer(length(found) > 0L))
