\name{SandboxNetwork}
\alias{SandboxNetwork}
\alias{SandboxProxy}
\alias{SandboxDomains}
\alias{SandboxSockets}
\title{Which hosts sandboxed code may reach}
\description{
As the \code{network} of a \code{\link{SandboxPolicy}()}, a \code{SandboxNetwork()} makes a proxy
the only way out. The proxy passes only what its \code{domains} allow.
}
\usage{
SandboxNetwork(
  proxy = SandboxProxy(),
  sockets = NULL,
  allow_local_binding = "auto"
)

SandboxProxy(
  mode = NULL,
  domains = NULL,
  socks5 = NULL,
  allow_upstream_proxy = NULL
)

SandboxDomains(allow = NULL, deny = NULL)

SandboxSockets(unix_sockets = NULL)
}
\arguments{
\item{proxy}{A \code{SandboxProxy()}.}
\item{sockets}{A \code{SandboxSockets()}.}
\item{allow_local_binding}{Whether an allowed name may lead to a private address. \code{"auto"} is
  \code{FALSE} for code and \code{TRUE} for the resolver. It does not show the sandbox's ports to
  the host: see the last example.}
\item{mode}{\code{"full"}, the default, or \code{"limited"} for only GET, HEAD and OPTIONS over
  plain HTTP.}
\item{domains}{A \code{SandboxDomains()}. \code{NULL} is no host for code, and the package sources
  for the resolver.}
\item{socks5}{\code{"tcp"}, the default, \code{"tcp_udp"} or \code{"disabled"}. It must be
  \code{NULL} in limited mode.}
\item{allow_upstream_proxy}{Whether traffic goes on through the proxy that this R session's
  variables name.}
\item{allow}{Names or IP addresses, without scheme or port. \code{"*.example.org"} is the
  subdomains, and \code{"**.example.org"} adds the domain itself.}
\item{deny}{The same, for hosts to refuse even if \code{allow} matches.}
\item{unix_sockets}{Absolute paths of the host's sockets that code may connect to, or
  \code{"dangerously_allow_all"}. The proxy does not see this traffic.}
}
\value{An S7 object.}
\examples{
hosts <- SandboxDomains(allow = "**.example.org", deny = "admin.example.org")
SandboxPolicy(network = SandboxNetwork(SandboxProxy(domains = hosts)))

SandboxNetwork(sockets = SandboxSockets("/run/postgresql/.s.PGSQL.5432"))

# Open a Shiny app in your browser, while the sandbox has no network
ConsoleConfig(settings = list(sandbox = list(publish_ports = 3838)))
}
