library(testthat)
library(sandcell)

test_check("sandcell")
