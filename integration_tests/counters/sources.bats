#!/usr/bin/env bats
# Each source of --sample. /proc is the real one; the others are fixtures, written from their documentation.
# shellcheck disable=SC2016,SC2030,SC2031 # commands are for the shell under iprof, and each test has its own environment

load ../helpers/common
load ../helpers/counters

# bats test_tags=unsanitized
@test "/proc: the CPU time and memory of the command's children, and the loopback's traffic" {
	only host,network
	profile "$OFTEN" -- bash -c '"$0" "$1" settle; "$0" "$1" settle; times >shell_times' "$PYTHON" "$TESTS/counters/use.py"
	local own=$((lines[0] + lines[1])) all
	all=$(tr ' ms' '\n  ' <shell_times | awk '{ sum += $1 * 60 + $2 } END { printf "%d", sum * 1e9 }')
	counter host "" cpu_time ".unit == \"ns\" and .total >= $own and .total >= $all - 5e6 and .total <= $all + 1e8"
	counter host "" cpu_time '.min <= .mean and .mean <= .max'
	counter host "" resident_memory '.unit == "bytes" and .max >= 100e6 and .max < 200e6 and .min < 100e6'
	counter network lo sent '.total >= 40e6'
	counter network lo received '.total >= 40e6'
	check 'has("energy") | not'
	has_no_note
}

# bats test_tags=unsanitized
@test "/proc: a process that its parent has left still counts, and a stranger does not" {
	only host
	timeout 20 "$PYTHON" -c 'import os, time
held = b"x" * 300_000_000
open("holds", "w").close()
while not os.path.exists("orphan_ns"): time.sleep(0.02)' 3>&- &
	eventually test -e holds
	profile "$OFTEN" -- bash -c '(("$0" "$1" "touch ready; until [ -e go ]; do sleep 0.02; done" >out; mv out orphan_ns) & settle)
		until [ -e ready ]; do sleep 0.02; done; settle; touch go; until [ -e orphan_ns ]; do sleep 0.02; done; settle' \
		"$PYTHON" "$TESTS/counters/use.py"
	wait
	counter host "" cpu_time '.total >= 0.2e9'
	counter host "" resident_memory '.max >= 100e6 and .max < 300e6'
}

@test "/proc: a command that ends before the first interval" {
	only host
	profile --sample-interval 10s -- true
	counter host "" cpu_time '.total > 0'
	counter host "" resident_memory '.max > 100000'
}

@test "sources that are absent are silent" {
	only cray,rapl,nvml,amdgpu,cxi,infiniband
	with_nvml
	TEST_NVML=no-driver profile -s -- true
	check 'has("counters") | not'
	has_no_note
}

@test "RAPL: packages and memory add up, across a wrap; cores, the platform and the second view do not" {
	only rapl
	rapl_zone intel-rapl:0 package-0 262140328851
	rapl_zone intel-rapl:0:0 core 0
	rapl_zone intel-rapl:0:1 dram 5
	rapl_zone intel-rapl:1 package-1 1000000
	rapl_zone intel-rapl:2 psys 0
	rapl_zone intel-rapl-mmio:0 package-0 0
	profile "$OFTEN" -- bash -ec 'cd sys/class/powercap; put intel-rapl:0/energy_uj 7000000; put intel-rapl:0:0/energy_uj 6000000
		put intel-rapl:0:1/energy_uj 2500005; put intel-rapl:1/energy_uj 21000000; put intel-rapl:2/energy_uj 99000000
		put intel-rapl-mmio:0/energy_uj 10000000'
	counter rapl package-0 energy '.total == 10 and .unit == "J"'
	counter rapl package-0.core energy '.total == 6'
	counter rapl package-0 power '.unit == "W" and .mean > 0'
	check '.energy == {total: 32.5, unit: "J", parts: {cpu: 30, memory: 2.5}}'
	check '(.counters[] | select(.device == "package-1" and .name == "power").mean) * .run.recorded_time / 1e9 | . > 0 and . < 21'
	has_no_note
}

@test "RAPL: a reset is no wrap, and is told" {
	only rapl
	rapl_zone intel-rapl:0 package-0 100000000
	profile "$OFTEN" -- bash -ec 'cd sys/class/powercap/intel-rapl:0; step energy_uj 105000000; step energy_uj 2000000; put energy_uj 3000000'
	check '.energy.total == 8'
	has_one_note counters-reset "1 counter was reset, such as rapl package-0 energy"
}

