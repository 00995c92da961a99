"""SQL cells, on DuckDB or on a connection that the user selected."""


class SqlError(Exception):
    """A failure whose message says all there is to say."""
