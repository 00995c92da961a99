# Completion for sandcell. The program knows its own commands and options, so this only asks it.

function __sandcell_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l start (commandline --current-token --cut-at-cursor)
    set -l found (sandcell __complete $words[2..] "$start" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' $found
    else
        __fish_complete_path "$start"
    end
end

complete --command sandcell --no-files --arguments '(__sandcell_complete)'
