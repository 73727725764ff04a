#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image. It leaves a Python in env/.
set -euo pipefail
root=$(dirname "$(realpath "$0")")
root=${root%/source}
cd "$root/source"
umask 022

apt_install() {
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Submissions run as a user with no rights, so the Python must be one that it can start.
as_student=()
[ "$(id -u)" != 0 ] || as_student=(setpriv --reuid=65534 --regid=65534 --clear-groups)
find_python() {
    for python in $(type -ap python3 python3.13 python3.12 python3.11); do
        "${as_student[@]}" env "$python" -I -c "import sys; assert sys.version_info >= (3, 11); $1" \
            "$(cat requirements.txt)" 2>/dev/null && return
    done
    return 1
}

if [ -s apt.txt ] && ! command -v octave-cli >/dev/null; then
    apt_install $(cat apt.txt)
fi

rm -rf "$root/env"
if find_python "from importlib.metadata import version
assert all(map(version, sys.argv[1].split())) and int(version('numpy').split('.')[0]) >= 2"; then
    # The image has all that is needed, and no requirement names a version.
    mkdir -p "$root/env/bin"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$python" >"$root/env/bin/python"
    chmod 755 "$root/env/bin/python"
    exit
fi
if ! find_python "import ensurepip"; then
    # The default Python of Ubuntu 22.04 is 3.10.
    apt_install python3-venv
    find_python "import ensurepip" || { apt_install python3.11-venv; find_python "import ensurepip"; }
fi
"$python" -m venv "$root/env"
"$root/env/bin/python" -m pip install -q --disable-pip-version-check -r requirements.txt
