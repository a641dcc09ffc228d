# iprof's options, from which the parser's table, --help, the manual page and the completion are made.
# `help` is one line, and `more` follows it in the manual. An option without `help` is only accepted.
# A value in brackets may be left out. `complete` is file, directory, process, backends or a list of words.
# The backends' manifests give their own options, and the lists in braces.
Recording:
  - name: backends
    short: b
    value: LIST
    help: name[:level],...; backends of one level share a table
    more: The default is {default},cxi:4, those that are built; {on_request} is on request. With -r it chooses what is shown.
    complete: backends
  - name: tracing-mode
    short: m
    value: MODE
    help: minimal (submissions and waits), default or full (with sources)
    complete: [minimal, default, full]
  - {name: no-analysis, help: "keep a full trace, and print no report"}
  - name: ring-size
    value: SIZE
    help: keep a trace of only each thread's newest events, as in 64M
    more: The tally stays whole. The least is 64K.
  - name: transport
    value: NAME
    help: keep a full trace through ctf (our own recorder) or lttng
    complete: [ctf, lttng]
  - {name: lttng-url, value: URL, help: "with lttng: stream to lttng-relayd at net://HOST[:PORT:PORT]"}
  - {name: lttng-session, value: NAME, help: "with lttng: send the events to a session of yours"}
  - {name: lttng-events, value: GLOBS, help: "with lttng: also keep the program's tracepoints, as in 'provider:*'"}
  - {name: profile, help: time device commands (the default)}
  - {name: no-profile, help: leave queues and events alone, more: Calls and traffic are still counted.}
  - {from: manifests}
  - {name: call-stacks, help: "record where each submission, transfer and wait comes from"}
  - name: hash-transfers
    help: also hash what is moved, so that --explain finds needless transfers
    more: It keeps a full trace. The time that it takes is shown, and is in no call's.
  - name: sample
    short: s
    help: "sample counters: power, energy, clocks, memory and network traffic"
    more: It reads what the node has, of NVML, Sysman, amdgpu, RAPL, Cray's meters, CXI, InfiniBand and /proc.
  - {name: sample-interval, value: TIME, help: "sample them this often, as in 10ms; default 50ms"}
  - name: sample-cpu
    value: "[=HZ]"
    help: sample every thread's call stack; default 997 Hz
    more: It needs kernel.perf_event_paranoid at 2 or less.
  - {name: subscriber, value: FILE, help: load a plugin that gets the events live; may be repeated, complete: file}
  - name: trace-output
    value: DIR
    help: keep the run in DIR, which must be new or empty
    more: A job's ranks share it.
    complete: directory
Jobs:
  - {name: traced-ranks, value: LIST, help: "trace only these, as in 0,4-7; default -1, for all"}
  - {name: job-wait, value: TIME, help: how long the report waits for other ranks to end; default 60 s}
  - name: scratch
    value: DIR
    help: record in a node-local DIR; automatic on shared file systems
    more: The data moves to the run's directory while the program runs.
    complete: directory
When to record:
  - {name: start-paused, help: record nothing until the program or --control switches on}
  - {name: ignore-toggle, help: overrule the program's own starts and stops}
  - {name: control, value: PID, help: "with start or stop: switch the run of that iprof or program", complete: process}
What to keep, also with -r on a trace:
  - {name: delay, value: TIME, help: "nothing before this; seconds, or 200ms, 5m, 1h"}
  - {name: duration, value: TIME, help: nothing later than this after the delay}
  - {name: capture-range, value: GLOBS, help: only what starts while a range of such a name is open}
  - name: kernels
    value: GLOBS
    help: only kernels of such names
    more: Names are demangled first. Work that is left out is not timed, and its calls stay.
  - {name: exclude-kernels, value: GLOBS, help: no kernels of such names}
  - name: transfers
    value: LIST
    help: only transfers of h2d, d2h, d2d and other; or none
    complete: [h2d, d2h, d2d, other, none]
  - {name: min-transfer, value: SIZE, help: "no smaller transfers; bytes, or 64K, 1.5MB, 2GiB"}
Report:
  - {name: replay, short: r, value: "[DIR]", help: report on a kept run; by default the newest, complete: directory}
  - name: explain
    help: keep a full trace, and say why the device was idle and what to change
    more: It is printed in place of the tally; with -j it is the key "explanation". On a run with only a tally, it says what counters can tell.
  - {name: trace, short: t, help: "keep a full trace, and list its events"}
  - name: timeline
    short: l
    value: "[FILE]"
    help: keep a full trace, and write it for Perfetto; default out.pftrace
    more: A word that names a program is the command, and with -r one that names a run is the run. The tally is printed only with -j, --csv or --analysis-output.
    complete: file
  - name: flamegraph
    value: FILE
    help: write stacks as FILE.svg or FILE.folded
    more: When recording it turns on --call-stacks and --sample-cpu, unless one is given.
    complete: file
  - name: html
    value: FILE
    help: write one page to share, with all that the run has
    more: It needs no network. For the timeline and exact findings add --explain, and for the flame graph --call-stacks or --sample-cpu.
    complete: file
  - {name: from-events, help: "with -r: make the tally from the trace, not from the counters"}
  - {name: json, short: j, help: the tally as one line of JSON}
  - {name: csv, help: the tally as CSV}
  - {name: extended, short: e, help: "a table for each process, thread and device"}
  - {name: kernel-verbose, short: k, help: split kernels by launch shape}
  - name: statistics
    help: add First, Median, P95, StdDev, Queued and Bandwidth
    more: It is for text and CSV. JSON always has them.
  - {name: top, value: "N", help: "in text, only a table's first N rows, and one for the others"}
  - {name: sort, value: KEY, help: "order the text's rows by time (the default), calls, max or name", complete: [time, calls, max, name]}
  - {name: max-name-size, value: "N", help: "shorten names to N characters; default 80, -1 for none"}
  - {name: no-demangle, help: "with -r: show the names of kernels as they were recorded"}
  - {name: no-context, help: "with -t: leave out the host, the process and the thread"}
  - {name: metadata, help: "also show the command, the host and the versions"}
  - name: analysis-output
    value: FILE
    help: write the report to FILE, not to stdout
    more: Use it when a script reads the report, since the application shares stdout.
    complete: file
Comparing and querying:
  - name: diff
    value: BASE
    help: show what changed since BASE, a run or a tally saved with -j
    more: It is printed in place of the tally; with -j it is added to that.
    complete: file
  - name: limit
    value: LIMIT
    help: METRIC[:GLOB]=VALUE; exit with 3 if it is exceeded; may be repeated
    more: >-
      METRIC is wall_time, host_time, host_calls, device_time, device_calls, range_time, bytes or memory.
      VALUE is such as 2s, 100MB or 5000, or with --diff, +10%.
      An incomplete run, or a glob that matches nothing, also gives 3.
  - name: export
    value: FILE
    help: keep a full trace, and write it as an SQLite database
    more: Of a run without a trace it has the tally and the notes.
    complete: file
Other:
  - {name: debug, value: "[LEVEL]", help: say what iprof does}
  - {name: version, short: v, help: print the version}
  - {name: help, short: h, help: print this help}
  # That of examples/report.
  - {name: example-report}
  # THAPI's. They are declared so that none is taken for a prefix of another option.
  - {name: analysis}
  - {name: archive}
  - {name: no-archive}
