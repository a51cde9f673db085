#!/bin/sh
# Puts this copy of aesdesk in your applications menu. Run it again if you move the folder.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
menu="${XDG_DATA_HOME:-$HOME/.local/share}/applications"
mkdir -p "$menu"
{
    grep -v -e '^Exec=' -e '^Icon=' "$here/aesdesk.desktop"
    printf 'Exec="%s/aesdesk"\nIcon=%s/aesdesk.png\n' "$here" "$here"
} >"$menu/aesdesk.desktop"
