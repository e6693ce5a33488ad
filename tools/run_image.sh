#!/usr/bin/env bash
# Usage: run_image.sh window|terminal IMAGE
# Boots the image in QEMU, as a CD. In a terminal, the screen and the keys go by the serial port.
set -euo pipefail

# The board q35 reads its CD by DMA, which halves the time to the first screen.
qemu=(qemu-system-x86_64 -accel tcg -machine q35 -m 512 -nic none -name framewalk -no-reboot
  -drive "file=${2//,/,,},format=raw,media=cdrom,readonly=on")
[ "$1" = terminal ] || exec "${qemu[@]}" -serial none -display gtk

if [ -t 0 ]; then
  read -r rows columns < <(stty size)
  if ((rows > 0 && (columns < 80 || rows < 25))); then
    echo "This terminal is ${columns}x$rows, and the screen needs 80x25. Make it larger." >&2
    exit 2
  fi
fi

# The terminal's other screen keeps what was there, however QEMU ends.
trap 'printf "\e[0m\e[?7h\e[?25h\e[?1049l"' EXIT
printf '\e[?1049h'
"${qemu[@]}" -display none -serial stdio
