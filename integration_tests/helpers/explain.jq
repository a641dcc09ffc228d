# Shorthands for conditions on an explanation. Times are milliseconds.
def finding($rule): first(.explanation.findings[] | select(.rule == $rule)) // null;
def saving($rule): [.explanation.findings[] | select(.rule == $rule).saving / 1e6] | add // 0;
def on_path($name): [.explanation.critical_path.parts[] | select(.name == $name).time / 1e6] | add // 0;
def hidden($name): [.explanation.critical_path.hidden[] | select(.name == $name).time / 1e6] | add // 0;
# What holds for every run of one rank.
def adds_up:
	.run.recorded_time as $time | .explanation
	| (.devices | all(.busy + (.idle | add) == $time))
	and .busy + (.idle | add) == $time * (.devices | length)
	and (.critical_path | . == null or (.time <= $time and .time == ([.parts[].time] | add // 0)))
	and ([.findings[].saving] | . == (sort | reverse) and all(. >= 0.02 * $time) and (add // 0) <= $time);
