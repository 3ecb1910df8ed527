#!/bin/sh
# Installs one thing that Sluice or its tests need, unless it is there already.
# Usage: ensure.sh postgres|cc|node|newnode|chromium|promtool|pgbouncer|clients
set -eu

have() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" -eq 0 ]; }
as_root() { if is_root; then "$@"; else have sudo && sudo "$@"; fi; }

apt_install() {
	have apt-get && as_root apt-get update -qq &&
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

brew_install() { have brew && brew install "$@"; }

# Usage: conda_install FOLDER PACKAGE
conda_install() {
	for conda in micromamba mamba conda; do
		if have "$conda"; then
			(umask 022 && "$conda" create -y -p "$1" -c conda-forge "$2")
			return
		fi
	done
	return 1
}

# Root's copy stays out of root's home, where the user that PostgreSQL runs as could not read it.
conda_install_postgres() {
	if is_root; then prefix=/opt/sluice-postgresql; else prefix=$HOME/.local/opt/sluice-postgresql; fi
	conda_install "$prefix" 'postgresql>=15'
}

# PostgreSQL refuses root, so a copy that only root can reach is of no use to root.
usable() {
	is_root || return 0
	folder=$(dirname "$1")
	while [ "$folder" != / ] && [ "$folder" != . ]; do
		[ -n "$(find -L "$folder" -prune -perm -001)" ] || return 1
		folder=$(dirname "$folder")
	done
}

# The places are those that modules/platform/postgres/embedded searches.
postgres_present() {
	for program in "${SLUICE_POSTGRES_BIN:-}/postgres" "$(command -v postgres || true)" "${CONDA_PREFIX:-}/bin/postgres" \
		"${HOME:-}"/.local/opt/sluice-postgresql/bin/postgres /opt/sluice-postgresql/bin/postgres \
		/usr/lib/postgresql/*/bin/postgres /usr/pgsql-*/bin/postgres /usr/libexec/postgresql*/postgres /usr/local/pgsql/bin/postgres \
		/opt/homebrew/opt/postgresql*/bin/postgres /usr/local/opt/postgresql*/bin/postgres \
		/home/linuxbrew/.linuxbrew/opt/postgresql*/bin/postgres; do
		major=$("$program" --version 2>/dev/null | sed -n 's/.*(PostgreSQL) \([0-9]*\).*/\1/p')
		[ "${major:-0}" -ge 15 ] && usable "$program" && return 0
	done
	return 1
}

# An older distribution's package installs and is still too old, so each try is checked.
postgres_install() {
	{ apt_install postgresql && postgres_present; } ||
		{ brew_install postgresql@17 && postgres_present; } ||
		conda_install_postgres
}

cc_present() { have "$(go env CC)"; }
cc_install() { apt_install gcc libc6-dev; }

node_present() { have node && have npm; }
node_install() { apt_install nodejs npm || brew_install node; }

# Vite needs 20.19, which Debian 12 does not have. Without conda, the older Node's npm fetches it.
newnode_present() {
	node_present && node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor < 2019 ? 1 : 0)'
}
newnode_install() {
	{ node_install && newnode_present; } && return
	{ conda_install "$PWD/bin/node" 'nodejs>=20.19' || npm install --global --prefix "$PWD/bin/node" --no-audit --no-fund node@22; } && hash -r
}

# The names are those that web/tests/support/browser.ts searches.
chromium_present() { have "${CHROMIUM:-chromium}" || have chromium-browser || have google-chrome || [ -d "/Applications/Google Chrome.app" ]; }
chromium_install() { apt_install chromium || brew_install --cask google-chrome; }

promtool_present() { have promtool; }
promtool_install() { apt_install promtool 2>/dev/null || apt_install prometheus || brew_install prometheus; }

pgbouncer_present() { have pgbouncer || have /usr/sbin/pgbouncer; }
pgbouncer_install() { apt_install pgbouncer || brew_install pgbouncer; }

clients_bin=${CLIENTS_BIN:-/usr/bin}
clients_present() { have curl && have "$clients_bin/aws" && "$clients_bin/python3" -c 'import boto3, celery, pycurl' 2>/dev/null; }
clients_install() { [ "$clients_bin" = /usr/bin ] && apt_install python3-boto3 python3-celery python3-pycurl awscli curl; }

case ${1:-} in
postgres) what="PostgreSQL 15 or newer" ;;
cc) what="a C compiler, which Go's race detector needs" ;;
node) what="Node.js and npm, which the JavaScript SDK's test needs" ;;
newnode) what="Node.js 20.19 or newer, which builds and tests the web app" ;;
chromium) what="Chromium, which the browser tests drive (CHROMIUM names another browser of its family)" ;;
promtool) what="promtool, which tests the alert rules" ;;
pgbouncer) what="PgBouncer" ;;
clients) what="curl, with boto3, Celery, pycurl and the AWS CLI in $clients_bin (CLIENTS_BIN names another folder)" ;;
*)
	echo "usage: $0 postgres|cc|node|newnode|chromium|promtool|pgbouncer|clients" >&2
	exit 2
	;;
esac

"$1_present" && exit
echo "Installing $what." >&2
"$1_install" && "$1_present" && exit
echo "Could not install $what. Install it with this system's package manager and try again." >&2
exit 1
