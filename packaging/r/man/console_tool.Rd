\name{console_tool}
\alias{console_tool}
\title{A sandboxed console for a chat}
\description{
Starts a sandcell server and returns its \code{send} tool, which runs one cell of R, Python or SQL
at a time. Register the tool with an \pkg{ellmer} chat, or call it yourself.
}
\usage{
console_tool(
  config = ConsoleConfig(discovery = ConfigDiscovery()),
  project = getwd(),
  path = NULL
)
}
\arguments{
\item{config}{A \code{\link{ConsoleConfig}()}. Left out, the global and the project's config files
  apply. \code{NULL} stands for \code{ConsoleConfig()}, which reads no file.}
\item{project}{The directory in which code starts, and from which relative paths are taken.}
\item{path}{The \command{sandcell} executable. \code{NULL} looks for it on \env{PATH}.}
}
\value{
An \code{\link[ellmer]{tool}}, which is also a function with the arguments that the server offers:
\describe{
\item{\code{r}, \code{python}, \code{sql}}{One whole cell. With none, the call waits for the
  running cell.}
\item{\code{timeout_ms}}{How long to wait. It never stops the cell.}
\item{\code{stdin}}{Text for the cell's input.}
\item{\code{control}}{Such as \code{"interrupt"}, \code{"restart"} or \code{"close"}.}
\item{\code{requirements}}{Packages to prepare first, such as \code{list(r = "dplyr")}.}
\item{\code{session}}{The name of a separate sandbox.}
\item{\code{note}}{Markdown that the recording keeps above the cell.}
}
A call returns a string or, if the cell drew plots, a list of \pkg{ellmer} text and image contents
in the order they were made. \code{as.character()} gives the text of either. Printing saves each
plot under \code{tempdir()} and shows its path.
}
\section{Errors and interrupts}{
An error in the cell's code is ordinary text. A call that the server refuses, or whose interpreter
dies, raises a \code{sandcell_call_error}. If the server itself ends, the call raises a
\code{sandcell_server_error}, and the next call starts a new server. A chat hands both to the model.

Interrupting R during a call interrupts the cell that the call submitted. Variables are kept.
}
\section{Lifetime}{
The server ends when the tool is garbage collected or R ends. \code{control = "close"} ends a
sandbox at once. The tool works only in the R process that made it.
}
\seealso{\code{\link{SandboxPolicy}} for what the code may touch.}
\examples{
\dontrun{
send <- console_tool(ConsoleConfig(sandbox = SandboxPolicy(profile = "workspace")))
send(r = "fit <- lm(mpg ~ wt, mtcars); coef(fit)")

chat <- ellmer::chat_anthropic()
chat$register_tool(send)
chat$chat("Plot the residuals of `fit`. Is a straight line good enough?")
}
}
