#!/usr/bin/env bash
# Runs a command while PostgreSQL and a two-node Trino listen on loopback. It finds them in PGPORT and TRINO_URL.
#   scripts/with_databases.sh deno task test:sql
# PostgreSQL must be installed. Trino is fetched once from conda-forge, with micromamba or conda.
set -euo pipefail
trino="${CLASSLAB_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/classlab}/trino"
postgres=$(ls -d /usr/lib/postgresql/*/bin 2>/dev/null | tail -1 || true)
work=$(mktemp -d)
nodes=()

# PostgreSQL will not run as root.
as_owner() {
  if [ "$(id -u)" = 0 ]; then (cd / && runuser -u nobody -- "$@"); else "$@"; fi
}

stop() {
  kill -9 "${nodes[@]}" 2>/dev/null || true
  as_owner "${postgres:+$postgres/}pg_ctl" stop --silent -D "$work/postgres" -m immediate || true
  rm -rf "$work"
}
trap stop EXIT

free_port() {
  node -e 'const s = net.createServer().listen(0, "127.0.0.1", () => { console.log(String(s.address().port)); s.close(); })'
}

start_postgres() {
  chmod 755 "$work"
  mkdir "$work/postgres"
  [ "$(id -u)" != 0 ] || chown nobody "$work/postgres"
  as_owner "${postgres:+$postgres/}initdb" -D "$work/postgres" -U classlab --auth=trust -E UTF8 --locale=C.UTF-8 --no-sync >/dev/null
  as_owner "${postgres:+$postgres/}pg_ctl" start --silent -D "$work/postgres" -l "$work/postgres/log" \
    -o "-p $PGPORT -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -c timezone=Asia/Tokyo"
}

start_trino_node() {
  local name=$1 port=$2 home="$work/$1"
  mkdir -p "$home/etc/catalog" "$home/plugin"
  for catalogue in memory tpch; do
    ln -s "$trino/opt/trino-server/plugin/$catalogue" "$home/plugin/"
    echo "connector.name=$catalogue" >"$home/etc/catalog/$catalogue.properties"
  done
  printf '%s\n' "http-server.http.port=$port" "discovery.uri=$TRINO_URL" "plugin.dir=$home/plugin" "${@:3}" >"$home/etc/config.properties"
  (cd "$home" && exec "$trino/bin/java" -Xmx3G -XX:TieredStopAtLevel=1 -Djdk.attach.allowAttachSelf=true -Duser.timezone=Asia/Tokyo \
    -cp "$trino/opt/trino-server/lib/*" -Dnode.environment=test "-Dnode.id=$name" -Dnode.bind-ip=127.0.0.1 \
    -Dnode.internal-address=127.0.0.1 "-Dnode.data-dir=$home" -Dconfig=etc/config.properties \
    io.trino.server.TrinoServer >log 2>&1) &
  nodes+=($!)
  disown
}

await_trino_node() {
  for _ in $(seq 240); do
    grep -qs "SERVER STARTED" "$work/$1/log" && return
    sleep 0.5
  done
  tail -20 "$work/$1/log"
  return 1
}

if [ ! -x "$trino/bin/java" ]; then
  "$(command -v micromamba || echo conda)" create -y -q -p "$trino" --override-channels -c conda-forge trino-server=434 >/dev/null
fi
port=$(free_port)
export TRINO_URL="http://127.0.0.1:$port" PGHOST=127.0.0.1 PGUSER=classlab PGDATABASE=postgres
start_trino_node coordinator "$port" coordinator=true node-scheduler.include-coordinator=true
start_trino_node worker "$(free_port)" coordinator=false
PGPORT=$(free_port)
export PGPORT
start_postgres
await_trino_node coordinator
await_trino_node worker
"$@"