@test "RAPL: files that only root may read are named once" {
	only rapl,host
	rapl_zone intel-rapl:0 package-0 0
	rapl_zone intel-rapl:1 package-1 0
	chmod 000 sys/class/powercap/*/energy_uj
	local unprivileged=()
	((EUID)) || unprivileged=(setpriv "--bounding-set=-dac_override,-dac_read_search")
	run -0 "${unprivileged[@]}" iprof -s -- true
	[[ $(grep -c rapl <<<"$output") -eq 1 ]]
	contains "$output" "counters of rapl are missing: cannot read '$PWD/sys/class/powercap/intel-rapl:0/energy_uj': Permission denied"
	contains "$output" "host cpu_time"
}

@test "Cray: the node's meter stands for all others" {
	only cray,rapl,nvml
	with_nvml
	rapl_zone intel-rapl:0 package-0 0
	local part
	for part in "" cpu_ accel0_; do
		put "sys/cray/pm_counters/${part}energy" "81234567 J 1700000000000000 us"
		put "sys/cray/pm_counters/${part}power" "6 W 1700000000000000 us"
	done
	put sys/cray/pm_counters/cpu0_temp "41 C 1700000000000000 us"
	put sys/cray/pm_counters/freshness 17
	profile "$OFTEN" -- bash -ec 'put joules 300; put sys/class/powercap/intel-rapl:0/energy_uj 200000000; cd sys/cray/pm_counters
		put energy "81235567 J 1700000000100000 us"; put accel0_energy "81234877 J 1700000000100000 us"'
	check '.energy == {total: 1000, unit: "J", parts: {node: 1000}}'
	counter cray accel0 energy '.total == 310'
	counter cray node power '.min == 6'
	counter nvml gpu0 energy '.total == 300'
	level cray cpu0 temperature 41 C
	has_no_note
}

# amd_card NUMBER FILE MICROWATTS
amd_card() {
	name "sys/class/drm/card$1/device/hwmon/hwmon7" amdgpu
	put "sys/class/drm/card$1/device/hwmon/hwmon7/$2" "$3"
}

@test "amdgpu: energy from the power; an APU is not added to its processor" {
	only amdgpu,rapl
	amd_card 0 power1_average 200000000
	amd_card 1 power1_input 15500000
	amd_card 1 in1_input 900
	name sys/class/drm/card2/device/hwmon/hwmon1 i915
	put sys/class/drm/card2/device/hwmon/hwmon1/power1_input 1
	mkdir sys/class/drm/card0-DP-1
	ln -s ../card0/device sys/class/drm/card0-DP-1/device
	put sys/class/drm/card0/device/gpu_busy_percent 37
	put sys/class/drm/card0/device/mem_info_vram_used 8589934592
	put sys/class/drm/card0/device/hwmon/hwmon7/freq1_input 1700000000
	put sys/class/drm/card0/device/hwmon/hwmon7/temp2_input 54500
	rapl_zone intel-rapl:0 package-0 0
	profile "$OFTEN" -- bash -ec 'step sys/class/powercap/intel-rapl:0/energy_uj 4000000'
	check '[.counters[] | select(.source == "amdgpu").device] | unique == ["card0", "card1"]'
	counter amdgpu card0 power '.min > 199.99 and .max < 200.01'
	counter amdgpu card1 power '.min > 15.49 and .max < 15.51'
	level amdgpu card0 utilization 37 %
	level amdgpu card0 used_memory 8589934592 bytes
	level amdgpu card0 clock 1700000000 Hz
	level amdgpu card0 junction_temperature 54.5 C
	check '.energy.parts == {cpu: 4, gpu: (.counters[] | select(.device == "card0" and .name == "energy").total)}'
	check '.energy.parts.gpu >= 200 * .run.recorded_time / 1e9'
	has_no_note
}

@test "InfiniBand: four bytes a step, and a counter that has stopped" {
	only infiniband
	local port=sys/class/infiniband/mlx5_0/ports/1/counters
	put $port/port_xmit_data 18446744073709551606
	put $port/port_rcv_data 4294967000
	profile -s -- bash -ec "put $port/port_xmit_data 990; put $port/port_rcv_data 4294967295"
	counter infiniband mlx5_0:1 sent '.total == 4000 and .unit == "bytes"'
	counter infiniband mlx5_0:1 received '.total == 1180'
	has_one_note counters-refused "port_rcv_data' has stopped at its greatest value"
}

@test "CXI: the usual counters, with rates by the card's own clock; -b chooses it" {
	only cxi
	export LTTNG_UST_CXI_SAMPLING_RH_BASE=$PWD/handler
	local card=sys/class/cxi/cxi0/device/telemetry
	put $card/hni_sts_tx_ok_octets 5000@1700000000.250000000
	put $card/pct_spt_timeouts 3@1700000000.250000000
	put $card/ixe_other 3@1700000000.250000000
	put handler/cxi0/nacks 10
	profile --sample-interval 10s -- bash -ec "put $card/hni_sts_tx_ok_octets 2005000@1700000000.250001000; put handler/cxi0/nacks 12"
	check '[.counters[] | [.name, .unit, .total]] == [["hni_sts_tx_ok_octets", "bytes", 2000000], ["pct_spt_timeouts", "count", 0], ["rh:nacks", "count", 2]]'
	counter cxi cxi0 hni_sts_tx_ok_octets '.max == 2e12'
	profile -r -b itt
	check 'has("counters") | not'
	profile -s -b itt -- true
	check 'has("counters") | not'
	profile -s -b cxi:4 --metadata -- true
	check '.metadata.backends == "cxi" and (.counters | length == 3)'
}

@test "CXI: THAPI's variables, and the change since the start in the listing" {
	only cxi
	put cards/cxi1/device/telemetry/mine 500@12345.0
	put cards/cxi1/device/telemetry/pct_spt_timeouts 0@12345.0
	mkdir class
	ln -s ../cards/cxi1 class/cxi1
	printf '# a comment\n\n  mine\r\nmi*\nmissing\n' >list
	LTTNG_UST_CXI_SAMPLING_CXI_BASE=$PWD/class LTTNG_UST_CXI_SAMPLING_CXI_COUNTERS_FILE=list LTTNG_UST_CXI_SAMPLING_CXI_PERIOD_MS=10 \
		timeout 60 iprof --no-analysis --sample-interval 10s --backend cxi -- \
		bash -ec 'cd class/cxi1/device/telemetry; step mine 600@12345.0; put mine 10499@12345.0'
	run -0 --separate-stderr iprof -r -t
	[[ $(grep -o 'lttng_ust.*' <<<"$output" | grep -v 'value: 0$' | uniq) == "lttng_ust_cxi_sampling:cxi: interface_name: cxi1, counter: mine, value: 100
lttng_ust_cxi_sampling:cxi: interface_name: cxi1, counter: mine, value: 9999" ]]
	profile -r
	check '.counters | length == 1'
	has_one_note counters-refused "no card has missing"
}

@test "NVML: units, throttling, and a GPU without an energy counter" {
	only nvml
	with_nvml
	TEST_NVML=old-gpu profile "$OFTEN" -- bash -ec 'step load 95; put joules 123400'
	counter nvml gpu0 energy '.total == 123400'
	counter nvml gpu0 power '.min == 250.5'
	counter nvml gpu0 utilization '.min == 0 and .max == 95 and .mean > 0 and .mean < 95 and .unit == "%"'
	counter nvml gpu0 throttled '.min == 0 and .max == 100'
	level nvml gpu0 memory_utilization 12 %
	level nvml gpu0 used_memory 10000000000 bytes
	level nvml gpu0 clock 1410000000 Hz
	level nvml gpu0 memory_clock 1593000000 Hz
	level nvml gpu0 temperature 61 C
	counter nvml gpu1 power '.min > 74.99 and .max < 75.01'
	check '[.counters[] | select(.device == "gpu1" and .name == "throttled")] == []'
	check '.energy.total - ([.counters[] | select(.name == "energy").total] | add) | fabs < 1e-6'
	has_no_note
}

# with_sysman FOLDER [FLAGS]
with_sysman() {
	[[ -e $LIBDIR/thapi/libThapiBackend_ze.so ]] || skip "this build has no headers of Level Zero"
	with_library "$1/libze_loader.so.1" sysman.c "${@:2}"
}

@test "Sysman: each GPU counts once, whichever the rank may use" {
	only sysman,rapl
	with_sysman sysman
	rapl_zone intel-rapl:0 package-0 0
	ZE_AFFINITY_MASK=0 profile "$OFTEN" -- bash -ec 'step joules 100; put sys/class/powercap/intel-rapl:0/energy_uj 150000000'
	check '[.counters[] | select(.source == "sysman" and .name == "energy") | [.device, .total]] ==
		[["gpu0", 100], ["gpu0.0", 40], ["gpu0.1", 40], ["gpu1.0", 40], ["gpu1.1", 40], ["gpu2", 100]]'
	check '.energy.parts == {cpu: 150, gpu: 180}'
	level sysman gpu0.0 compute_utilization 25 %
	level sysman gpu0.1 compute_utilization 50 %
	level sysman gpu0.0 clock 1550000000 Hz
	level sysman gpu0.0 throttled 0 %
	level sysman gpu0.1 throttled 100 %
	level sysman gpu0.1 used_memory 3000000000 bytes
	level sysman gpu0.1 temperature 47.5 C
	has_no_note
}

@test "Sysman: a loader without zesInit, and engines that refuse" {
	only sysman
	with_sysman old-sysman -DOLD_LOADER
	TEST_SYSMAN_REFUSES=1 profile "$OFTEN" -- bash -ec 'step joules 100'
	check '.energy.total == 280'
	has_one_note counters-refused "counters of sysman are missing: zesEngineGetActivity: insufficient permissions"
}

@test "the check for hardware: on fixtures, with a wrong unit, and with nothing to check" {
	local check=("$PYTHON" "$PREFIX/share/thapi/checks/counters/check.py" --seconds 0.1)
	only host,amdgpu,rapl
	run -77 "${check[@]}"
	rapl_zone intel-rapl:0 package-0 5
	amd_card 0 power1_average 200000000
	put sys/class/drm/card0/device/hwmon/hwmon7/temp1_input 45
	mkdir -p sys/class/cxi/cxi0
	run -1 "${check[@]}"
	contains "$output" "met    amdgpu card0 power is at most 200 W"
	contains "$output" "met    rapl package-0 energy grew by 0"
	contains "$output" "MISSED amdgpu card0 temperature is at most 0.045 C"
	contains "$output" "MISSED the node has hardware for cxi"
	contains "$output" "% of a core"
}
