#!/usr/bin/env bash
# Usage: host_tests/compare_tools.sh
# Prints the table in docs/findings.md: what Valgrind, AddressSanitizer and framewalk report for
# each program in host_tests/programs/bugs. Needs `make`, and Debian's valgrind and libc6-dbg:i386.
# To link with a copy of that libc that is only unpacked, name it in VALGRIND_LINK_FLAG=-Wl,...
set -uo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$root/host_tests/programs/bugs" || exit 2

# Usage: build OUTPUT FLAG FILE...
build() {
  local output=$1 flag=$2 file inputs=() start=()
  shift 2
  for file in "$@"; do
    if grep -q '^_start:' "$file"; then start=(-nostartfiles); fi
    if [[ $file == *.asm ]]; then
      nasm -f elf32 -g -F dwarf "$file" -o "$work/$file.o" && file=$work/$file.o
    fi
    inputs+=("$file")
  done
  gcc -m32 -g -O0 -fno-pie -no-pie -fno-stack-protector -w -Wl,-z,noexecstack "$flag" \
    "${start[@]}" "${inputs[@]}" -o "$output"
}

# The first line of the first report, and the first of the program's own lines that it names.
summarise() {
  local stem=$1 pattern=$2 log what where
  log=$(cat)
  what=$(grep -aoE -m1 "$pattern" <<<"$log" | head -n 1)
  where=$(grep -aA12 -E -m1 "$pattern" <<<"$log" | grep -aoE "$stem\.[a-z]+:[0-9]+" | head -n 1)
  echo "${what:-nothing}${where:+, line ${where##*:}}"
}

under_valgrind() {
  build "$work/plain" "${VALGRIND_LINK_FLAG:--g}" "${@:2}" || exit 2
  timeout 60 valgrind -q "$work/plain" 2>&1 </dev/null | summarise "$1" \
    'Invalid (read|write)|Conditional jump|Use of uninitialised value|Syscall param [a-z_()]+ contains uninitialised|Jump to the invalid address|Stack overflow|Unrecognised instruction|signal [0-9]+ \(SIG[A-Z]+\)|Fatal error at startup'
}

under_sanitizer() {
  build "$work/sanitized" -fsanitize=address "${@:2}" || exit 2
  (ASAN_OPTIONS=detect_stack_use_after_return=1:detect_leaks=0 timeout 60 "$work/sanitized"
    (($? == 139)) && echo 'crash, no report') 2>&1 </dev/null |
    summarise "$1" 'stack-[a-z-]+|SEGV|crash, no report'
}

under_framewalk() {
  "$root/build/framewalk" check "${@:2}" 2>&1 </dev/null |
    sed -nE 's/^[^:]+:([0-9]+): (error|warning): .*\[([a-z-]+)\]$/\3, line \1/p' | paste -sd';' |
    sed 's/;/; /g'
}

echo '| Program | Line | Valgrind | AddressSanitizer | framewalk |'
echo '|---|---|---|---|---|'
for marked in *; do
  grep -q "expect:" "$marked" || continue
  stem=${marked%.*}
  files=("$stem".*)
  echo "| $stem | $(grep -n 'expect:' "$marked" | cut -d: -f1)" \
    "| $(under_valgrind "$stem" "${files[@]}") | $(under_sanitizer "$stem" "${files[@]}")" \
    "| $(under_framewalk "$stem" "${files[@]}") |"
done
