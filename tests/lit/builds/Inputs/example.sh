# Copies cmake/example to a folder with a space in its name. Its program links only if the directives were lowered.
mkdir 'a project' && cp -r "$(dirname "${BASH_SOURCE[0]}")"/../../../../cmake/* 'a project' && cd 'a project/example' || return

# Builds with the command $2..., and checks that the program $1 follows a change of a directive in a header.
builds_and_follows() {
  "${@:2}" && [[ $("$1") == 'c0000000 8' ]] || return
  touch before && "${@:2}" && [[ ! $1 -nt before ]] || { echo 'built again without a change' && return 1; }
  sed -i s/bitreverse/bswap/ bits.hpp && "${@:2}" && [[ $("$1") == '3000000 8' ]] || return
  sed -i s/bswap/bitreverse/ bits.hpp
}
