# Completes tercet in bash. The program gives the candidates, and without any, bash offers files.
_tercet() {
  local rest=${COMP_LINE:0:COMP_POINT} words=() index piece value
  # Bash cuts words at : and =, so pieces with no space between them are joined again.
  for ((index = 0; index <= COMP_CWORD; index++)); do
    piece=${COMP_WORDS[index]}
    ((index < COMP_CWORD)) || piece=${rest#"${rest%%[![:space:]]*}"}
    [[ $index -gt 0 && $rest != [[:space:]]* ]] || words+=("")
    words[${#words[@]} - 1]+=${piece//\\/}
    rest=${rest#*"$piece"}
  done
  # Only the last piece is replaced.
  local kept=${words[${#words[@]} - 1]%"${2//\\/}"}
  COMPREPLY=()
  while IFS=$'\t' read -r value _; do
    printf -v value %q "${value#"$kept"}"
    COMPREPLY+=("${value//\\,/,}")
  done < <("${1/#\~/$HOME}" completions bash -- "${words[@]}" 2>/dev/null)
}
complete -o default -F _tercet tercet
