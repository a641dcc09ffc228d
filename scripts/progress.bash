# Runs the long steps of ./dev, and shows that they go on.

# show_progress TITLE LOG: reads a step's output into LOG, and shows its latest line:
# in place on a terminal, and otherwise every 20 seconds.
show_progress() {
	local line part='' latest='' start=$SECONDS shown=$SECONDS status width
	[[ ! -t 2 ]] || width=$(tput cols 2>/dev/null || echo 80)
	echo "dev: $1" >&2
	while true; do
		IFS= read -r -t 1 line && status=0 || status=$?
		part+=$line
		if ((status <= 128)); then
			printf '%s\n' "$part"
			latest=${part:-$latest} part=
		fi
		((status == 0 || status > 128)) || break
		if [[ -t 2 ]]; then
			printf '\r\e[K%.*s' $((width - 1)) "  $((SECONDS - start)) s: ${latest##*$'\r'}" >&2
		elif ((SECONDS - shown >= 20)); then
			printf '  %.120s\n' "$((SECONDS - start)) s: $latest" >&2
			shown=$SECONDS
		fi
	done >"$2"
	[[ ! -t 2 ]] || printf '\r\e[K' >&2
	((SECONDS - start < 5)) || echo "  took $((SECONDS - start)) s" >&2
}

# step TITLE COMMAND: shows the end of its output and its errors if it fails, and otherwise only warnings.
step() {
	local logs status=0
	logs=$(mktemp -d)
	"${@:2}" 2>"$logs/errors" | show_progress "$1" "$logs/output" || status=$?
	if ((status)); then
		tail -n 10 "$logs/output" | cat - "$logs/errors" >&2
		echo "dev: failed: $1" >&2
	else
		grep -F ' warning: ' "$logs/errors" >&2 || true
	fi
	rm -r "$logs"
	return "$status"
}
