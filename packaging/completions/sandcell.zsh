#compdef sandcell
# The program knows its own commands and options, so this only asks it.

local -a found
found=(${(f)"$(${(Q)words[1]} __complete "${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
if (( $#found )); then
  found=(${${found%$'\t'}/$'\t'/:})
  _describe sandcell found
else
  _files
fi
