# Bash completion for Thaw's commands. Options and commands come from their help.

_thaw_words() {
    case ${1##*/} in
    thaw)
        { "$1" --help && "$1" --help-extra; } 2>/dev/null | sed -n 's/^  \(-\([^ ]\| [^ ]\)*\).*/\1/p' | grep -oE '(^| )-[-A-Za-z:]+=?'
        echo -jar -m -Xgcpolicy:{marksweep,generational,nogc} -verbose:{gc,jni,snapshot,substitutions}
        ;;
    thaw-snapshot) echo --json --help ;;
    thaw-pack) "$1" --help | grep -oE '^  --[-a-z]+' ;;
    esac
}

_thaw() {
    local cur prev words cword
    _init_completion -n := || return
    if [[ $cur == -*=* ]]; then
        cur=${cur#*=}
        _filedir
    elif [[ $cur == -* ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$(_thaw_words "$1")" -- "$cur")
        [[ ${COMPREPLY[0]-} != *[=:] ]] || compopt -o nospace
        __ltrim_colon_completions "$cur"
    elif [[ ${1##*/} == thaw-snapshot && $cword == 1 ]]; then
        mapfile -t COMPREPLY < <(compgen -W "$("$1" --help | awk '/^  [a-z]/ { print $1 }')" -- "$cur")
    elif [[ ${1##*/} == thaw-snapshot && ${words[1]} == cache ]]; then
        mapfile -t COMPREPLY < <(compgen -W clear -- "$cur")
    elif [[ $prev == -jar ]]; then
        _filedir '[jw]ar'
    else
        _filedir
    fi
}

complete -F _thaw thaw thaw-snapshot thaw-home thaw-pack
