bin_PROGRAMS += iprof
iprof_CPPFLAGS = $(AM_CPPFLAGS) $(JANSSON_CFLAGS) \
	-DPRELOAD_FROM_BINDIR="\"$$($(relative_path) '$(bindir)' '$(preloaddir)')/libThapiPreload.so\""
iprof_LDADD = $(JANSSON_LIBS) -liberty
iprof_SOURCES = \
	xprof/backends.c \
	xprof/backends.h \
	xprof/description.c \
	xprof/description.h \
	xprof/escape.c \
	xprof/escape.h \
	xprof/files.c \
	xprof/files.h \
	xprof/main.c \
	xprof/memory.c \
	xprof/memory.h \
	xprof/message.c \
	xprof/message.h \
	xprof/option_table.c \
	xprof/option_table.h \
	xprof/options.c \
	xprof/options.h \
	xprof/output.c \
	xprof/output.h \
	xprof/run_directory.c \
	xprof/run_directory.h \
	xprof/survivors.c \
	xprof/survivors.h \
	xprof/launch/command.c \
	xprof/launch/command.h \
	xprof/launch/environment.c \
	xprof/launch/environment.h \
	xprof/launch/record.c \
	xprof/launch/record.h \
	xprof/launch/supervise.c \
	xprof/launch/supervise.h \
	xprof/launch/witness.c \
	xprof/launch/witness.h \
	xprof/read/counter_file.c \
	xprof/read/counter_file.h \
	xprof/read/demangle.c \
	xprof/read/demangle.h \
	xprof/read/run.c \
	xprof/read/run.h \
	xprof/tally/csv.c \
	xprof/tally/display.c \
	xprof/tally/display.h \
	xprof/tally/json.c \
	xprof/tally/notes.c \
	xprof/tally/notes.h \
	xprof/tally/report.c \
	xprof/tally/report.h \
	xprof/tally/tally.c \
	xprof/tally/tally.h \
	xprof/tally/text.c \
	xprof/tally/text_table.c \
	xprof/tally/text_table.h
