#!/bin/sh
# Installs seal-peer into the folder given, such as build/peers.
set -eu
out=${1:?usage: build.sh FOLDER}
mkdir -p "$out"
out=$(cd "$out" && pwd)
if ! python3 -m venv "$out/seal" || ! "$out/seal/bin/pip" install --quiet seal-python==4.4.0 numpy
then
  echo "seal-peer is not built: it needs Python's venv, and seal-python from PyPI" >&2
  exit 0
fi
cp "$(dirname "$0")/seal_peer.py" "$out/seal/"
cat >"$out/seal-peer" <<'END'
#!/bin/sh
here=$(dirname "$0")
exec "$here/seal/bin/python" "$here/seal/seal_peer.py" "$@"
END
chmod +x "$out/seal-peer"
