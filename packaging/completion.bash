# shellcheck shell=bash
# Completion for nacre and nacre-opt. It asks the command, so it knows every flag and pass of any build.
_nacre() {
  local word=$2 flag=$3 command=("$1") choices
  [[ $1 == *nacre-opt ]] || command+=("${COMP_WORDS[1]}")
  # Bash makes three words of --flag=value.
  [[ $word != = ]] || word=
  [[ $flag != = ]] || flag=${COMP_WORDS[COMP_CWORD - 2]}

  if [[ $1 != *nacre-opt && $COMP_CWORD == 1 ]]; then
    choices=$("$1" --help | sed -n '/^Subcommands:/,/^$/s/^  \([a-z-]*\) .*/\1/p')$'\n--help\n--version'
  elif [[ $flag == --passes ]]; then
    [[ $1 == *nacre-opt ]] || command[1]=opt
    choices=$("${command[@]}" --list-passes | awk -v before="${word%"${word##*,}"}" '/^[a-z]/ { print before $1 }')
  elif [[ $word == -* ]]; then
    choices=$("${command[@]}" --help 2>/dev/null | awk '/^  -/ { gsub(",", "\n", $1); print $1 }')
  else
    choices=$("${command[@]}" --help 2>/dev/null |
      awk -v flag="$flag" '/^  -/ && index("," $1 ",", "," flag ",") && gsub(/\|/, "\n", $2) { print $2 }')
  fi
  COMPREPLY=()
  local choice
  while read -r choice; do
    [[ -z $choice || $choice != "$word"* ]] || COMPREPLY+=("$choice")
  done <<<"$choices"
}
complete -o default -F _nacre nacre nacre-opt
