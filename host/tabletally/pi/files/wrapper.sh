#!/bin/sh
# Written by `tabletally setup`. Points every command at the service's configuration and games.
# shellcheck disable=SC2086  # $service is meant to split into words
set -eu
program=@PROGRAM@
export TABLETALLY_CONFIG="${TABLETALLY_CONFIG:-/etc/tabletally/table.toml}"

# The whole environment is kept because sudo logs any variable that is named to it, such as a password.
service="sudo --preserve-env --set-home -u tabletally env --chdir=/var/lib/tabletally XDG_DATA_HOME=/var/lib"

# Only one program at a time can hold the pins, a port, the camera or the games.
while_stopped() {
    case "$(systemctl is-active tabletally)" in active | activating) ;; *) exec "$@" ;; esac
    echo "The table is stopped until this command ends." >&2
    # One sudo spans it all. A second one might ask for the password again, when nobody is there to type it.
    exec sudo --preserve-env sh -ec '
        trap "systemctl start --no-block tabletally" EXIT
        trap "exit 130" HUP INT TERM
        systemctl stop tabletally
        "$@"' sh "$@"
}

make_scratch() {
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    chmod 711 "$scratch"
}

# Points $word at a copy of the file that it names.
copy_word() {
    install -m 644 -- "$word" "$scratch"
    word=$scratch/${word##*/}
}

# Help, and a table other than the service's, are the caller's own business.
for word; do
    case "$word" in -h | --help | --sim | --data | --data=*) exec "$program" "$@" ;; esac
done

# The service's user cannot see the caller's files, so a backup travels through a pipe, and a sheet or a
# scenario as a copy.
case "${1:-}:$#:${2:-}" in
backup:2:[!-]*)
    scratch=$(mktemp -d "$2.XXXXXX")  # not in /tmp, whose card may be full or read-only
    trap 'rm -rf "$scratch"' EXIT
    $service "$program" backup - >"$scratch/backup"
    # By way of a scratch table, so that the program itself decides whether the file may be replaced.
    "$program" restore --data "$scratch/table" "$scratch/backup" >/dev/null
    "$program" backup --data "$scratch/table" "$2"
    ;;
restore:2:[!-]*)
    [ -e "$2" ] || exec "$program" "$@"  # which says that there is no such file
    exec <"$2"
    while_stopped $service "$program" restore -
    ;;
sheets:*:import)
    make_scratch
    previous=
    for word; do
        shift
        if [ -n "$previous" ] && [ "$previous" != sheets ] && [ "$previous" != --player ] && [ -f "$word" ]; then
            copy_word
        fi
        set -- "$@" "$word"
        previous=$word
    done
    $service "$program" "$@"
    ;;
games:*:new)
    previous=
    for word; do
        shift
        case $word in --scenario=*) set -- "$@" --scenario && previous=--scenario word=${word#*=} ;; esac
        if [ "$previous" = --scenario ] && [ -f "$word" ]; then
            make_scratch
            copy_word
        fi
        set -- "$@" "$word"
        previous=$word
    done
    $service "$program" "$@"
    ;;
doctor:* | restore:* | run:* | pods:*:forget | pixels:*:pair | pixels:*:forget) while_stopped $service "$program" "$@" ;;
camera:*:read) exec "$program" "$@" ;;
camera:* | tower:* | pods:*:flash) while_stopped sudo --preserve-env -u "$(id -un)" "$program" "$@" ;;
backup:* | export:* | games:* | logins:* | pods:* | pixels:*) exec $service "$program" "$@" ;;
*) exec "$program" "$@" ;;
esac
