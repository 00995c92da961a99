# The cache. All in it is built aside, renamed into place and never changed, so that servers can
# share it. Beneath a directory for this R and these repositories:
#
#   packages/NAME/VERSION_KEY/   a library of one package; KEY stands for what it links to
#   libraries/KEY/               a library of links to packages, which is what a session uses
#   scratch/                     work in progress

abandoned_after <- as.difftime(1, units = "days")
archived_mark <- ".archived"

digest <- function(lines) {
  file <- tempfile()
  on.exit(unlink(file))
  writeLines(as.character(lines), file)
  substr(tools::md5sum(file)[[1L]], 1L, 16L)
}

make_directory <- function(path) {
  dir.create(path, showWarnings = FALSE, recursive = TRUE)
  if (!dir.exists(path)) fail("Cannot create ", path)
  normalizePath(path)
}

open_store <- function(cache, urls) {
  key <- digest(c(R.home(), R.version$platform, utils::osVersion, urls))
  root <- make_directory(file.path(cache, "r", paste0(getRversion(), "_", key)))
  scratch <- make_directory(file.path(root, "scratch"))
  left <- list.files(scratch, full.names = TRUE)
  unlink(left[which(Sys.time() - file.mtime(left) > abandoned_after)], recursive = TRUE)
  # Sandboxes have the same process numbers, which leaves tempdir() as the source of a unique name.
  list(root = root, scratch = make_directory(file.path(scratch, basename(tempdir()))))
}

# If another server got there first, what it made is as good.
publish <- function(directory, target) {
  make_directory(dirname(target))
  if (!suppressWarnings(file.rename(directory, target)) && !dir.exists(target)) {
    fail("Cannot move ", directory, " to ", target)
  }
}

home_in_store <- function(store, package, plan) {
  headers <- vapply(plan[package$links$name], function(linked) linked$label, "")
  file.path(store$root, "packages", package$name, paste0(package$version, "_", digest(headers)))
}

# Newest first. An old version that somebody once pinned is not what a plain name asks for.
stored_packages <- function(store, name, needs) {
  homes <- list.files(file.path(store$root, "packages", name), full.names = TRUE)
  if (!any(needs$operator %in% c("==", "<", "<=", "!="))) {
    homes <- homes[!file.exists(file.path(homes, archived_mark))]
  }
  homes <- homes[order(numeric_version(sub("_.*", "", basename(homes))), decreasing = TRUE)]
  lapply(file.path(homes, name), read_package, origin = "cache")
}

# `homes` has a directory for each package, by name.
link_library <- function(store, homes) {
  target <- file.path(store$root, "libraries", digest(sort(homes, method = "radix")))
  if (!dir.exists(target)) {
    draft <- make_directory(file.path(store$scratch, "library"))
    if (!all(file.symlink(file.path(homes, names(homes)), draft))) fail("Cannot link ", target)
    publish(draft, target)
  }
  target
}
