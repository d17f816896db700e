# complete.zsh LINE: prints the last word of LINE as the Tab key leaves it.
# zsh completes only in its line editor, so this types into a terminal.
zmodload zsh/zpty || exit
zpty shell zsh -f -i
zpty -w shell 'bindkey -e; autoload compinit; compinit -u -D; source <(arcaeon completion zsh); PS1="ready$((1+1))"'
zpty -r shell screen '*ready2*' || exit
# The completed line goes to echo, between marks that the typed text lacks.
zpty -w shell "$1"$'\t\C-a''echo start$((1+1)) '$'\C-e'' end$((1+1))'
zpty -r shell screen '*start2 * end2*' || exit
zpty -d shell
line=${${screen##*start2 }%% end2*}
print -r -- ${line##* }
