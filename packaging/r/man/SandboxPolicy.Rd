\name{SandboxPolicy}
\alias{SandboxPolicy}
\alias{SandboxFilesystem}
\alias{InheritCodexSandboxProfile}
\title{What sandboxed code may touch}
\description{
The \code{sandbox} argument of \code{\link{ConsoleConfig}()} and \code{\link{ResolverConfig}()}.
Under an empty policy, code reads whatever you can, writes only its own temporary directory and has
no network.
}
\usage{
SandboxPolicy(filesystem = NULL, network = NULL, profile = NULL, tempdir = NULL)

SandboxFilesystem(read_only = NULL, read_write = NULL, deny = NULL)

InheritCodexSandboxProfile(fallback = NULL)
}
\arguments{
\item{filesystem}{A \code{SandboxFilesystem()}.}
\item{network}{\code{"restricted"} for none, \code{"enabled"} for the host's, or a
  \code{\link{SandboxNetwork}()} for a filtering proxy.}
\item{profile}{The base that the rules are added to: \code{"read_only"}, \code{"workspace"} (the
  project is writable), \code{"inherit_codex"} or an \code{InheritCodexSandboxProfile()}.}
\item{tempdir}{\code{"managed"} for a private directory that goes with the session,
  \code{"read_write"} for the host's temporary directories, or \code{"read_only"} for neither.}
\item{read_only}{Paths that may be read but not changed.}
\item{read_write}{Paths that may be read and changed. One that does not exist is skipped, with a
  message.}
\item{deny}{Paths that may be neither read nor changed.}
\item{fallback}{\code{"read_only"} or \code{"workspace"}: the profile for a client that sends no
  Codex permissions. \code{\link{console_tool}()} never sends any.}
}
\details{
A path is relative to the project, or starts with \code{/} or \code{~}. It is taken literally. The
rule for the nearest ancestor decides, and at one path \code{deny} beats \code{read_write}, which
beats \code{read_only}. Directly beneath a writable path, \file{.git}, \file{.agents}, \file{.codex}
and \file{.aws} stay read-only.

Limits, \code{hide_secrets}, \code{publish_ports} and the other keys of a policy go in
\code{ConsoleConfig(settings = )}.
}
\value{
An S7 object. \code{as.list()} makes it ready for \code{jsonlite::toJSON(auto_unbox = TRUE)}:
\code{NULL} is left out, an empty object is an empty mapping, and a vector of paths or hosts is an
array whatever its length.
}
\examples{
policy <- SandboxPolicy(
  profile = "workspace",
  filesystem = SandboxFilesystem(read_only = "data/raw", deny = c(".env", "~/.ssh"))
)
policy
str(as.list(policy))

SandboxPolicy(profile = InheritCodexSandboxProfile(fallback = "workspace"))
}
