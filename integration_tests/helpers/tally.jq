# Shorthands for conditions on iprof's JSON.
def calls($name): .host."1".data[$name].call // 0;
def commands($name): .device.data[$name].call // 0;
# For -e.
def calls_of($pid; $name): [.host."1"[] | select(.Process == $pid) | .data[$name].call // 0] | add;
# [transfers, bytes, bytes in each direction]
def traffic($name):
	.traffic."1".data[$name] | [.call // 0, .time // 0, {other: 0, h2d: 0, d2h: 0, d2d: 0} + .directions];
# All that is the same from one run of a program to the next.
def counts: [(.host."1", .device | .data | map_values([.call, .error])), (.traffic | del(.[]?.data[].bandwidth)), .run.untimed_commands];
def memory: .memory | [.peak, .allocations, .not_freed, .not_freed_allocations];
