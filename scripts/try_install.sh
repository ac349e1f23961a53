#!/usr/bin/env bash
# Serve and play with an installed Upcount, away from the checkout: scripts/try_install.sh VENV
set -euo pipefail
bin=$(realpath "$1")/bin
scenario=$(realpath "$(dirname "$0")/../tests/scenarios/skeletons.yaml")
scratch=$(mktemp -d)
cd "$scratch"
unset "${!UPCOUNT_@}"
export UPCOUNT_DATA_DIR=$scratch/data

exec 3< <(exec "$bin/upcount" serve --port 0)
service=$!
trap 'kill "$service"; wait "$service"; rm -rf "$scratch"' EXIT
read -r -u 3 greeting
echo "$greeting"

"$bin/python" - "${greeting##* }" <<'END'
import sys
import urllib.request

direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
for path in ("/", "/js/upcount.js", "/foundry/upcount.zip"):
    print(path, len(direct.open(sys.argv[1] + path).read()), "bytes")
END
"$bin/upcount" bestiary goblin | grep 5e-goblin
"$bin/upcount" play "$scenario" | tail -n 1
