#!/usr/bin/env bash
# Usage: write_usb.sh IMAGE [DEVICE]
# Writes the image to a USB stick or a regular file, and reads it back. Without a DEVICE it lists
# the disks that it would accept. All that it knows about disks comes from lsblk.
set -euo pipefail

image=$1 device=${2:-}
image_size=$(stat --dereference --format=%s -- "$image")

fail() {
  echo "make usb: $*" >&2
  exit 2
}

# One line for each disk and for all that is built on one: NAME="/dev/sdb1" PKNAME="/dev/sdb" ...
# lsblk escapes quotes and control characters, so a model's name is safe to print.
read_listing() {
  listing=$(lsblk --pairs --bytes --paths \
    --output NAME,PKNAME,TYPE,SIZE,RM,RO,MOUNTPOINT,VENDOR,MODEL) || fail "lsblk cannot list the disks"
}

# Usage: field LINE COLUMN
field() {
  if [[ " $1" =~ \ $2=\"([^\"]*)\" ]]; then printf '%s' "${BASH_REMATCH[1]}"; fi
}

# Usage: lines_where COLUMN VALUE
lines_where() {
  local line
  while IFS= read -r line; do
    if [ "$(field "$line" "$1")" = "$2" ]; then printf '%s\n' "$line"; fi
  done <<<"$listing"
}

in_units() { numfmt --to=si --suffix=B --round=nearest --format=%.1f "$1"; }

describe() {
  local words
  read -ra words <<<"$(field "$1" VENDOR) $(field "$1" MODEL)"
  echo "$(field "$1" NAME): ${words[*]:-no model name}, $(in_units "$(field "$1" SIZE)")"
}

# Says how this disk, or anything on it, is in use.
uses_of() {
  local name place child
  name=$(field "$1" NAME)
  place=$(field "$1" MOUNTPOINT)
  case $place in
    '') ;;
    '[SWAP]') echo "$name is in use as swap space" ;;
    *) echo "$name is mounted on $place; unmount it first" ;;
  esac
  lines_where PKNAME "$name" | while IFS= read -r child; do
    [ "$(field "$child" TYPE)" = part ] || echo "$name is in use by $(field "$child" NAME)"
    uses_of "$child"
  done
}

# Says why this must not be written to, or nothing.
objections_to() {
  local name size
  name=$(field "$1" NAME)
  size=$(field "$1" SIZE)
  if [ "$(field "$1" TYPE)" = part ]; then
    echo "$name is a partition; name the whole disk, $(field "$1" PKNAME)"
  elif [ "$(field "$1" TYPE)" != disk ]; then
    echo "$name is not a disk"
  elif [ "$(field "$1" RM)" != 1 ]; then
    echo "$name is not removable"
  elif [ "$(field "$1" RO)" != 0 ]; then
    echo "$name is write-protected"
  elif ((size < image_size)); then
    echo "$name is too small: it holds $(in_units "$size"), and the image is $(in_units "$image_size")"
  else
    uses_of "$1"
  fi
}

list_candidates() {
  local line objections count=0
  while IFS= read -r line; do
    [ "$(field "$line" TYPE) $(field "$line" RM)" = 'disk 1' ] || continue
    count=$((count + 1))
    objections=$(objections_to "$line")
    echo "  $(describe "$line")${objections:+ (${objections%%$'\n'*})}"
  done <<<"$listing"
  ((count > 0)) || echo "There is no removable disk. Plug in a USB stick."
  echo "To write the image to one: make usb DEVICE=/dev/NAME"
}

# Prints what the target is, or fails with the reason to leave it alone.
examine_target() {
  local line objections
  read_listing
  line=$(lines_where NAME "$target" | sed -n 1p)
  if [ -n "$line" ]; then
    objections=$(objections_to "$line")
    [ -z "$objections" ] || fail "${objections%%$'\n'*}"
    describe "$line"
  elif [ -f "$target" ]; then
    [ ! "$target" -ef "$image" ] || fail "${device@Q} is the image itself"
    echo "${target@Q}: a regular file, $(in_units "$(stat --format=%s -- "$target")")"
  else
    fail "${device@Q} is neither a disk nor an existing regular file. 'make usb' lists the disks"
  fi
}

if [ -z "$device" ]; then
  read_listing
  list_candidates
  exit 0
fi

target=$(realpath --canonicalize-missing -- "$device")
description=$(examine_target)
echo "$description"
printf 'All that is on it will be lost. Type yes to write %s to it: ' "$image"
read -r answer || true
[[ ${answer,,} =~ ^yes[[:space:]]*$ ]] || fail "nothing was written"

as_root=()
if [ ! -w "$target" ]; then
  command -v sudo >/dev/null || fail "only root may write to ${device@Q}, and there is no sudo"
  sudo --validate
  as_root=(sudo)
fi

# While the questions were open, a desktop may have mounted the stick, or another may have its name.
description_now=$(examine_target)
[ "$description_now" = "$description" ] || fail "it has changed to $description_now; nothing was written"

"${as_root[@]}" dd if="$image" of="$target" bs=1M conv=nocreat,fsync status=none ||
  fail "writing failed"

# The first dd drops the cache, so that the second reads what the stick really holds.
"${as_root[@]}" dd if="$target" iflag=nocache count=0 status=none
"${as_root[@]}" dd if="$target" bs=1M iflag=count_bytes count="$image_size" status=none |
  cmp --silent -- - "$image" || fail "what was read back differs from the image; try another stick"
echo "Written and verified."
