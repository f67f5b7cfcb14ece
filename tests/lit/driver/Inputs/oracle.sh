# Plain clang as the oracle. Sourced by tests, which get a copy of tree/ to add to.
#
# The directives in tree/ are under #ifdef __UMLAUT__, and only add an attribute that the optimiser ignores. So
# clang compiles the same files, and must give the same machine code.
cp -r "$(dirname "${BASH_SOURCE[0]}")/tree" .

# Runs the shell command $4 in a fresh copy of the folder $1, with the compilers $2 and $3. Keeps the result as $5.
run_in_copy() {
  rm -rf run "$5" && cp -a "$1" run
  (cd run && cc=$2 cxx=$3 bash -c "$4" >.stdout 2>.stderr </dev/null; echo $? >.status)
  mv run "$5"
}

# Runs the shell command $2 with clang and with umlaut, on files with directives and without. Each time, the status
# must be $status or else 0, and the streams and files must agree; of the files that match $1, only the names.
same_but() {
  local variant
  rm -rf plain && cp -a tree plain && find plain -type f -exec sed -i '/llvm::/s/.*//' {} +
  for variant in plain tree; do
    run_in_copy $variant clang clang++ "$2" expected
    run_in_copy $variant umlaut-cc umlaut-cxx "$2" actual
    [[ $variant == plain && -z ${unstable:-} ]] || find expected actual -type f -name "$1" -exec truncate -s 0 {} +
    diff -r expected actual || { echo "these differ in $variant/" && return 1; }
    [[ $(<actual/.status) == "${status:-0}" ]] || { cat actual/.stderr actual/.status && return 1; }
  done
}

same() { same_but '' "$1"; }
