pkgconfigdir = $(libdir)/pkgconfig
nodist_pkgconfig_DATA = thapi.pc
cmakedir = $(libdir)/cmake/thapi
nodist_cmake_DATA = thapi-config.cmake thapi-config-version.cmake
$(nodist_pkgconfig_DATA) $(nodist_cmake_DATA): %: packaging/%.in Makefile
	$(AM_V_GEN)sed -e 's|[@]PACKAGE_VERSION@|$(PACKAGE_VERSION)|' \
		-e "s|[@]prefix_from_libdir@|$$($(relative_path) '$(libdir)' '$(prefix)')|" \
		-e "s|[@]bindir_from_libdir@|$$($(relative_path) '$(libdir)' '$(bindir)')|" \
		-e "s|[@]includedir_from_libdir@|$$($(relative_path) '$(libdir)' '$(includedir)')|" \
		-e "s|[@]datadir_from_libdir@|$$($(relative_path) '$(libdir)' '$(pkgdatadir)')|" $< >$@
CLEANFILES += $(nodist_pkgconfig_DATA) $(nodist_cmake_DATA)
EXTRA_DIST += packaging/thapi.pc.in packaging/thapi-config.cmake.in packaging/thapi-config-version.cmake.in \
	packaging/environment.yml packaging/spack packaging/pack

nodist_man1_MANS = generated/iprof.1
dist_man1_MANS = man/babeltrace_thapi.1
dist_man3_MANS = man/thapi.3 man/thapi_subscriber.3
nodist_man3_MANS = generated/thapi_start.3 generated/thapi_stop.3 generated/thapi_range_push.3 \
	generated/thapi_range_pop.3 generated/thapi_mark.3 generated/thapi_print.3
$(nodist_man3_MANS): generated/options.h
	$(AM_V_GEN)echo '.so man3/thapi.3' >$@
CLEANFILES += $(nodist_man3_MANS)
completiondir = $(datadir)/bash-completion/completions
nodist_completion_DATA = generated/iprof
doc_DATA = LICENSE $(wildcard $(srcdir)/docs/*)
