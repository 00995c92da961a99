"""Prints an `extensions.Build` for the DuckDB in the directory given."""

import importlib
import json
import sys

if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    database = importlib.import_module("duckdb").connect()
    version, commit = database.execute("pragma version").fetchone()[:2]
    platform = database.execute("pragma platform").fetchone()[0]
    known = database.execute(
        "select extension_name, aliases, loaded or install_path = '(BUILT-IN)'"
        " from duckdb_extensions()"
    ).fetchall()
    build = {
        "folder": f"{commit if 'dev' in version else version}/{platform}",
        "built_in": [name for name, _, is_built_in in known if is_built_in],
        "aliases": {alias: name for name, aliases, _ in known for alias in aliases},
    }
    json.dump(build, sys.stdout)
