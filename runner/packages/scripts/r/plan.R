# Choosing a version of each package. A package's `origin` is "user" (their own libraries), "kept"
# (in use by the session), "cache" or "repository".

# Returns the packages by name, each after those that it needs. When a choice turns out to break a
# later need, it all starts again with that need known. Needs only add up, so this ends.
make_plan <- function(wanted, places) {
  walk <- new.env()
  walk$known <- wanted
  repeat {
    walk$chosen <- list()
    walk$order <- character()
    if (visit_all(wanted$name, walk, places)) {
      return(walk$chosen[walk$order])
    }
  }
}

visit_all <- function(names, walk, places) {
  for (name in setdiff(names, "R")) {
    if (!visit(name, walk, places)) {
      return(FALSE)
    }
  }
  TRUE
}

visit <- function(name, walk, places) {
  needs <- walk$known[walk$known$name == name, ]
  if (name %in% names(walk$chosen)) {
    return(meets(walk$chosen[[name]]$version, needs))
  }
  package <- choose_package(name, needs, places)
  walk$chosen[[name]] <- package
  own <- rbind(package$needs, if (package$origin %in% c("cache", "repository")) package$links)
  walk$known <- unique(rbind(walk$known, own))
  consistent <- visit_all(own$name, walk, places)
  walk$order <- c(walk$order, name)
  consistent
}

# Each source is tried only if those before it have nothing, so the network comes last.
choose_package <- function(name, needs, places) {
  suits <- function(package) {
    !is.null(package) && meets(package$version, needs) && runs_on_this_r(package)
  }
  sources <- list(
    function() list(installed_package(name, places$keep, "kept")),
    function() list(installed_package(name, places$libraries, "user")),
    function() stored_packages(places$store, name, needs),
    function() current_packages(places$repositories, name),
    function() list(archived_package(places$repositories, name, needs))
  )
  for (candidates in sources) {
    package <- Find(suits, candidates())
    if (!is.null(package)) {
      return(package)
    }
  }
  fail(explain_absence(places$repositories, name, needs))
}

# The one that R would load.
installed_package <- function(name, libraries, origin) {
  paths <- file.path(libraries, name)
  path <- paths[file.exists(file.path(paths, "Meta", "package.rds"))][1L]
  if (!is.na(path)) read_package(path, origin = origin, home = dirname(normalizePath(path)))
}
