# CRAN-style repositories: their indexes, their archives and their files.

most_archive_downloads <- 12L
cran_url <- "https://cloud.r-project.org"

# CRAN alone is what R is shipped with. Posit has the same packages as binaries, for a
# distribution's R but not for conda's.
choose_repositories <- function(named) {
  if (any(sub("/+$", "", named) != cran_url)) {
    return(named)
  }
  distribution <- if (!grepl("conda", R.version$platform, fixed = TRUE)) posit_distribution()
  binaries <- sprintf("https://packagemanager.posit.co/cran/__linux__/%s/latest", distribution)
  c(binaries, cran_url)
}

posit_distribution <- function(file = "/etc/os-release") {
  lines <- if (file.exists(file)) gsub("[\"']", "", readLines(file, warn = FALSE)) else character()
  field <- function(key) sub("^[^=]*=", "", c(lines[startsWith(lines, paste0(key, "="))], "")[[1L]])
  name <- switch(field("ID"),
    debian = field("VERSION_CODENAME"),
    rhel = ,
    rocky = ,
    almalinux = sub("rhel8", "centos8", paste0("rhel", sub("[.].*", "", field("VERSION_ID")))),
    sles = ,
    "opensuse-leap" = paste0("opensuse", sub(".", "", field("VERSION_ID"), fixed = TRUE)),
    field("UBUNTU_CODENAME")
  )
  name[nzchar(name)]
}

open_repositories <- function(urls, scratch) {
  # A repository that has binaries tells from this which R they are for.
  build <- paste(getRversion(), R.version$platform, R.version$arch, R.version$os)
  options(HTTPUserAgent = sprintf("R/%s R (%s)", getRversion(), build), timeout = 600L)
  lapply(sub("/+$", "", urls), open_repository, scratch)
}

# Nothing is fetched until it is used.
open_repository <- function(url, scratch) {
  repository <- new.env()
  repository$url <- url
  repository$contrib <- paste0(url, "/src/contrib")
  repository$scratch <- scratch
  delayedAssign("index", read_index(repository), assign.env = repository)
  delayedAssign("archive", read_archive(repository), assign.env = repository)
  repository
}

# Returns the file, or NULL with the reason in `repository$problem`.
download <- function(repository, url) {
  file <- file.path(repository$scratch, paste0(digest(url), "_", basename(url)))
  if (file.exists(file)) {
    return(file)
  }
  reasons <- character()
  note <- function(condition) {
    reasons <<- c(reasons, conditionMessage(condition))
    tryInvokeRestart("muffleWarning")
    1L
  }
  status <- tryCatch(
    withCallingHandlers(utils::download.file(url, file, quiet = TRUE, mode = "wb"), warning = note),
    error = note
  )
  if (status == 0L) {
    return(file)
  }
  unlink(file)
  repository$problem <- c(grep("status was", reasons, value = TRUE), reasons)[1L]
  NULL
}

read_index <- function(repository) {
  message("Reading the index of ", repository$url)
  for (name in c("PACKAGES.gz", "PACKAGES")) {
    file <- download(repository, paste0(repository$contrib, "/", name))
    if (!is.null(file)) {
      return(read.dcf(file, c("Package", "Version", "Depends", "Imports", "LinkingTo", "Path")))
    }
  }
  message("Cannot read it: ", repository$problem)
  NULL
}

read_archive <- function(repository) {
  file <- download(repository, paste0(repository$contrib, "/Meta/archive.rds"))
  if (!is.null(file)) tryCatch(readRDS(file), error = function(error) NULL)
}

is_reachable <- function(repository) {
  !is.null(repository$index)
}

listed_packages <- function(repository, name) {
  rows <- which(repository$index[, "Package"] == name)
  lapply(rows, function(row) {
    fields <- repository$index[row, ]
    describe_package(fields, origin = "repository", folder = fields[["Path"]])
  })
}

# Those of the first repository that lists the name, so that a later one cannot outbid it.
current_packages <- function(repositories, name) {
  for (repository in repositories) {
    packages <- listed_packages(repository, name)
    if (length(packages) > 0L) {
      versions <- numeric_version(vapply(packages, function(package) package$version, ""))
      return(packages[order(versions, decreasing = TRUE)])
    }
  }
  list()
}

# Newest first. A repository may have old versions without a list of them, so a pin is tried too.
other_versions <- function(repositories, name, needs = NULL) {
  versions <- lapply(Filter(is_reachable, repositories), function(repository) {
    listed <- vapply(listed_packages(repository, name), function(package) package$version, "")
    c(listed, sub("^.*_(.*)[.]tar[.]gz$", "\\1", rownames(repository$archive[[name]])))
  })
  versions <- unique(c(character(), unlist(versions), needs$version[needs$operator == "=="]))
  versions <- versions[grepl(sprintf("^%s$", version_pattern), versions, perl = TRUE)]
  versions[order(numeric_version(versions), decreasing = TRUE)]
}

# Only the file itself says what an old version needs.
archived_package <- function(repositories, name, needs) {
  versions <- Filter(function(v) meets(v, needs), other_versions(repositories, name, needs))
  for (version in utils::head(versions, most_archive_downloads)) {
    file <- fetch_package(repositories, name, version)
    if (is.null(file)) next
    unpacked <- tempfile()
    utils::untar(file, file.path(name, "DESCRIPTION"), exdir = unpacked)
    package <- read_package(file.path(unpacked, name), origin = "repository")
    if (!is.null(package) && runs_on_this_r(package)) {
      return(package)
    }
  }
  NULL
}

fetch_package <- function(repositories, name, version) {
  for (repository in repositories) {
    if (!is_reachable(repository)) next
    listed <- Find(function(package) package$version == version, listed_packages(repository, name))
    folder <- if (is.null(listed)) paste0("Archive/", name) else listed$folder
    parts <- c(repository$contrib, folder[!is.na(folder)], sprintf("%s_%s.tar.gz", name, version))
    file <- download(repository, paste(parts, collapse = "/"))
    if (!is.null(file)) {
      return(file)
    }
    if (!is.null(listed)) message("Cannot download ", listed$label, ": ", repository$problem)
  }
  NULL
}

explain_absence <- function(repositories, name, needs) {
  reachable <- Filter(is_reachable, repositories)
  versions <- other_versions(reachable, name)
  names <- unlist(lapply(reachable, function(repository) repository$index[, "Package"]))
  alike <- names[tolower(names) == tolower(name)]
  reason <- if (length(reachable) == 0L) {
    "No repository can be reached."
  } else if (any(vapply(versions, meets, TRUE, needs))) {
    sprintf("No such version can be had for R %s.", getRversion())
  } else if (length(versions) > 0L) {
    sprintf("The newest versions are %s.", toString(utils::head(versions, 8L)))
  } else if (length(alike) > 0L) {
    sprintf("Did you mean %s?", alike[[1L]])
  } else {
    "No repository has a package of that name."
  }
  sprintf("Cannot find %s. %s", describe_needs(needs), reason)
}
