# iprof as a shell and a scheduler see it: interrupts, stops and signals.
# shellcheck disable=SC2016,SC2154 # inner shells' variables; and those set by bats' run
load ../helpers/common

teardown() {
	[[ -z ${iprof-} ]] || kill -KILL -- "-$iprof" 2>/dev/null || true
}

# Starts iprof as a shell with job control does, and sets $iprof.
start() {
	set -m
	env --default-signal iprof "$@" 3>&- &
	iprof=$!
	set +m
}

state_is() {
	[[ $(ps -o stat= -p "$2") == $1* ]]
}

has_ended() {
	! kill -0 "$iprof" 2>/dev/null || state_is Z "$iprof"
}

ends_with() {
	local status=0
	eventually has_ended
	wait "$iprof" || status=$?
	((status == $1))
}

# Prints the exit status, or minus the signal.
how_it_ends() {
	"$PYTHON" -c 'import subprocess, sys; print(subprocess.run(sys.argv[1:]).returncode)' env --default-signal "$@"
}

@test "Ctrl-C ends a loop of iprofs after the report, and other deaths are a status" {
	run timeout 30 "$PYTHON" "$TESTS/processes/terminal.py" env --default-signal bash -c \
		'for _ in 1 2; do iprof "$0" "$1"; echo "went on"; done' "$PROGRAMS/processes/signals" "$(kill -l USR1)"
	contains "$output" "clGetPlatformInfo |"
	[[ $output != *"went on"* ]]
	[[ $(how_it_ends iprof sh -c 'kill -INT $$') == -2 ]]
	[[ $(THAPI_JOBID=job THAPI_RANK=0 THAPI_SIZE=2 how_it_ends iprof sh -c 'kill -INT $$') == -2 ]]
	[[ $(how_it_ends iprof sh -c 'exit 130') == 130 ]]
	[[ $(how_it_ends iprof sh -c 'kill -TERM $$') == 143 ]]
	[[ $(how_it_ends iprof sh -c 'kill -QUIT $$') == 131 ]]
}

# interrupt_report SIGNAL STATUS. The listing goes to a pipe of which only one line is read.
interrupt_report() {
	rm -f pipe && mkfifo pipe
	exec 5<>pipe
	start --job-wait 0 -t --analysis-output pipe "$PROGRAMS/processes/processes" calls 10000 2>messages 5>&-
	read -r -t 30 -u 5
	kill "-$1" "$iprof"
	ends_with "$2"
	exec 5>&-
	contains "$(<messages)" "the report was interrupted; to make it, use: iprof -r $PWD/thapi-traces/"
	(($(iprof -r -t | grep -c clGetPlatformInfo_exit) == 10000))
}

@test "a report can be interrupted, also a job's" {
	interrupt_report INT 130
	interrupt_report TERM 143
	THAPI_JOBID=job THAPI_RANK=0 THAPI_SIZE=2 interrupt_report INT 130
	eventually eval '! pgrep -g "$iprof" -r RSD'
}

@test "a program that stops itself stops iprof, and either can be continued" {
	for case in STOP:group TSTP:iprof STOP:application TTIN:application; do
		start sh -c "echo \$\$ >pid; kill -${case%:*} \$\$; exit 7"
		eventually state_is T "$iprof"
		case ${case#*:} in
		group) kill -CONT -- "-$iprof" ;;
		iprof) kill -CONT "$iprof" ;;
		application) kill -CONT "$(<pid)" ;;
		esac
		eventually has_ended
		wait -f "$iprof" || (($? == 7))
	done
}

@test "a program that stops again at once stays stopped" {
	for stop in 'STOP $$' 'TSTP 0' 'STOP 0'; do
		start sh -c "for turn in 1 2 3; do echo \$turn >turn; kill -$stop; done; exit 7"
		for turn in 1 2 3; do
			eventually grep -qs "$turn" turn
			eventually state_is T "$iprof"
			# Long enough for a SIGCONT that is passed on by mistake.
			sleep 0.1
			[[ $(<turn) == "$turn" ]]
			kill -CONT -- "-$iprof"
		done
		ends_with 7
		rm turn
	done
}

@test "SIGTSTP to iprof stops the program, and one that is killed while stopped gets its report" {
	start -j --analysis-output tally.json "$PROGRAMS/processes/signals" "$(kill -l USR1)" >printed
	eventually grep -qs ready printed
	application=$(awk '{ print $2 }' printed)
	kill -TSTP "$iprof"
	eventually state_is T "$application"
	eventually state_is T "$iprof"
	kill -KILL "$application"
	ends_with 137
	check 'calls("clGetPlatformInfo") == 3'
}

has_lines() {
	(($(wc -l <printed) >= $1))
}

@test "every signal reaches the program once, and real-time ones as often as they were sent" {
	signals=$(kill -l HUP INT QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 PIPE ALRM TERM URG XCPU XFSZ VTALRM PROF \
		WINCH IO PWR SYS TSTP RTMIN RTMIN+3 RTMIN+3 RTMIN+3 | sort -n)
	for target in '' -; do
		rm -f printed
		start "$PYTHON" "$TESTS/processes/signal_log.py" >printed
		eventually grep -qs ready printed
		for signal in $signals; do
			kill "-$signal" -- "$target$iprof"
		done
		eventually has_lines $((1 + $(wc -l <<<"$signals")))
		kill -RTMAX "$iprof"
		ends_with 0
		diff <(echo "$signals") <(sed 1d printed | sort -n)
	done
}

# bats test_tags=unsanitized
@test "a subscriber that hangs as it is loaded does not hold up iprof" {
	compile -shared -fPIC -x c - -o hangs.so <<-'EOF'
		#include <stdlib.h>
		#include <unistd.h>
		void thapi_subscriber_init(void) {}
		void thapi_subscriber_finish(void) {}
		__attribute__((constructor)) static void hang_in_iprof(void) { if (!getenv("THAPI_RUN_DIRECTORY")) pause(); }
	EOF
	run -5 timeout -s KILL 30 iprof --subscriber hangs.so sh -c 'exit 5'
}
