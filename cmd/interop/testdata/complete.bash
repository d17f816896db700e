# complete.bash LINE: prints what bash offers at the end of LINE.
for prefix in /usr /usr/local /opt/homebrew; do
	library=$prefix/share/bash-completion/bash_completion
	[ -r "$library" ] && break
done
source "$library" || exit
source <(arcaeon completion bash) || exit

COMP_LINE=$1 COMP_POINT=${#1}
read -ra COMP_WORDS <<<"$1"
COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
registered=$(complete -p arcaeon) || exit
registered=${registered#*-F }
"${registered%% *}"
printf '%s\n' "${COMPREPLY[@]}"
