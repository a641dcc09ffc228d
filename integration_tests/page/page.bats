# --html
# shellcheck disable=SC2016,SC2154 # jq's variables; set by bats' run, and by the helpers
load ../helpers/common
load ../helpers/work
load ../helpers/jobs
load ../helpers/browser

SCENES=$SHARED/page-scenes
# The overview's slices on the lanes of one title. Each group of them is five numbers.
SLICES='def slices($title): [.overview.lanes[] | select(.title | test($title)) | .groups as $all | range(0; $all | length; 5) as $at |
	$all[$at:$at + 5] | {count: .[3], time: (if .[3] > 1 then .[4] else .[1] end)}] | [(map(.count) | add), (map(.time) | add)];'

setup_file() {
	once "$SCENES" build_with_work "$SCENES" "$TESTS/page/scenes.c"
}

setup() {
	enter_test_directory
}

# Puts the data of out.html into page.json.
read_page() {
	sed -n 's|^<script id="data" type="application/json">\(.*\)</script>$|\1|p' out.html >page.json
}

# bats test_tags=unsanitized
@test "a reader sorts, searches and zooms, also from the keyboard; names stay text, and nothing is fetched" {
	need_command chromium
	[[ -e $LIBDIR/thapi/iprof_stacks.so ]] || skip "built without libunwind and elfutils"
	iprof -j --analysis-output base.json "$SCENES" everything
	run -0 iprof --explain --call-stacks --diff base.json --html out.html "$SCENES" everything more '</title><img src=x>'
	contains "$output" "THAPI: Page location: out.html"
	run -1 grep -P '[^\n -~\x{a0}-\x{2029}\x{2030}-\x{ffff}]|<(link|img)|url\(|@import' out.html
	use_page
	check '.sections == ["Findings", "Where the time went", "Timeline", "Tables", "Flame graph", "Changes"]'
	check '(.title | contains("everything more </title><img src=x>")) and (.findings | length > 0)'
	check ".byCalls == [\"plain\", \"$SCALE\", \"$SAXPY\", \"clEnqueueWriteBuffer\"] and .byCallsAgain == (.byCalls | reverse)"
	check ".sortedBy == [\"Calls\"] and .histograms == 4 and .details == [\"clEnqueueWriteBuffer\"] and .found == [\"$SAXPY\"]"
	check '.ranges == ["</script><img src=x onerror=alert(1)><!--", "]]>&amp;\"\u0027\\x1b[31m\\xff\\xe2\\x80\\xae\\xe2\\x80\\xac", "__proto__", "last", "read input"]'
	check '.lanes == ["Ranges", "Calls", "Queue 1", "Device memory", "round * 1.5"] and .zooms and .zoomsBack'
	check '.flame == {outer: 2, chosen: 1} and .change.name == "plain" and (.change.cells | index(["8", "71"]))'
}

# bats test_tags=unsanitized
@test "a job that kept only a tally has a page with its ranks" {
	need_command chromium
	job 3 --html out.html "$SCENES" everything
	[[ -z $(find thapi-traces -name trace) ]]
	use_page
	check '.sections == ["Findings", "Where the time went", "Ranks", "Tables"] and .ranks == ["Rank 0", "Rank 1", "Rank 2"]'
}

@test "the overview has every call and command of every rank, and the values and memory over time" {
	job 2 "${JSON[@]}" --transport ctf --html out.html "$SCENES" everything
	read_page
	check "$SLICES slices(\"Queue\") == $(tally '.device.data.Total | [.call, .time]') and slices(\"Calls\")[0] == $(tally 'calls("Total")')" page.json
	check '.overview | .joined == 0 and ([.series[] | select(.isBytes | not) | [.rank, .points[3, 7, 11]]] == [[0, 0, 1.5, 3], [1, 0, 1.5, 3]])' page.json
	check "[.overview.series[] | select(.isBytes) | [.points[range(2; .points | length; 4)]] | max] | add == $(tally .memory.peak)" page.json
}

@test "a rank that kept only a tally is no damage beside one with a trace" {
	use_test_driver
	as_rank 0 2 iprof --no-analysis --trace-output run "$SCENES" little
	as_rank 1 2 iprof --trace-output run "$SCENES" little
	iprof -r run --html out.html
	read_page
	check '.run.isComplete and .run.commands == 2 and (.overview.lanes | map(.rank) | unique == [0])' page.json
}

@test "a run of too much gives a page of under 5 MB, whose sums are whole" {
	use_test_driver
	profile --transport ctf --html out.html "$SCENES" too-much
	(($(stat -c %s out.html) < 5000000))
	read_page
	check "$SLICES slices(\"Queue\") == $(tally '.device.data.Total | [.call, .time]') and slices(\"Calls|Other threads\")[0] == $(tally 'calls("Total")')" page.json
	check '.overview | .joined > 0 and (.lanes | length < 40) and ([.series[] | select(.title == "i") | .points | .[1], .[-1]] == [0, 4999])' page.json
	check ".tables[] | select(.title == \"Ranges\") | .rowsLeftOut > 0 and .rowsLeftOut + (.rows | length) == $(tally '.ranges.data | length - 1')" page.json
}

@test "every earlier format gives a page with its tally's calls" {
	for run in "$TESTS"/frozen/*/run; do
		[[ $run != *lttng* || -e $LIBDIR/thapi/iprof_lttng.so ]] || continue
		rm -rf run
		cp -r "$run" run
		profile -r run --html out.html
		read_page
		check ".run.calls == $(tally '[.host[].data.Total.call] | add') and (.tables | length > 1)" page.json
	done
}
