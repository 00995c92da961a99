\name{ConsoleConfig}
\alias{ConsoleConfig}
\alias{ConfigDiscovery}
\title{The settings of a console}
\description{
Gathers the settings for \code{\link{console_tool}()}. \code{NULL} leaves a setting to the server.
No config file is read unless \code{discovery} asks for it.
}
\usage{
ConsoleConfig(
  discovery = NULL,
  r = NULL,
  python = NULL,
  resolver = NULL,
  sandbox = NULL,
  languages = NULL,
  cache = NULL,
  environment = NULL,
  inherit_environment = NULL,
  tool = NULL,
  startup = NULL,
  settings = NULL
)

ConfigDiscovery(global = TRUE, project = TRUE)
}
\arguments{
\item{discovery}{A \code{ConfigDiscovery()}, to read config files beneath these settings. A
  \code{SandboxPolicy()} then replaces the files' whole policy, and other settings merge. Settings
  go on the server's command line in this case, so \code{environment} may hold only \code{NA}.}
\item{r}{An \code{\link{RConfig}()}.}
\item{python}{The path of an executable, a venv or a conda prefix, or a list such as
  \code{list(version = "3.12", packages = "pandas")}.}
\item{resolver}{A \code{\link{ResolverConfig}()}.}
\item{sandbox}{A \code{\link{SandboxPolicy}()}. \code{FALSE} runs code, and installs packages, with
  all of your rights.}
\item{languages}{Those of \code{"r"}, \code{"python"} and \code{"sql"} that the tool offers.}
\item{cache}{Where packages are kept: \code{"console"}, \code{"host"} or a directory.}
\item{environment}{A named character vector of variables for code. \code{NA} passes on this R
  session's value, even a hidden one. Printing does not show the values.}
\item{inherit_environment}{Whether code gets this R session's variables.}
\item{tool}{A list that changes how the tool is presented, such as
  \code{list(description = "...")}.}
\item{startup}{A cell that runs when a session starts: \code{list(language = , code = )}.}
\item{settings}{Any other keys of a config file, as nested lists; \command{sandcell config
  reference} prints them all. They are added to the other arguments, and the server checks them. A
  key that both set is an error.}
\item{global}{Whether to read the global file, by default \file{~/.agents/console/config.yaml}.}
\item{project}{Whether to read \file{.agents/console/config.yaml} in the project.}
}
\value{
An S7 object. \code{as.list()} gives the contents of the matching config file, which has no place
for \code{discovery} or \code{sandbox = FALSE}.
}
\examples{
config <- ConsoleConfig(
  sandbox = SandboxPolicy(profile = "workspace"),
  environment = c(TZ = "UTC"),
  settings = list(
    sandbox = list(hide_secrets = TRUE, limits = list(memory = "2GiB"))
  )
)
config
jsonlite::toJSON(as.list(config), auto_unbox = TRUE, null = "null")

# Your own config file, but not the project's
ConsoleConfig(discovery = ConfigDiscovery(project = FALSE))
}
