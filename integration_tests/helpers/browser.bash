# For the tests of pages and pictures.

# open_in_browser FILE WIDTH,HEIGHT: prints the document once its scripts have run. It fails if they wrote to the console.
open_in_browser() {
	HOME=$PWD timeout 120 chromium --headless --no-sandbox --disable-gpu --disable-background-networking --enable-logging=stderr \
		--window-size="$2" --dump-dom "file://$PWD/$1" 2>browser.log >document
	! grep ':CONSOLE' browser.log >&2 && cat document
}
