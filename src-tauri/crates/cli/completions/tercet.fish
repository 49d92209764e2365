# Completes tercet in fish. The program gives the candidates, and without any, fish offers files.
function __tercet_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l current (commandline --current-token --cut-at-cursor | string unescape)
    set -l found ($words[1] completions fish -- $words "$current" 2>/dev/null)
    string join \n -- $found
    set -q found[1]; or __fish_complete_path "$current"
end
complete --command tercet --no-files --keep-order --arguments '(__tercet_complete)'
