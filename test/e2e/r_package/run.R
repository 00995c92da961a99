# Runs one file of testthat tests against the installed package, and fails if any test does.
library(sandcell)
testthat::test_file(commandArgs(trailingOnly = TRUE), reporter = "check", stop_on_failure = TRUE)
