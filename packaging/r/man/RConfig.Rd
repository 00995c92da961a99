\name{RConfig}
\alias{RConfig}
\title{Which R runs the cells}
\description{
The \code{r} argument of \code{\link{ConsoleConfig}()}.
}
\usage{
RConfig(executable = NULL, packages = NULL, resolution = NULL, vanilla = NULL)
}
\arguments{
\item{executable}{The path of an \command{R}. By default it is the one that you are running. When
  this is given, \env{R_LIBS}, \env{R_LIBS_SITE} and \env{R_LIBS_USER} are not passed on.}
\item{packages}{Packages to prepare before the first cell, such as \code{"dplyr>=1.1"}. Your own
  libraries are never changed.}
\item{resolution}{What else may be prepared: whatever a cell finds missing (\code{"implicit"}, the
  default), what a call asks for (\code{"explicit"}), only \code{packages} (\code{"fixed"}), or
  nothing (\code{"disabled"}).}
\item{vanilla}{Whether R starts without its profile and environment files.}
}
\value{An S7 object.}
\examples{
RConfig(packages = c("ggplot2", "mgcv"), resolution = "fixed")
}
