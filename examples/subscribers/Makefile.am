subscriber_examplesdir = $(pkgdatadir)/examples
dist_subscriber_examples_DATA = examples/subscribers/leaks.c examples/subscribers/slow_calls.c
