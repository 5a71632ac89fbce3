#!/bin/sh
# Installs a release's executable for this system as a user would, and tries it.
# Usage: smoke-test.sh RELEASE_FOLDER [NAME_OF_THE_EXECUTABLE_THAT_MUST_BE_PICKED]
#        smoke-test.sh --wine EXECUTABLE    tries the Windows executable on Linux, without install.sh
set -eu

if [ "$1" = --wine ]; then
  wine=wine
  executable=$(realpath "$2")
else
  wine=""
  release=$(cd "$1" && pwd)
fi
work=$(mktemp -d)
trap 'cd / && rm -rf "$work"' EXIT
cd "$work"
export WINEPREFIX="${WINEPREFIX:-$HOME/.wine}" HOME="$work" XDG_STATE_HOME="$work/state"

if [ -n "$wine" ]; then
  mkdir "with space"
  cp "$executable" "with space/mcp-rig.exe"
else
  sh "$release/install.sh" --from "$release" --dir "$work/with space"
  if [ -n "${2:-}" ]; then cmp "with space"/mcp-rig* "$release/$2"; fi
fi
installed=$(ls "$work/with space"/mcp-rig*)
rig() { $wine "$installed" "$@"; }

# A server on PATH, in the form that npx has on this system.
mkdir bin
case $installed in
  *.exe)
    printf '@"%%~dp0..\\with space\\mcp-rig.exe" %%*\r\n' >bin/stand-in.cmd
    if [ -n "$wine" ]; then
      WINEPATH=$(winepath -w "$work/bin")
      export WINEPATH
    else
      USERPROFILE=$(cygpath -w "$work")
      export USERPROFILE APPDATA="$USERPROFILE\\Roaming" LOCALAPPDATA="$USERPROFILE\\Local"
    fi
    ;;
  *)
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$installed" >bin/stand-in
    chmod +x bin/stand-in
    ;;
esac
export PATH="$work/bin:$PATH"

# Files in the working folder must not steer the executable.
echo 'MCP_MODE=wrong' >.env
echo 'preload = ["./missing.ts"]' >bunfig.toml

# Lists the tools of a server with these options, and calls the one named first.
list_and_call() {
  tool=$1
  shift
  rm -f events.jsonl
  printf '%s\n' \
    '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{}}' \
    '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' \
    '{"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"'"$tool"'"}}' >requests.jsonl
  : >replies.jsonl
  # The input stays open until the last reply, or for a minute.
  # shellcheck disable=SC2094
  {
    cat requests.jsonl
    for _ in $(seq 60); do grep -q '"id":3' replies.jsonl || sleep 1; done
  } | rig "$@" --page-size all --log-file events.jsonl >replies.jsonl 2>stderr.txt
  grep -q 'jira_create_ticket' replies.jsonl
  grep '"id":3' replies.jsonl | grep -q '"ok":true'
  rig verify events.jsonl --listed-all --called "$tool"
}

rig check
list_and_call payments_get_balance
rig report events.jsonl --html report.html

echo '{"mcpServers": {"behind": {"command": "stand-in", "args": ["serve"]}}}' >servers.json
export MCP_UPSTREAM_WAIT_MS=50000
list_and_call behind___payments_get_balance --upstream servers.json

cp servers.json claude_desktop_config.json
rig install --client-config claude_desktop_config.json
rig doctor --client-config claude_desktop_config.json --connect --json >doctor.json
test "$(grep -c '"status": "ok"' doctor.json)" = 2
rig uninstall --client-config claude_desktop_config.json
cmp servers.json claude_desktop_config.json

echo '{"mcpServers": {"gone": {"command": "no-such-program"}}}' >claude_desktop_config.json
rig doctor --client-config claude_desktop_config.json --json >doctor.json || test $? = 1
grep -q missing_command doctor.json
echo "The smoke test passed."
