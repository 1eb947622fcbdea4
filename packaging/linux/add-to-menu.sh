#!/bin/sh
# Adds this copy of Bonescope to the desktop's menu and to "Open with", for this user. --remove undoes it.
set -eu

app=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
entry=$data/applications/bonescope.desktop

case ${1-} in
--remove)
    rm -f "$entry" "$data/mime/packages/bonescope.xml" "$data"/icons/hicolor/*/apps/bonescope.*
    outcome="Bonescope was removed from the menu."
    ;;
"")
    mkdir -p "$data/applications" "$data/mime/packages" "$data/icons"
    cp "$app/desktop/bonescope.xml" "$data/mime/packages"
    cp -R "$app/desktop/hicolor" "$data/icons"
    # A desktop entry escapes twice: once for the quotes, and once as a string.
    quoted=$(printf %s "$app" | sed -e 's/[\\"`$]/\\&/g' -e 's/\\/\\\\/g' -e 's/%/%%/g')
    grep -v '^Exec=' "$app/desktop/bonescope.desktop" >"$entry"
    printf 'Exec="%s/bonescope-window" %%F\n' "$quoted" >>"$entry"
    outcome="Bonescope is in the menu. Run this again if you move its folder."
    ;;
*)
    echo "usage: $0 [--remove]" >&2
    exit 2
    ;;
esac

if command -v update-mime-database >/dev/null && [ -d "$data/mime/packages" ]; then
    update-mime-database "$data/mime"
fi
if command -v update-desktop-database >/dev/null && [ -d "$data/applications" ]; then
    update-desktop-database "$data/applications"
fi
echo "$outcome"
