# Turns settings into the document that the server reads. As in jsonlite, a list with names is a
# mapping, even when it is empty, and a list without them is an array.

array_keys <- c("read_only", "read_write", "deny", "allow", "unix_sockets", "packages", "languages")

as_mapping <- function(x) structure(as.list(x), names = as.character(names(x)))

given_properties <- function(x) as_mapping(Filter(Negate(is.null), props(x)))

document_value <- function(key, value) {
  if (S7_inherits(value, Settings)) {
    as.list(value)
  } else if (key == "unix_sockets" && is_word(value, all_sockets)) {
    all_sockets
  } else if (key %in% array_keys) {
    as.list(as.character(value))
  } else if (key == "environment") {
    as_mapping(lapply(value, function(text) if (!is.na(text)) text))
  } else if (is.list(value)) {
    as_mapping(value)
  } else {
    as.vector(value)
  }
}

# Neither side wins a conflict, since the one that lost might have been a restriction.
add_settings <- function(document, settings, parents = character()) {
  for (key in names(settings)) {
    value <- settings[[key]]
    if (!key %in% names(document)) {
      document[key] <- list(value)
    } else if (!is.null(names(document[[key]])) && is_mapping(value)) {
      document[[key]] <- add_settings(document[[key]], value, c(parents, key))
    } else {
      name <- paste(c(parents, key), collapse = ".")
      problem <- sprintf("@settings has %s, which another argument sets. Give it once", name)
      stop(errorCondition(problem, class = "sandcell_conflict"))
    }
  }
  document
}

settings_as_list <- function(x, ...) {
  given <- given_properties(x)
  document <- as_mapping(Map(document_value, names(given), given))
  if (S7_inherits(x, InheritCodexSandboxProfile)) {
    return(list(inherit_codex = document))
  }
  if (!S7_inherits(x, ConsoleConfig)) {
    return(document)
  }
  # No config file can say `discovery` or `sandbox = FALSE`: they become flags of the launch.
  left_out <- c("settings", "discovery", if (isFALSE(given[["sandbox"]])) "sandbox")
  add_settings(as_mapping(document[!names(document) %in% left_out]), given[["settings"]])
}

to_json <- function(x) {
  as.character(jsonlite::toJSON(x, auto_unbox = TRUE, null = "null", na = "null", digits = NA))
}
