# For the tests of pages and pictures.

# open_in_browser FILE WIDTH,HEIGHT: prints the document once its scripts have run. It fails if they wrote to the console.
open_in_browser() {
	HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking --enable-logging=stderr \
		--window-size="$2" --dump-dom "file://$PWD/$1" 2>browser.log >document
	! grep ':CONSOLE' browser.log >&2 && cat document
}

# Puts what use_page.js saw in out.html into tally.json.
use_page() {
	cat out.html <(echo "<script>$(cat "$TESTS/page/use_page.js")</script>") >driven.html
	open_in_browser driven.html 1280,720 >dom
	grep -oP '(?<=data-seen=")[^"]*' dom | base64 -d >tally.json
	check '.overflows == false and .broken == false and .foreign == 3'
}
