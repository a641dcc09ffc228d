# Text that could rearrange a terminal, and stray files in a trace.
# shellcheck disable=SC2154 # set by work.bash
load ../helpers/common
load ../helpers/work

@test "bidirectional controls and line separators are escaped in every text" {
	name=$'a\u202e\u202a\u2066\u2069\u200e\u200f\u061c\u2028\u2029\u0085-é\u05d0'
	build_c -x c - -o "$name" <<-'EOF'
		#include <thapi.h>
		int main(int argc, char **argv) { thapi_range_push(argv[argc - 1]); thapi_mark(argv[0]); thapi_range_pop(); }
	EOF
	iprof --transport ctf --metadata "./$name" "$name" >text
	iprof -r --csv >csv
	iprof -r -t >listing
	iprof -r "$name" 2>message || true
	for output in text csv listing message; do
		contains "$(<"$output")" 'a\xe2\x80\xae\xe2\x80\xaa\xe2\x81\xa6'
		contains "$(<"$output")" $'-é\u05d0'
		run -1 grep -P '[\x{85}\x{61c}\x{200e}\x{200f}\x{2028}-\x{202e}\x{2066}-\x{2069}]' "$output"
	done
}

# add_strays FILE
add_strays() {
	local ending
	for ending in '~' .bak ' copy' ' (1)'; do
		cp "$1" "$1$ending"
	done
	echo notes | tee "${1%/*}"/{.DS_Store,.nfs0001,notes.txt,2024-12} >/dev/null
	mkdir "${1%/*}"/{old,77-0}
	cp "$1" "${1%/*}/old"
	mkfifo "${1%/*}/78-0"
}

same_with_strays() {
	iprof --transport "$transport" --trace-output "$transport" "$PROGRAMS/processes/processes" calls 1000
	iprof -r "$transport" -t >listing
	iprof -r "$transport" --from-events >tally
	if [[ $transport == ctf ]]; then
		add_strays ctf/trace/1-1
		for name in 1-01 01-1 1-9 9-1 1-1-1 1; do
			cp ctf/trace/1-1 "ctf/trace/$name"
		done
	else
		user=$(echo lttng/trace/ust/uid/*)
		cp -r "$user" "$user.old"
		add_strays "$user/64-bit/thapi_0"
	fi
	timeout 60 iprof -r "$transport" -t >again
	cmp listing again
	timeout 60 iprof -r "$transport" --from-events >again
	diff tally again
}

@test "stray files in a trace change nothing" {
	on_each_transport same_with_strays
}

@test "a copy of a packet does not hide that another is missing" {
	iprof --no-analysis --trace-output run "$PROGRAMS/processes/processes" calls 1000
	cp run/trace/1-0 run/trace/1-1
	run -1 iprof -r run --from-events
	contains "$output" "trace/1-1 could not be read whole: its header is damaged"
}
