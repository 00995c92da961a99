"""The Python console.

What `console` imports is loaded at every start, and compiled too unless the build has bytecode for
this Python. The rest is imported on first use, under `imports.Pristine`. The modules that serve
every cell bind their builtins and system calls by name, so that a cell which patches those cannot
break them.
"""

# The text of every cell so far, by the file name that its code carries.
sources: "dict[str, str]" = {}
