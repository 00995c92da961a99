"""A client, a web server and the routes between them, all on loopback."""

from .routes import Direct, Route, Sandboxed, Tinyproxy, origin

__all__ = ["Direct", "Route", "Sandboxed", "Tinyproxy", "origin"]
