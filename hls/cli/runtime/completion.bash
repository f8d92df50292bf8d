_weft() {
  local command=${COMP_WORDS[1]} word=$2 previous=$3 words=FILE candidate
  # Bash makes three words of --option=value.
  [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
  [[ $word == = ]] && word=
  if ((COMP_CWORD == 1)); then
    words=$(_weft_words '')
  elif _weft_words "$command $previous" >/dev/null; then
    words=$(_weft_words "$command $previous")
  elif [[ $word == -* ]]; then
    words=$(_weft_words "$command")
  fi
  COMPREPLY=()
  for candidate in $words; do
    case $candidate in
    FILE) mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -f -- "$word") ;;
    DIR) mapfile -t -O ${#COMPREPLY[@]} COMPREPLY < <(compgen -d -- "$word") ;;
    "$word"*) COMPREPLY+=("$candidate") ;;
    esac
  done
}

complete -o filenames -F _weft weft
