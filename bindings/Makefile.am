# Fortran's modules are installed as source, since every compiler has a format of its own.
include_HEADERS += bindings/fortran/thapi.f90

python_packagedir = $(pkgdatadir)/python/thapi
dist_python_package_DATA = \
	bindings/python/thapi/__init__.py \
	bindings/python/thapi/_tracer.py \
	bindings/python/thapi/py.typed \
	bindings/python/thapi/toggle.py
