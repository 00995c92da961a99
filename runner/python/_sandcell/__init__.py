"""The Python console.

No bytecode is cached for this package, so what `console` imports is compiled at every start. The
rest is imported on first use, under `imports.Pristine`. The modules that serve every cell bind
their builtins and system calls by name, so that a cell which patches those cannot break them.
"""

# The text of every cell so far, by the file name that its code carries.
sources: "dict[str, str]" = {}
