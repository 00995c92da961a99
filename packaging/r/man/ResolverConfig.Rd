\name{ResolverConfig}
\alias{ResolverConfig}
\title{How packages are installed}
\description{
The \code{resolver} argument of \code{\link{ConsoleConfig}()}. Packages are installed in a sandbox
of their own, which by default reads the host, writes the package cache and reaches the package
sources. The policy for code does not apply to it.
}
\usage{
ResolverConfig(sandbox = NULL, environment = NULL, inherit_environment = NULL)
}
\arguments{
\item{sandbox}{A \code{\link{SandboxPolicy}()}, without the \code{inherit_codex} profile. Its
  \code{filesystem} replaces the cache's write grant, and its \code{domains} replace the list of
  package sources.}
\item{environment}{A named character vector of variables for installers. \code{NA} passes on this R
  session's value.}
\item{inherit_environment}{Whether installers get this R session's variables.}
}
\value{An S7 object.}
\examples{
mirror <- SandboxProxy(domains = SandboxDomains(allow = "cran.example.org"))
ResolverConfig(
  sandbox = SandboxPolicy(network = SandboxNetwork(mirror)),
  environment = c(CRAN = "https://cran.example.org")
)
}
